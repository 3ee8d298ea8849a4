//! What the page keeps in the browser. All of it belongs to the page's address.
//!
//! | Record | What it holds |
//! |---|---|
//! | `identity` | The player's secret key |
//! | `owner/TABLE` | The token of the one tab that may write this table's records |
//! | `table/TABLE` | How to find the table again, and what was agreed in its lobby |
//! | `card/TABLE/KEY` | Who sits in a seat, and at which game |
//! | `journal/TABLE/KEY/NUMBER` | One frame of that seat's journal |
//! | `game/GAME`, `log/GAME` | A past game's line in the history, and its log |
//! | `clubs/CLUB`, `club/CLUB/record/ID` | That the player is in a club, and one of its records |
//! | `club/CLUB/game/GAME`, `club/CLUB/logs/GAME` | A club game's outcome and, if the player had a seat, its logs |

pub mod clubs;
mod logs;
pub mod preferences;
mod records;
pub mod saved_tables;
mod table;

use liars_dice_protocol::Identity;
use liars_dice_view::page::Mishap;

use self::records::Batch;
pub use self::{
    logs::{Log, past_games},
    table::{ClaimedTable, games_elsewhere, unfinished_games},
};

const IDENTITY: &str = "identity";

/// The player's key. `fresh` becomes it if there is none, unless another tab is quicker.
pub async fn identity(fresh: Identity) -> Result<Identity, Mishap> {
    if records::get(IDENTITY).await?.is_none() {
        Batch::default().put(IDENTITY, fresh.secret()).commit_if(IDENTITY, None).await?;
    }
    stored_identity().await?.ok_or(Mishap::StorageRefused)
}

/// The player's key, if they have one yet.
pub async fn stored_identity() -> Result<Option<Identity>, Mishap> {
    let secret = records::get(IDENTITY).await?.and_then(|bytes| bytes.try_into().ok());
    Ok(secret.map(|secret| Identity::from_secret(&secret)))
}
