//! A club's records. Each is a file that is named after its content, and is never changed.

use liars_dice_club::ClubRecord;
use liars_dice_language::t;
use liars_dice_protocol::Hash;

use crate::{Result, Store, files};

/// The folder of a club.
pub(crate) fn folder(club: Hash) -> String {
    format!("clubs/{club:.32}")
}

/// The file of the record whose id begins so.
pub(crate) fn name(folder: &str, id: impl std::fmt::Display) -> String {
    format!("{folder}/records/{id:.32}.json")
}

/// A record, or why it cannot be used.
pub(super) async fn read(
    store: &impl Store,
    name: &str,
) -> std::result::Result<ClubRecord, String> {
    let json = store.read(name, ClubRecord::MAX_BYTES + 1).await.map_err(|why| why.to_string())?;
    ClubRecord::from_json(&json.ok_or(t!("it is missing"))?).map_err(|why| why.to_string())
}

/// The records in a folder. Each file that is left out adds a sentence to `problems`.
pub(crate) async fn all(
    store: &impl Store,
    folder: &str,
    problems: &mut Vec<String>,
) -> Vec<ClubRecord> {
    let listed = store.list(&format!("{folder}/records"), ".json").await;
    let mut records = Vec::new();
    for file in listed.map_err(|why| problems.push(why.to_string())).unwrap_or_default() {
        match read(store, &file.name).await {
            Ok(record) => records.push(record),
            Err(why) => problems.push(super::left_out(store, &file.name, why)),
        }
    }
    records
}

/// The charter goes last, so that a club is never found with only some of its first records.
pub(crate) async fn add(store: &impl Store, folder: &str, records: &[ClubRecord]) -> Result<()> {
    let mut records = records.to_vec();
    records.sort_by_key(|record| record.id() == record.club());
    for record in records {
        let (name, json) = (name(folder, record.id()), record.to_json());
        files::add(store, &name, ClubRecord::MAX_BYTES, json.as_bytes()).await?;
    }
    Ok(())
}
