//! Reading and changing a store's files, within limits and without loss.

pub(crate) mod cache;

use liars_dice_language::t;
use liars_dice_protocol::{Text, wire};
use liars_dice_view::Problem;
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use crate::{Result, Store};

/// The version of a store's JSON files. Only the seat of a newer table has a higher one.
pub(crate) const FORMAT: u16 = 1;

/// The most bytes in one of them.
pub(crate) const MAX_JSON: usize = 8 << 20;

#[derive(Serialize, Deserialize)]
struct Versioned<T> {
    format: u64,
    #[serde(flatten)]
    value: T,
}

/// Where a file is, safe to print: a stranger may have named it.
pub(crate) fn shown(store: &impl Store, name: &str) -> String {
    Text::harmless(&store.locate(name).to_string_lossy())
}

pub(crate) fn damaged(store: &impl Store, name: &str, why: impl ToString) -> Problem {
    Problem::Damaged(shown(store, name), Text::harmless(&why.to_string()))
}

/// A whole file. One that is longer than `limit` is damaged, and is not read to its end.
pub(crate) async fn read(store: &impl Store, name: &str, limit: usize) -> Result<Option<Vec<u8>>> {
    match store.read(name, limit + 1).await? {
        Some(bytes) if bytes.len() > limit => Err(damaged(
            store,
            name,
            t!("it is larger than the limit of {kib} KiB", kib = limit >> 10),
        )),
        read => Ok(read),
    }
}

/// The same for a caller who has a sound copy to store. A file that is too long is moved aside.
pub(crate) async fn read_to_mend(
    store: &impl Store,
    name: &str,
    limit: usize,
) -> Result<Option<Vec<u8>>> {
    match store.read(name, limit + 1).await? {
        Some(start) if start.len() > limit => {
            store.move_if_longer(name, limit, &aside(name, &start)).await.map(|()| None)
        }
        read => Ok(read),
    }
}

/// Replaces a file with what `change` makes of it, and starts again if someone else was quicker.
pub(crate) async fn update(
    store: &impl Store,
    name: &str,
    limit: usize,
    mut change: impl FnMut(Option<&[u8]>) -> Result<Option<Vec<u8>>>,
) -> Result<()> {
    loop {
        let old = read(store, name, limit).await?;
        let new = change(old.as_deref())?;
        if new == old || store.replace(name, old.as_deref(), new.as_deref()).await? {
            return Ok(());
        }
    }
}

/// Stores a file whose name follows from its content. Anything else under that name is damage.
pub(crate) async fn add(store: &impl Store, name: &str, limit: usize, bytes: &[u8]) -> Result<()> {
    loop {
        let old = read_to_mend(store, name, limit).await?;
        match old.as_deref() {
            Some(old) if old == bytes => return Ok(()),
            Some(old) => keep_damaged(store, name, old).await?,
            None => {}
        }
        if store.replace(name, old.as_deref(), Some(bytes)).await? {
            return Ok(());
        }
    }
}

/// Copies a damaged file to where nothing reads it, before a sound one takes its place.
pub(crate) async fn keep_damaged(store: &impl Store, name: &str, bytes: &[u8]) -> Result<()> {
    store.replace(&aside(name, bytes), None, Some(bytes)).await.map(drop)
}

fn aside(name: &str, bytes: &[u8]) -> String {
    format!("{name}.{:.8}.damaged", wire::sha256(bytes))
}

pub(crate) fn to_json(format: u16, value: &impl Serialize) -> Vec<u8> {
    let versioned = Versioned { format: format.into(), value };
    let mut bytes = serde_json::to_vec_pretty(&versioned).expect("a store's files are plain data");
    bytes.push(b'\n');
    bytes
}

/// Reads a file whose version may be as high as `newest`.
pub(crate) fn from_json<T: DeserializeOwned>(
    store: &impl Store,
    name: &str,
    newest: u16,
    bytes: &[u8],
) -> Result<T> {
    #[derive(Deserialize)]
    struct Anything {}

    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    let damaged = |why| damaged(store, name, why);
    if serde_json::from_slice::<Versioned<Anything>>(bytes).map_err(damaged)?.format > newest.into()
    {
        return Err(Problem::Newer(shown(store, name)));
    }
    serde_json::from_slice(bytes).map_err(damaged)
}

/// Reads a small JSON file, if it is there.
pub async fn load_json<T: DeserializeOwned>(store: &impl Store, name: &str) -> Result<Option<T>> {
    let bytes = read(store, name, MAX_JSON).await?;
    bytes.map(|bytes| from_json(store, name, FORMAT, &bytes)).transpose()
}

/// Replaces a small JSON file with what `change` makes of it. One that cannot be read is left alone.
pub async fn save_json<T: Serialize + DeserializeOwned>(
    store: &impl Store,
    name: &str,
    mut change: impl FnMut(Option<T>) -> T,
) -> Result<()> {
    update(store, name, MAX_JSON, |old| {
        let old = old.map(|bytes| from_json(store, name, FORMAT, bytes)).transpose()?;
        Ok(Some(to_json(FORMAT, &change(old))))
    })
    .await
}
