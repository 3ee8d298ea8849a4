//! Named records in IndexedDB, through `page/records.js`. A name that ends with `/` stands for
//! every record whose name begins with it.

use js_sys::{Array, Uint8Array};
use liars_dice_language::t;
use liars_dice_view::Problem;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(raw_module = "./records.js")]
extern "C" {
    #[wasm_bindgen(catch, js_name = read)]
    async fn read_records(name: &str) -> Result<JsValue, JsValue>;

    #[wasm_bindgen(catch, js_name = commit)]
    async fn commit_records(
        deletions: Array,
        puts: Array,
        guard: Option<String>,
        expected: Option<Vec<u8>>,
    ) -> Result<JsValue, JsValue>;

    #[wasm_bindgen(catch, js_name = append)]
    async fn append_record(name: &str, bytes: Uint8Array, after: &str) -> Result<JsValue, JsValue>;
}

/// The names and bytes of some records, in the order of their names.
pub async fn read(name: &str) -> Result<Vec<(String, Vec<u8>)>, Problem> {
    let record = |pair: JsValue| {
        let pair: Array = pair.unchecked_into();
        Some((pair.get(0).as_string()?, pair.get(1).dyn_into::<Uint8Array>().ok()?.to_vec()))
    };
    let records: Array = read_records(name).await.map_err(problem)?.unchecked_into();
    Ok(records.iter().filter_map(record).collect())
}

pub async fn get(name: &str) -> Result<Option<Vec<u8>>, Problem> {
    Ok(read(name).await?.pop().map(|(_, bytes)| bytes))
}

/// Adds a record that must be new, and says whether the record `after` was there meanwhile.
pub async fn append(name: &str, bytes: &[u8], after: &str) -> Result<bool, Problem> {
    Ok(append_record(name, bytes.into(), after).await.map_err(problem)?.is_truthy())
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

    pub fn delete(self, name: &str) -> Self {
        self.deletions.push(&name.into());
        self
    }

    /// Says whether it committed. A `guard` is a record's name, and what it must hold for that.
    pub async fn commit(self, guard: Option<(&str, Option<&[u8]>)>) -> Result<bool, Problem> {
        let (name, expected) = (guard.map(|it| it.0.into()), guard.and_then(|it| it.1));
        let done = commit_records(self.deletions, self.puts, name, expected.map(Vec::from)).await;
        Ok(done.map_err(problem)?.is_truthy())
    }
}

fn problem(error: JsValue) -> Problem {
    match &String::from(error.unchecked_ref::<js_sys::Error>().name())[..] {
        "QuotaExceededError" => {
            Problem::Full(t!("to storage").into(), t!("there is no room").into())
        }
        "ConstraintError" => Problem::OtherTab,
        _ => Problem::StorageRefused,
    }
}
