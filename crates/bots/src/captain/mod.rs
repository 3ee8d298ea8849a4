//! `captain` reads the other cups from the bids, looks ahead, and learns each player's habits from
//! the reveals. Against one other player it solves for a policy that is hard to exploit, unless they
//! have shown that their habits can be trusted. The smallest rounds it plays as an equilibrium.

mod appraisal;
mod belief;
mod duel;
mod habits;
mod search;
mod spot;
mod trust;

use liars_dice_rules::{Bidding, MAX_SEATS, Move, RuleSet, Seat};
use serde::{Deserialize, Serialize};

pub(crate) use self::appraisal::{Appraisal, appraise};
use self::{
    habits::Habits,
    trust::{Stance, Trust},
};
use crate::{
    Sight, bosun, cups, endgame,
    policy::{Policy, favouring},
};

/// Moves this close in value, in dice, are mixed, so that a bid does not give the cup away.
const SPREAD: f64 = 0.02;

/// What `captain` has learnt of each seat.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Captain {
    habits: [Habits; MAX_SEATS],
    trust: [Trust; MAX_SEATS],
}

impl Captain {
    pub fn policy(&self, sight: &Sight) -> Policy {
        let solved = || Some(duel::solve(sight, self.stance(sight))?.policy());
        endgame::policy(sight).or_else(solved).unwrap_or_else(|| {
            match sight.bidding().rules().set {
                // The search knows only faces. This is for lines that the equilibrium leaves out.
                RuleSet::CommonHand => bosun::policy(sight),
                _ => {
                    let rivals = (sight.bidding().players() - 1) as f64;
                    favouring(search::values(sight, &self.habits), SPREAD / rivals)
                }
            }
        })
    }

    /// How it would play the next player, if the two were alone.
    fn stance(&self, sight: &Sight) -> Stance {
        self.trust[sight.bidding().after(sight.seat())].stance(sight.bidding().rules().set)
    }

    pub fn observe(&mut self, opening: Bidding, moves: &[Move], shown: &[Vec<u8>]) {
        let (mut bidding, mut evidence) = (opening, [None; MAX_SEATS]);
        for &mv in moves {
            let Ok(next) = bidding.play(mv) else { return };
            let (seat, held) = (bidding.turn(), bidding.dice()[bidding.turn()]);
            let cup = shown.get(seat.index()).filter(|cup| cup.len() == usize::from(held));
            if let Some(cup) = cup.and_then(|cup| cups::index(cup)) {
                let cup = &cups::all(held)[cup];
                let foreseen = self.habits[seat].learn(&bidding, cup, mv);
                let holding = cup.holding(bidding.aces_wild());
                *evidence[seat].get_or_insert(0.0) +=
                    self.trust[seat].weigh(&bidding, holding, mv, foreseen);
            }
            bidding = next;
        }
        let Ok(outcome) = bidding.settle(shown) else { return };
        for (seat, evidence) in Seat::each(evidence) {
            let Some(evidence) = evidence else { continue };
            let won = (opening.players() == 2).then(|| outcome.winner() == seat);
            self.trust[seat].settle(opening.rules().set, evidence, won);
        }
    }
}
