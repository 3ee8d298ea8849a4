//! One member's season, game by game.

use std::cmp::Reverse;

use liars_dice_protocol::Hash;

use super::Row;

/// How many games make a member's recent form.
const FORM: usize = 5;

/// One member's part in one game. They sort by the games' numbers.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Appearance {
    /// Which game of the season it was, if it says.
    pub number: Option<u32>,
    /// The game's id.
    pub game: Hash,
    /// Their place, from 1, unless they are still in it.
    pub place: Option<usize>,
    /// How many members played.
    pub players: usize,
    /// Whether they won.
    pub won: bool,
}

impl Row {
    /// A game with no number has no place in time, and so none in a streak or in the form.
    pub(super) fn sum_up_career(&mut self) {
        self.appearances.sort();
        let ordered =
            self.appearances.iter().filter(|it| it.number.is_some() && it.place.is_some());
        let ordered: Vec<&Appearance> = ordered.collect();
        let streaks = ordered.split(|it| !it.won).map(|wins| wins.len() as u32);
        self.best_streak = streaks.max().unwrap_or(0);
        let recent = &ordered[ordered.len().saturating_sub(FORM)..];
        self.form = recent.iter().filter_map(|it| it.place).collect();
        let met = self.head_to_head.iter().filter(|it| it.ahead + it.behind > 0);
        let rival = met.min_by_key(|it| Reverse((it.ahead.min(it.behind), it.behind, it.ahead)));
        self.rival = rival.map(|it| it.name.clone());
    }
}
