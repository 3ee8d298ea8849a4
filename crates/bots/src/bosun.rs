//! `bosun` plays the odds, from its own cup and one hunch: that a bidder holds some of what they bid.
//! It picks the face or the challenge likeliest to be right, and then bids as high as feels safe.

use liars_dice_rules::{Bid, HouseRule, Move, RuleSet, Seat};

use crate::{
    Sight, odds,
    policy::{Policy, favouring, weighted},
};

/// How far apart two moves' chances may be for the lesser to be played now and then.
const SPREAD: f64 = 0.03;

/// A raise is only at risk if the next player challenges it, so it beats a challenge as likely.
/// Among three or more, the next challenge may well fall between two others.
const RAISE_BONUS_OF_TWO: f64 = 0.1;
const RAISE_BONUS: f64 = 0.17;

/// The chance that it likes a bid of its own to have. It opens higher among three or more, where a
/// tall bid tells less of its cup.
const COMFORT: f64 = 0.92;
const OPENING_COMFORT: f64 = 0.85;

/// As [`SPREAD`], for how far a bid's chance is from that.
const COMFORT_SPREAD: f64 = 0.12;

/// It never jumps to a bid that is less likely than this.
const RASH: f64 = 0.65;

/// What the prize adds to an `exact` call, which is seldom the likeliest move to be right.
const EXACT_BONUS: f64 = 0.23;

pub(crate) fn policy(sight: &Sight) -> Policy {
    let bidding = sight.bidding();
    let raises = sight.brisk_raises().into_iter();
    let bonus = if bidding.players() == 2 { RAISE_BONUS_OF_TWO } else { RAISE_BONUS };
    let mut values: Policy =
        raises.map(|mv| (mv, believed(sight, mv, sight.seat()) + bonus)).collect();
    if let Some((bidder, bid)) = bidding.standing() {
        values.push((Move::Liar, 1.0 - believed(sight, bid, bidder)));
        if let (Move::Bid(bid), Ok(())) = (bid, bidding.check(Move::Exact)) {
            values.push((Move::Exact, exact(sight, bid, bidder)));
        }
    }
    let choices = favouring(values, SPREAD).into_iter().flat_map(|(mv, share)| {
        heights(sight, mv).into_iter().map(move |(mv, part)| (mv, share * part))
    });
    weighted(choices.collect())
}

/// How far to take a raise that starts at `least`.
fn heights(sight: &Sight, least: Move) -> Policy {
    let bidding = sight.bidding();
    // In `alternate` every raise is two steps already, and a round has few.
    let (Move::Bid(bid), false) = (least, bidding.rules().set == RuleSet::Alternate) else {
        return vec![(least, 1.0)];
    };
    let opens_table = bidding.standing().is_none() && bidding.players() > 2;
    let comfort = if opens_table { OPENING_COMFORT } else { COMFORT };
    let bids =
        (bid.quantity..=bidding.max_quantity()).map(|quantity| Move::bid(quantity, bid.face));
    let chances = bids.map(|mv| (mv, sight.chance(mv)));
    let safe = chances.take_while(|&(mv, chance)| mv == least || chance > RASH);
    favouring(safe.map(|(mv, chance)| (mv, -(chance - comfort).abs())).collect(), COMFORT_SPREAD)
}

/// What an `exact` call is worth, beside the other moves' chances.
fn exact(sight: &Sight, bid: Bid, bidder: Seat) -> f64 {
    let (bidding, rules) = (sight.bidding(), sight.bidding().rules());
    let taller = Move::bid(bid.quantity + 1, bid.face);
    let chance = believed(sight, Move::Bid(bid), bidder) - believed(sight, taller, bidder);
    let has_prize = rules.follows(HouseRule::SpotOn) || bidding.dice()[sight.seat()] < rules.dice;
    chance + if has_prize { EXACT_BONUS } else { 0.0 }
}

/// The chance that `mv` is true, if half the time the last bidder holds one more of their face than
/// luck would give them.
fn believed(sight: &Sight, mv: Move, bidder: Seat) -> f64 {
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
