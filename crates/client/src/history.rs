//! The player's history: their games, with the wagers that have been paid.

use std::collections::BTreeMap;

use liars_dice_protocol::Hash;
use liars_dice_verify::history::{History, Selection};
use serde::Serialize;

use crate::{
    Progress, Result, Store,
    past::{self, PastGames},
    wagers,
};

/// What a store's games add up to.
#[derive(Serialize)]
pub struct StoredHistory {
    /// The games that were asked for, and the records made of them.
    #[serde(flatten)]
    pub history: History,
    /// For each file that was left out, the reason.
    pub skipped: Vec<String>,
    /// The result of each game that has a log, in a sentence.
    #[serde(skip)]
    pub headlines: BTreeMap<Hash, String>,
}

/// The history of the games that `selection` admits. New logs are verified first.
pub async fn read(
    store: &impl Store,
    selection: &Selection,
    progress: Progress<'_>,
) -> Result<StoredHistory> {
    let PastGames { mut games, headlines, skipped } = past::games(store, progress).await?;
    wagers::note_payments(store, &mut games, progress).await;
    Ok(StoredHistory { history: History::selected(games, selection), skipped, headlines })
}
