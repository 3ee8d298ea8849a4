//! `bosun` plays the odds: it makes the move likeliest to be right, from its own cup and one hunch,
//! that a bidder holds some of what they bid.

use liars_dice_rules::Move;

use crate::{
    Sight, odds,
    policy::{Policy, favouring},
};

/// How far apart two moves' chances may be for the lesser to be played now and then.
const SPREAD: f64 = 0.03;

/// A raise is only at risk if the next player challenges it, so it beats a challenge as likely.
const RAISE_BONUS: f64 = 0.1;

pub(crate) fn policy(sight: &Sight) -> Policy {
    let bidding = sight.bidding();
    let raises = sight.brisk_raises().into_iter();
    let mut values: Policy =
        raises.map(|mv| (mv, believed(sight, mv, sight.seat()) + RAISE_BONUS)).collect();
    if let Some((bidder, bid)) = bidding.standing() {
        values.push((Move::Liar, 1.0 - believed(sight, bid, bidder)));
        if bidding.check(Move::Exact).is_ok() {
            let exact = odds::chance_exact(bidding, sight.seat(), sight.cup(), bidder, bid);
            values.push((Move::Exact, exact));
        }
    }
    favouring(values, SPREAD)
}

/// The chance that `mv` is true, if half the time the last bidder holds one more of their face than
/// luck would give them.
fn believed(sight: &Sight, mv: Move, bidder: usize) -> f64 {
    let bidding = sight.bidding();
    let chance = |mv| odds::chance(bidding, sight.seat(), sight.cup(), bidder, mv);
    match (mv, bidding.standing()) {
        (Move::Bid(bid), Some((last, Move::Bid(standing))))
            if bid.face == standing.face && (bidder == last || !bidding.own_cup_only()) =>
        {
            chance(mv).midpoint(chance(Move::bid(bid.quantity - 1, bid.face)))
        }
        _ => chance(mv),
    }
}
