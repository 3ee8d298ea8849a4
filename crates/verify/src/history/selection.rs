//! Which of a home's games a history is about.

use std::collections::BTreeSet;

use liars_dice_protocol::Hash;

use super::Past;

/// The conditions that a game must meet to be counted. The default counts every game.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Selection {
    /// Whether to leave out each game that had fewer than two people in it, and the records of the
    /// bots that filled a seat in the others.
    pub without_bots: bool,
    /// The first second of a span of time, counted as [`Past::played`] is.
    pub since: Option<u64>,
    /// The first second after that span.
    pub before: Option<u64>,
    /// The only games to count, by id.
    pub among: Option<BTreeSet<Hash>>,
}

impl Selection {
    /// Whether this game is counted.
    pub fn includes(&self, past: &Past) -> bool {
        let people = past.digest.players.iter().filter(|entrant| !entrant.bot).count();
        (!self.without_bots || people >= 2)
            && self.since.is_none_or(|since| past.played >= since)
            && self.before.is_none_or(|before| past.played < before)
            && self.among.as_ref().is_none_or(|games| games.contains(&past.digest.game))
    }
}
