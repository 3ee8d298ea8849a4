//! The player's clubs: their records, the outcome of each game, and the logs of the player's own.

use liars_dice_club::{Club, Holdings, Outcome, Record};
use liars_dice_protocol::Hash;
use liars_dice_view::page::Mishap;

use super::records::{self, Batch};

/// What is stored of a club. Whatever cannot be read is fetched again from its members.
pub async fn holdings(club: Hash) -> Holdings {
    let read =
        async |kind| records::read(&format!("club/{club}/{kind}/")).await.unwrap_or_default();
    let mut holdings = Holdings::default();
    for (_, json) in read("record").await {
        holdings.records.extend(Record::from_json(&json));
    }
    for (_, json) in read("game").await {
        holdings.games.extend(serde_json::from_slice::<Outcome>(&json));
    }
    holdings
}

pub async fn all() -> Vec<Club> {
    let mut clubs = Vec::new();
    for (id, _) in records::read("clubs/").await.unwrap_or_default() {
        if let Ok(id) = id.parse() {
            clubs.extend(holdings(id).await.into_club(id));
        }
    }
    clubs
}

/// The logs of one game, one after another.
pub async fn logs(club: Hash, game: Hash) -> Vec<u8> {
    records::get(&format!("club/{club}/logs/{game}")).await.ok().flatten().unwrap_or_default()
}

pub async fn store_records(club: Hash, records: &[Record]) -> Result<(), Mishap> {
    let add = |batch: Batch, record: &Record| {
        batch.put(&format!("club/{club}/record/{}", record.id()), record.to_json().as_bytes())
    };
    records.iter().fold(Batch::default().put(&format!("clubs/{club}"), &[]), add).commit().await
}

pub async fn store_game(outcome: &Outcome, logs: &[Vec<u8>]) -> Result<(), Mishap> {
    let Outcome { club, game, .. } = outcome;
    let mut batch = Batch::default().put_json(&format!("club/{club}/game/{game}"), outcome);
    if !logs.is_empty() {
        batch = batch.put(&format!("club/{club}/logs/{game}"), &logs.concat());
    }
    batch.commit().await
}
