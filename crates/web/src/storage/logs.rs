//! The logs of past games.

use liars_dice_verify::{audit, history::Digest};
use liars_dice_view::page::{self, Mishap};
use serde::{Deserialize, Serialize};

use super::records::{self, Batch};
use crate::device;

/// One game's signed log.
#[derive(PartialEq)]
pub struct Log {
    pub game: String,
    pub bytes: Vec<u8>,
}

/// A game's line in the history, which spares the list from auditing every log.
#[derive(Serialize, Deserialize)]
pub struct PastGame {
    pub game: String,
    pub title: String,
    pub result: String,
    /// In milliseconds since 1970.
    pub played: u64,
}

impl Log {
    pub async fn load(game: String) -> Result<Self, Mishap> {
        let bytes = records::get(&format!("log/{game}")).await?.ok_or(Mishap::NoLog)?;
        Ok(Self { game, bytes })
    }

    pub async fn store(&self) -> Result<(), Mishap> {
        let (Self { game, bytes }, audit) = (self, audit(&self.bytes[..]));
        let past = PastGame {
            game: game.clone(),
            title: audit.ledger.iter().map(|ledger| page::game_title(ledger.genesis())).collect(),
            result: Digest::of(&audit)
                .and_then(|game| game.describe_standstill(None))
                .unwrap_or(audit.headline()),
            played: js_sys::Date::now() as u64,
        };
        let batch = Batch::default().put(&format!("log/{game}"), bytes);
        batch.put_json(&format!("game/{game}"), &past).commit().await
    }

    /// Stores another player's log. The tab keeps one log for each game, so the player's own
    /// messages are added to it, and none of them is lost.
    pub async fn store_with_own(mut self) -> Result<(), Mishap> {
        let own = Self::load(self.game.clone()).await.map(|own| own.bytes).unwrap_or_default();
        self.bytes.extend(own.into_iter().skip_while(|&byte| byte != b'\n'));
        self.store().await
    }

    pub fn file_name(&self) -> String {
        format!("liars-dice-{:.8}.jsonl", self.game)
    }

    pub fn download(&self) {
        device::save_file(&self.file_name(), &self.bytes);
    }
}

/// Every game with a log, from the latest.
pub async fn past_games() -> Result<Vec<PastGame>, Mishap> {
    let records = records::read("game/").await?;
    let mut games: Vec<PastGame> =
        records.iter().filter_map(|(_, bytes)| serde_json::from_slice(bytes).ok()).collect();
    games.sort_unstable_by_key(|game| std::cmp::Reverse(game.played));
    Ok(games)
}
