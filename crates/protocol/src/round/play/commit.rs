//! The commit: each player fixes their rolls and their share without showing them.
//!
//! A cut names one commit from each player. That is a single set unless someone committed twice.

use super::{BySeat, CommitSet, PlayTree, RoundSetting, ids};
use crate::{Hash, wire};

/// The most ways of choosing one commit a player that are searched for the set a cut names.
const MAX_COMMIT_SETS: usize = 4096;

impl PlayTree {
    /// The `number`th way of choosing one commit a player, and its hash.
    pub(super) fn commit_set(&self, setting: &RoundSetting, mut number: usize) -> (Hash, BySeat) {
        let mut set = BySeat::default();
        for seat in setting.players.iter() {
            let choices = &self.commits[seat];
            set[seat] = Some(choices[number % choices.len()].clone());
            number /= choices.len();
        }
        (wire::hash("commits", &(setting.state, ids(&set))), set)
    }

    /// Adds the set of commits with this hash to the deals, if there is one, and returns its place.
    pub(super) fn find_deal(&mut self, setting: &RoundSetting, id: Hash) -> Option<usize> {
        let choices = setting.players.iter().map(|seat| self.commits[seat].len());
        let ways = choices.fold(1, usize::saturating_mul);
        if self.commit_sets.is_none() && ways <= MAX_COMMIT_SETS {
            self.commit_sets =
                Some((0..ways).map(|number| self.commit_set(setting, number)).collect());
        }
        let commits = self.commit_sets.as_ref()?.get(&id)?.clone();
        self.deals.push(CommitSet { id, commits, cuts: BySeat::default(), dealt: None });
        Some(self.deals.len() - 1)
    }
}
