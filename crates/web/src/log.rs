//! A game's log, held so that it can be saved from within a tap.

use liars_dice_client::Store;
use liars_dice_verify::{MAX_LOG_BYTES, game_of};

use crate::{device, runtime::worker, storage::TabStore};

#[derive(PartialEq)]
pub struct Log {
    pub game: String,
    pub bytes: Vec<u8>,
}

impl Log {
    /// The stored log that best shows the result of the game with this id.
    pub async fn best_of(game: &str) -> Option<Self> {
        let bytes = worker::best_log(game.parse().ok()?).await?;
        Some(Self { game: game.to_owned(), bytes })
    }

    pub async fn read(store: &TabStore, name: &str) -> Option<Self> {
        let bytes = store.read(name, MAX_LOG_BYTES).await.ok()??;
        Some(Self { game: game_of(&bytes[..])?.to_string(), bytes })
    }

    pub fn file_name(&self) -> String {
        format!("liars-dice-{:.8}.jsonl", self.game)
    }

    pub fn download(&self) {
        device::save_file(&self.file_name(), &self.bytes);
    }
}
