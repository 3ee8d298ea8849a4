//! Tables that are saved under a name. They share one file, so a name is never part of a path.

use liars_dice_protocol::{Terms, Text};
use serde::{Deserialize, Serialize};

use crate::{Error, Home, files};

const FILE: &str = "tables.json";

/// A table that can be opened again.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SavedTable {
    /// What its owner calls it. Letter case does not tell two names apart.
    pub name: Text,
    /// How it plays.
    pub terms: Terms,
    /// Its standing invite. With none, it gets a new invite each time.
    pub invite: Option<String>,
}

#[derive(Default, Serialize, Deserialize)]
struct TablesFile {
    tables: Vec<SavedTable>,
}

impl SavedTable {
    /// A table with no standing invite.
    pub fn new(name: Text, terms: Terms) -> Self {
        Self { name, terms, invite: None }
    }

    fn is_called(&self, name: &Text) -> bool {
        self.name.to_string().to_lowercase() == name.to_string().to_lowercase()
    }
}

impl Home {
    /// The saved tables, the last one saved first.
    pub fn tables(&self) -> Result<Vec<SavedTable>, Error> {
        let file: Option<TablesFile> = files::load_json(&self.folder().join(FILE))?;
        Ok(file.unwrap_or_default().tables)
    }

    /// The table that is saved under this name.
    pub fn table(&self, name: &Text) -> Result<Option<SavedTable>, Error> {
        Ok(self.tables()?.into_iter().find(|table| table.is_called(name)))
    }

    /// Saves a table in place of any of the same name. If it brings no standing invite, it keeps
    /// that one's.
    pub fn save_table(&self, mut table: SavedTable) -> Result<(), Error> {
        let mut tables = self.tables()?;
        let earlier = tables.iter().position(|known| known.is_called(&table.name));
        table.invite = table.invite.or(earlier.and_then(|at| tables.remove(at).invite));
        tables.insert(0, table);
        files::save_json(&self.folder().join(FILE), &TablesFile { tables })
    }

    /// Deletes a saved table, if there is one of this name.
    pub fn forget_table(&self, name: &Text) -> Result<(), Error> {
        let mut tables = self.tables()?;
        tables.retain(|table| !table.is_called(name));
        files::save_json(&self.folder().join(FILE), &TablesFile { tables })
    }
}
