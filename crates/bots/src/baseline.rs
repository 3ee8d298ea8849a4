//! Two simple, fixed strategies to measure other bots against.

use liars_dice_rules::Move;

use crate::{Sight, odds};

/// A yardstick. Both raise by the least that their chosen face allows, and never call `exact`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Baseline {
    /// Challenges when the bid exceeds its own dice plus the expected unseen ones; otherwise bids
    /// the face that it holds most of, the higher of equals.
    Counter,
    /// Makes the raise likeliest to be true, the lower of equals, unless the standing bid is
    /// likelier than that to be false.
    Odds,
}

impl Baseline {
    /// Both baselines.
    pub const ALL: [Self; 2] = [Self::Counter, Self::Odds];

    /// The name that the arena takes.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Counter => "counter",
            Self::Odds => "odds",
        }
    }

    /// Its one move in this position.
    pub fn choose(self, sight: &Sight) -> Move {
        let raises = sight.least_raises().into_iter();
        let raise = match self {
            Self::Counter if exceeds_expectation(sight) => None,
            Self::Counter => raises.max_by_key(|&mv| match mv {
                Move::Bid(bid) => (i16::from(sight.holding(bid.face)), bid.face),
                Move::Call(hand) => (-(hand as i16), 0),
                _ => (0, 0),
            }),
            Self::Odds => raises
                .map(|mv| (mv, sight.chance(mv)))
                .reduce(|best, next| if next.1 > best.1 { next } else { best })
                .filter(|&(_, chance)| sight.doubt() <= Some(chance))
                .map(|(mv, _)| mv),
        };
        raise.unwrap_or(Move::Liar)
    }
}

fn exceeds_expectation(sight: &Sight) -> bool {
    match sight.bidding().standing() {
        Some((bidder, Move::Bid(bid))) => {
            let (seen, unseen, each) =
                odds::known(sight.bidding(), sight.seat(), sight.cup(), bidder, bid.face);
            f64::from(bid.quantity) > f64::from(seen) + f64::from(unseen) * each
        }
        _ => sight.doubt() > Some(0.5),
    }
}
