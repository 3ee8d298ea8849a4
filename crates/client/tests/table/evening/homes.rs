//! What a home says of its games, by the same calls that `history` and `club` make.

use liars_dice_client::{MemoryStore, clubs, past};
use liars_dice_club::Standings;
use liars_dice_protocol::Hash;
use liars_dice_verify::history::Digest;

use crate::device::at_once;

/// Each game of which the home holds a log.
pub fn games(home: &MemoryStore) -> Vec<Digest> {
    let past = at_once(past::games(home, &|_, _| ())).unwrap();
    assert_eq!(past.skipped, [""; 0], "a home holds a file that it cannot read");
    past.games.into_iter().filter(|game| game.log.is_some()).map(|game| game.digest).collect()
}

/// The member whom the first season's standings credit with a game.
pub fn club_winner(home: &MemoryStore, club: Hash, game: Hash) -> Option<String> {
    let (club, _) = at_once(clubs::open(home, club, &|_, _| ())).ok()?;
    Standings::of(&club, 1).results.into_iter().find(|line| line.game == game)?.winner
}

pub fn export(home: &MemoryStore, club: Hash) -> Vec<u8> {
    let (club, _) = at_once(clubs::open(home, club, &|_, _| ())).unwrap();
    let mut file = Vec::new();
    at_once(clubs::export(home, &club, &mut file)).unwrap();
    file
}
