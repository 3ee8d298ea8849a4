//! `captain` reads the other cups from the bids, looks ahead, and learns each player's habits from
//! the reveals. Where the round is small enough, it plays an equilibrium instead.

mod appraisal;
mod belief;
mod habits;
mod search;
mod spot;

use liars_dice_rules::{Bidding, MAX_SEATS, Move, RuleSet};

pub(crate) use self::appraisal::{Appraisal, appraise};
use self::habits::Habits;
use crate::{
    Sight, bosun, cups, endgame,
    policy::{Policy, favouring},
};

/// Moves this close in value, in dice, are mixed, so that a bid does not give the cup away.
const SPREAD: f64 = 0.02;

/// What `captain` has learnt of each seat.
#[derive(Clone, Debug, Default)]
pub(crate) struct Captain {
    habits: [Habits; MAX_SEATS],
}

impl Captain {
    pub fn policy(&self, sight: &Sight) -> Policy {
        endgame::policy(sight).unwrap_or_else(|| match sight.bidding().rules().set {
            // The search knows only faces. This is for lines that the equilibrium leaves out.
            RuleSet::CommonHand => bosun::policy(sight),
            _ => {
                let rivals = (sight.bidding().players() - 1) as f64;
                favouring(search::values(sight, &self.habits), SPREAD / rivals)
            }
        })
    }

    pub fn observe(&mut self, opening: Bidding, moves: &[Move], shown: &[Vec<u8>]) {
        let mut bidding = opening;
        for &mv in moves {
            let Ok(next) = bidding.play(mv) else { return };
            let held = bidding.dice()[bidding.turn()];
            let cup = shown.get(bidding.turn()).filter(|cup| cup.len() == usize::from(held));
            if let Some(cup) = cup.and_then(|cup| cups::index(cup)) {
                self.habits[bidding.turn()].learn(&bidding, &cups::all(held)[cup], mv);
            }
            bidding = next;
        }
    }
}
