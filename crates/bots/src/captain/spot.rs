//! A turn as the player facing it sees it, for any cup that they might hold.

use liars_dice_rules::{Bid, Bidding, MAX_HOUSE_DICE, Move, Seat};

use crate::{cups::Holding, odds, sight::least_raises};

/// How many counts of matching dice one cup can hold, from none to all.
pub(super) const COUNTS: usize = MAX_HOUSE_DICE as usize + 1;

/// A number for each of those counts.
pub(super) type ByHeld = [f64; COUNTS];

pub(super) struct Spot {
    pub standing: Option<Bid>,
    /// The least raise on each face.
    pub raises: [Option<Bid>; 6],
    /// The chance that each of those is true.
    pub chances: [ByHeld; 6],
    /// The chance that the standing bid is false.
    doubts: ByHeld,
    pub cup_size: u8,
}

impl Spot {
    pub fn new(bidding: &Bidding) -> Self {
        let raises = least_raises(bidding);
        let (standing, doubts) = match bidding.standing() {
            Some((bidder, Move::Bid(bid))) => {
                (Some(bid), chances(bidding, bidder, bid).map(|p| 1.0 - p))
            }
            _ => (None, [0.0; COUNTS]),
        };
        let chances = raises
            .map(|raise| raise.map_or([0.0; COUNTS], |bid| chances(bidding, bidding.turn(), bid)));
        Self { standing, raises, chances, doubts, cup_size: bidding.rules().cup_size() }
    }

    /// Whether the player may both challenge and raise.
    pub fn has_choice(&self) -> bool {
        self.standing.is_some() && self.raises.iter().any(Option::is_some)
    }

    /// The chance that the standing bid is false, and that the safest raise is true.
    pub fn prospects(&self, holding: &Holding) -> (f64, f64) {
        let doubt = self.standing.map_or(0.0, |bid| self.doubts[usize::from(holding[face(bid)])]);
        let raises = self.chances.iter().zip(holding);
        let safest =
            raises.fold(0.0, |best: f64, (chances, &held)| best.max(chances[usize::from(held)]));
        (doubt, safest)
    }
}

/// Where a bid's face stands in an array by face.
pub(super) fn face(bid: Bid) -> usize {
    usize::from(bid.face - 1)
}

/// The chance that `bid` is true, as the player whose turn it is would work it out.
pub(super) fn chances(bidding: &Bidding, bidder: Seat, bid: Bid) -> ByHeld {
    let dice = bidding.dice();
    let (counts_own, unseen) = match bidding.own_cup_only() {
        false => (true, bidding.total_dice() - dice[bidding.turn()]),
        true if bidder == bidding.turn() => (true, 0),
        true => (false, dice[bidder]),
    };
    let mut chances = [1.0; COUNTS];
    let exactly = odds::binomial(unseen, odds::per_die(bidding, bid.face));
    for (count, chance) in (0..bid.quantity).zip(exactly) {
        let short = if counts_own { usize::from(bid.quantity - count) } else { COUNTS };
        chances.iter_mut().take(short).for_each(|p| *p -= chance);
    }
    chances.map(|p: f64| p.max(0.0))
}
