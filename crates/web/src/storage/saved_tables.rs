//! Tables that the player has saved under a name, to open again.

use liars_dice_protocol::{Terms, Text};
use serde::{Deserialize, Serialize};

use super::preferences::{get, try_set};

/// The name carries the version of the record.
const RECORD: &str = "liars-dice/tables-1";

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct SavedTable {
    pub name: Text,
    pub terms: Terms,
    /// The code of its standing invite.
    pub code: Option<String>,
}

pub fn all() -> Vec<SavedTable> {
    get(RECORD).and_then(|json| serde_json::from_str(&json).ok()).unwrap_or_default()
}

/// Saves a table in place of any of its name, whose standing invite it keeps if it brings none.
/// Says whether the browser stored it.
pub fn save(mut table: SavedTable) -> bool {
    let folded = |table: &SavedTable| table.name.to_string().to_lowercase();
    let mut tables = all();
    let earlier = tables.iter().position(|known| folded(known) == folded(&table));
    table.code = table.code.or(earlier.and_then(|at| tables.remove(at).code));
    tables.insert(0, table);
    store(&tables)
}

pub fn forget(name: &Text) {
    let mut tables = all();
    tables.retain(|table| table.name != *name);
    store(&tables);
}

fn store(tables: &[SavedTable]) -> bool {
    serde_json::to_string(tables).is_ok_and(|json| try_set(RECORD, &json))
}
