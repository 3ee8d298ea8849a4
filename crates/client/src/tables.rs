//! Tables that are saved under a name. They share one file, so a name is never part of a path.

use liars_dice_language::t;
use liars_dice_net::Invite;
use liars_dice_protocol::{Terms, Text};
use liars_dice_view::Problem;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::{Result, Store, files};

pub(crate) const FILE: &str = "tables.json";

/// A table that can be opened again.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SavedTable {
    /// What its owner calls it. Letter case does not tell two names apart.
    pub name: Text,
    /// How it plays.
    pub terms: Terms,
    /// Its standing invite. With none, it gets a new invite each time.
    pub invite: Option<String>,
}

/// Each table stays as it was written, so that one which cannot be read outlasts the others' changes.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct TablesFile {
    pub tables: Vec<Value>,
}

impl SavedTable {
    /// Its standing invite, if it has one.
    pub fn standing_invite(&self) -> Result<Option<Invite>> {
        let invite = self.invite.as_deref().map(str::parse).transpose();
        invite.map_err(|_| Problem::DamagedInvite(self.name.clone()))
    }

    /// One line for a list.
    pub fn describe(&self) -> String {
        let (name, rules) = (&self.name, self.terms.rules.set);
        match self.invite {
            Some(_) => t!("{name}: {rules}, with a standing invite", name, rules),
            None => t!("{name}: {rules}, with a new invite each time", name, rules),
        }
    }

    /// Whether saving this in place of `earlier` would lose nothing.
    pub(crate) fn keeps_all_of(&self, earlier: &Self) -> bool {
        let [new, old] = [self, earlier].map(|table| table.standing_invite().ok().flatten());
        self.terms == earlier.terms && new.zip(old).is_none_or(|(new, old)| new.same_table(&old))
    }

    fn is_called(&self, name: &Text) -> bool {
        self.name.to_string().to_lowercase() == name.to_string().to_lowercase()
    }

    fn read(stored: &Value) -> std::result::Result<Self, String> {
        let table = Self::deserialize(stored).map_err(|why| why.to_string())?;
        match table.terms.newer_term() {
            Some(_) => Err(t!(
                "the table {name} has a term that is misspelt, or is from a newer liars-dice",
                name = table.name
            )),
            None => Ok(table),
        }
    }
}

/// The saved tables, the last one saved first, and what is wrong with any that cannot be read.
pub async fn all(store: &impl Store) -> Result<(Vec<SavedTable>, Vec<Problem>)> {
    let file: TablesFile = files::load_json(store, FILE).await?.unwrap_or_default();
    let mut problems = Vec::new();
    let read =
        |it| SavedTable::read(it).map_err(|why| problems.push(files::damaged(store, FILE, why)));
    Ok((file.tables.iter().flat_map(read).collect(), problems))
}

/// The table of this name.
pub async fn find(store: &impl Store, name: &Text) -> Result<SavedTable> {
    let (tables, mut problems) = all(store).await?;
    let names = tables.iter().map(|table| table.name.clone()).collect();
    let found = tables.into_iter().find(|table| table.is_called(name));
    found.ok_or_else(|| problems.pop().unwrap_or(Problem::NoSavedTable(name.clone(), names)))
}

/// Saves a table in place of any of the same name. If it brings no standing invite, it keeps that
/// one's.
pub async fn save(store: &impl Store, table: SavedTable) -> Result<()> {
    change(store, |tables| {
        let earlier = take(tables, &table.name).and_then(|earlier| earlier.invite);
        let invite = table.invite.clone().or(earlier);
        tables.insert(0, json!(SavedTable { invite, ..table.clone() }));
    })
    .await
}

/// Deletes a saved table, if there is one of this name.
pub async fn forget(store: &impl Store, name: &Text) -> Result<()> {
    change(store, |tables| drop(take(tables, name))).await
}

/// Saves `table` with a new standing invite, so that the old one no longer leads to it.
pub async fn renew_invite(store: &impl Store, table: &mut SavedTable) -> Result<()> {
    table.invite = Some(Invite::generate().code());
    save(store, table.clone()).await
}

/// Once a table with a new standing invite is open, keeps the full invite, which names its ports.
pub(crate) async fn complete_invite(store: &impl Store, full: &Invite) -> Result<()> {
    let bare = Some(full.code());
    match all(store).await?.0.into_iter().find(|table| table.invite == bare) {
        Some(table) => save(store, SavedTable { invite: Some(full.to_string()), ..table }).await,
        None => Ok(()),
    }
}

fn take(tables: &mut Vec<Value>, name: &Text) -> Option<SavedTable> {
    let is_meant = |it: &Value| SavedTable::read(it).is_ok_and(|table| table.is_called(name));
    SavedTable::read(&tables.remove(tables.iter().position(is_meant)?)).ok()
}

async fn change(store: &impl Store, change: impl Fn(&mut Vec<Value>)) -> Result<()> {
    files::save_json(store, FILE, |file: Option<TablesFile>| {
        let mut file = file.unwrap_or_default();
        change(&mut file.tables);
        file
    })
    .await
}
