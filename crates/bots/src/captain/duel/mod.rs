//! Two-player rounds that are too large to solve whole. Before each of its turns the captain solves
//! the next few bids, from what its own earlier bids have given away and what the other's suggest.

mod cache;
mod habitual;
mod ladder;
mod plan;
mod side;
mod solver;

use std::sync::Arc;

use liars_dice_rules::{Bidding, MAX_HOUSE_DICE, Move, RuleSet, Rules, Seat};

use self::{cache::remembered, plan::Plan};
use super::trust::Stance;
use crate::{Sight, cups, endgame, policy::Policy};

/// The captain's turn, solved.
pub(super) struct SolvedTurn {
    plan: Arc<Plan>,
    /// Which of the plan's decisions it is.
    decision: usize,
    cup: usize,
}

impl SolvedTurn {
    pub fn policy(&self) -> Policy {
        self.plan.policy(self.decision, self.cup)
    }

    /// The chance of winning the round after `mv`, which may be any legal move.
    pub fn win(&self, mv: Move) -> f64 {
        self.plan.win(self.decision, self.cup, mv)
    }

    /// The chance that a bid is true or a challenge right, once the bids so far are read.
    pub fn truth(&self, mv: Move) -> f64 {
        self.plan.truth(self.decision, self.cup, mv)
    }
}

/// `None` if the round or the stance is not one for the solver, or a bid was too wild to plan for.
pub(super) fn solve(sight: &Sight, stance: Stance) -> Option<SolvedTurn> {
    let opening = plain(sight.opening()).filter(|_| stance != Stance::Bold)?;
    let (moves, captain) = (sight.moves(), Seat(sight.moves().len() % 2));
    let key = |made: usize| (opening, stance, captain, moves[..made].to_vec());
    let mut plan = remembered(key(0), || Some(Plan::first(&opening, captain, stance)))?;
    let mut bidding = opening;
    for (made, &mv) in (1..).zip(moves) {
        if let (true, Move::Bid(bid)) = (bidding.turn() == captain, mv) {
            plan = remembered(key(made), || plan.after(plan.decision(&bidding)?, bid, made))?;
        }
        bidding = bidding.play(mv).ok()?;
    }
    Some(SolvedTurn { decision: plan.decision(&bidding)?, plan, cup: cups::index(sight.cup())? })
}

/// The same round with no empty seats and no rule that makes no difference, and with seat 0 opening.
fn plain(opening: &Bidding) -> Option<Bidding> {
    use RuleSet::{Classic, OnesWild, Perudo, Pirates};
    let set = endgame::plain_duel(opening)
        .filter(|set| matches!(set, Pirates | Perudo | Classic | OnesWild))
        .filter(|_| opening.total_dice() > 3)?;
    let dice = [opening.turn(), opening.after(opening.turn())].map(|seat| opening.dice()[seat]);
    Bidding::new(Rules::new(set).with_dice(MAX_HOUSE_DICE), &dice, Seat(0), false).ok()
}
