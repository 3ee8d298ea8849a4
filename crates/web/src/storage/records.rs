//! Named records in IndexedDB, through `page/records.js`.

use js_sys::{Array, Uint8Array};
use liars_dice_view::page::Mishap;
use serde::Serialize;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(raw_module = "./records.js")]
extern "C" {
    #[wasm_bindgen(catch, js_name = read)]
    async fn read_records(prefix: &str) -> Result<JsValue, JsValue>;

    #[wasm_bindgen(catch, js_name = commit)]
    async fn commit_records(
        deletions: Array,
        puts: Array,
        guard: Option<String>,
        expected: Option<Vec<u8>>,
    ) -> Result<JsValue, JsValue>;

    #[wasm_bindgen(catch, js_name = append)]
    async fn append_record(
        name: &str,
        bytes: Uint8Array,
        barrier: &str,
        guard: &str,
    ) -> Result<JsValue, JsValue>;
}

/// Every record whose name begins with `prefix`, in the order of their names, without that prefix.
pub async fn read(prefix: &str) -> Result<Vec<(String, Vec<u8>)>, Mishap> {
    let record = |pair: JsValue| {
        let pair: Array = pair.unchecked_into();
        let name = pair.get(0).as_string()?.strip_prefix(prefix)?.to_owned();
        Some((name, pair.get(1).dyn_into::<Uint8Array>().ok()?.to_vec()))
    };
    let records: Array = read_records(prefix).await.map_err(mishap)?.unchecked_into();
    Ok(records.iter().filter_map(record).collect())
}

pub async fn get(name: &str) -> Result<Option<Vec<u8>>, Mishap> {
    Ok(read(name).await?.into_iter().find_map(|(rest, bytes)| rest.is_empty().then_some(bytes)))
}

/// Adds a new record, unless the record `barrier` exists. If it did add it, it returns what the
/// record `guard` held within the same transaction.
pub async fn append(
    name: &str,
    bytes: &[u8],
    barrier: &str,
    guard: &str,
) -> Result<Option<Vec<u8>>, Mishap> {
    let held = append_record(name, bytes.into(), barrier, guard).await.map_err(mishap)?;
    Ok(held.dyn_ref().map(Uint8Array::to_vec))
}

/// Changes that reach the disk together or not at all. Deletions come first.
#[derive(Default)]
pub struct Batch {
    deletions: Array,
    puts: Array,
}

impl Batch {
    pub fn put(self, name: &str, bytes: &[u8]) -> Self {
        self.puts.push(&Array::of2(&name.into(), &Uint8Array::from(bytes)));
        self
    }

    pub fn put_json(self, name: &str, value: &impl Serialize) -> Self {
        self.put(name, &serde_json::to_vec(value).expect("the page's records are plain data"))
    }

    /// Deletes every record whose name begins with `prefix`.
    pub fn delete(self, prefix: &str) -> Self {
        self.deletions.push(&prefix.into());
        self
    }

    pub async fn commit(self) -> Result<(), Mishap> {
        commit_records(self.deletions, self.puts, None, None).await.map(drop).map_err(mishap)
    }

    /// Commits only if the record `guard` is as expected within the same transaction, and says
    /// whether it was.
    pub async fn commit_if(self, guard: &str, expected: Option<&[u8]>) -> Result<bool, Mishap> {
        let (guard, expected) = (Some(guard.to_owned()), expected.map(Vec::from));
        let done = commit_records(self.deletions, self.puts, guard, expected).await;
        Ok(done.map_err(mishap)?.is_truthy())
    }
}

fn mishap(error: JsValue) -> Mishap {
    match error.unchecked_ref::<js_sys::Error>().name() == "QuotaExceededError" {
        true => Mishap::StorageFull,
        false => Mishap::StorageRefused,
    }
}
