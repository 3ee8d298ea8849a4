//! How far a player has shown themselves to be a creature of habit, which decides how much the
//! captain risks against them.
//!
//! Each revealed move is a test between two accounts of the player: the habits learnt so far, and a
//! balanced player who mixes their moves. The credit is the log of the odds in favour of the habits.

use liars_dice_rules::{Bid, Bidding, Move, RuleSet};
use serde::{Deserialize, Serialize};

use super::{
    habits::Foreseen,
    spot::{self, Spot},
};
use crate::cups::Holding;

/// How the captain plays a round against one other player.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Stance {
    /// As near to an equilibrium as it can.
    Wary,
    /// It expects the usual habits, but guards against a player who knows that.
    Hopeful,
    /// It answers this player's habits as well as it can, and guards against nothing.
    Bold,
}

/// Most players do have habits, so one ordinary round is enough to earn bold play.
const FIRST_CREDIT: f64 = 0.5;

/// The most credit that can be held or owed, so that a change of style soon tells.
const LIMIT: f64 = 4.0;

/// With less credit than this, the captain is wary.
const SUSPECT: f64 = -1.0;

/// `ones-wild` is the game that solvers and trained networks play, so it takes this much more.
const SOLVERS_GAME: f64 = 3.0;

/// The credit for losing a round to the captain, which a balanced player does less often.
const BEATEN: f64 = 0.8;

/// Bold play ends for good once it has lost this many more rounds than it has won.
const SETBACKS: i32 = 3;

/// A bid with this chance, to its bidder, is safe.
const SAFE: f64 = 0.55;

/// The evidence about one player.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Trust {
    /// `None` until one of their moves has been revealed.
    credit: Option<f64>,
    setbacks: i32,
    /// Of their raises that could safely have been taller, how many were the least and how many not.
    sizes: [f64; 2],
}

impl Default for Trust {
    fn default() -> Self {
        Self { credit: None, setbacks: 0, sizes: [0.7, 0.3] }
    }
}

impl Trust {
    pub fn stance(&self, set: RuleSet) -> Stance {
        let doubt = if set == RuleSet::OnesWild { SOLVERS_GAME } else { 0.0 };
        let credit = self.credit.unwrap_or(FIRST_CREDIT) - doubt;
        if credit > 0.0 && self.credit.is_some() && self.setbacks < SETBACKS {
            Stance::Bold
        } else if credit > SUSPECT {
            Stance::Hopeful
        } else {
            Stance::Wary
        }
    }

    /// The evidence in `mv`, made with `holding`, of which the habits had `foreseen` so much.
    pub fn weigh(
        &mut self,
        bidding: &Bidding,
        holding: &Holding,
        mv: Move,
        foreseen: Foreseen,
    ) -> f64 {
        let (spot, mut odds) = (Spot::new(bidding), 1.0);
        if let Some(chance) = foreseen.nerve {
            // A balanced player's challenges have no sharp threshold, and any face may be a bluff.
            let challenges = (0.5 + (spot.prospects(holding).0 - 0.55) * 1.2).clamp(0.05, 0.95);
            odds *= chance / if mv == Move::Liar { challenges } else { 1.0 - challenges };
        }
        if let (Move::Bid(bid), Some(chance)) = (mv, foreseen.taste) {
            let appeal = |bid: Bid| {
                let (face, held) = (spot::face(bid), holding[spot::face(bid)]);
                (spot.chances[face][usize::from(held)] + 0.15) * f64::from(1 + held)
            };
            let all: f64 = spot.raises.into_iter().flatten().map(appeal).sum();
            let least = spot.raises[spot::face(bid)].unwrap_or(bid);
            odds *= chance * all / appeal(least) * self.weigh_size(bidding, holding, least, bid);
        }
        libm::log(odds)
    }

    /// The odds from the quantity of `bid`. A balanced player makes the `least` raise or a safe jump
    /// about equally often, and now and then a jump that is not safe, which habit seldom does.
    fn weigh_size(&mut self, bidding: &Bidding, holding: &Holding, least: Bid, bid: Bid) -> f64 {
        let is_safe = |quantity| {
            let chances = spot::chances(bidding, bidding.turn(), Bid::new(quantity, bid.face));
            chances[usize::from(holding[spot::face(bid)])] > SAFE
        };
        if bid != least && !is_safe(bid.quantity) {
            return 0.2;
        }
        if !is_safe(least.quantity + 1) {
            return 1.1;
        }
        let size = usize::from(bid != least);
        let chance = self.sizes[size] / (self.sizes[0] + self.sizes[1]);
        self.sizes[size] += 1.0;
        chance / 0.4
    }

    /// Takes in a round's `evidence`. `won` is whether the player won it, if only two played.
    pub fn settle(&mut self, set: RuleSet, evidence: f64, won: Option<bool>) {
        if let (Some(won), Stance::Bold) = (won, self.stance(set)) {
            self.setbacks += if won { 1 } else { -1 };
        }
        let change = evidence + if won == Some(false) { BEATEN } else { 0.0 };
        self.credit = Some((self.credit.unwrap_or(FIRST_CREDIT) + change).clamp(-LIMIT, LIMIT));
    }
}
