//! The chance that a bid is true, from one cup alone: every unseen die is taken to be fair, and
//! nothing is read into the bidding.

use std::sync::LazyLock;

use liars_dice_rules::{Bidding, Hand, Move, Seat};

/// The chance that `bid`, made by `bidder`, is true, as seen by `seat`, who holds `cup`.
///
/// An empty `cup` gives a spectator's odds. A challenge is never true.
pub fn chance(bidding: &Bidding, seat: Seat, cup: &[u8], bidder: Seat, bid: Move) -> f64 {
    match bid {
        Move::Bid(bid) => {
            let (seen, unseen, each) = known(bidding, seat, cup, bidder, bid.face);
            match bid.quantity.saturating_sub(seen) {
                0 => 1.0,
                needed => {
                    binomial(unseen, each).skip(needed.into()).fold(0.0, |sum, p| sum + p).min(1.0)
                }
            }
        }
        Move::Call(call) if seat == bidder && !cup.is_empty() => {
            f64::from(Hand::of(cup) >= Some(call))
        }
        Move::Call(call) => HAND_OR_BETTER[call as usize],
        _ => 0.0,
    }
}

/// The chance that the count is exactly the quantity of `bid`, which is what `exact` claims. The
/// arguments are those of [`chance`].
pub fn chance_exact(bidding: &Bidding, seat: Seat, cup: &[u8], bidder: Seat, bid: Move) -> f64 {
    let Move::Bid(bid) = bid else { return 0.0 };
    let (seen, unseen, each) = known(bidding, seat, cup, bidder, bid.face);
    bid.quantity
        .checked_sub(seen)
        .and_then(|needed| binomial(unseen, each).nth(needed.into()))
        .unwrap_or(0.0)
}

/// The matching dice that `seat` sees, the unseen dice that the bid speaks of, and the chance that
/// one of those matches.
pub(crate) fn known(
    bidding: &Bidding,
    seat: Seat,
    cup: &[u8],
    bidder: Seat,
    face: u8,
) -> (u8, u8, f64) {
    let (cup, spoken_of) = if bidding.own_cup_only() {
        let held = bidding.dice().get(bidder.index()).copied().unwrap_or(0);
        (if seat == bidder { cup } else { &[] }, held)
    } else {
        (cup, bidding.total_dice())
    };
    let unseen = spoken_of.saturating_sub(cup.len() as u8);
    (holding(bidding, cup, face), unseen, per_die(bidding, face))
}

/// How many dice in `cup` count towards `face`.
pub(crate) fn holding(bidding: &Bidding, cup: &[u8], face: u8) -> u8 {
    let matching = cup.iter().filter(|&&die| bidding.matches(die, face));
    matching.count() as u8
}

/// The chance that one fair die counts towards `face`.
pub(crate) fn per_die(bidding: &Bidding, face: u8) -> f64 {
    f64::from(holding(bidding, &[1, 2, 3, 4, 5, 6], face)) / 6.0
}

/// The chances that 0, 1, ... `dice` dice match, if each does with chance `each`.
pub(crate) fn binomial(dice: u8, each: f64) -> impl Iterator<Item = f64> {
    (0..=dice).scan(power(1.0 - each, dice), move |next, k| {
        let this = *next;
        *next *= f64::from(dice - k) / (f64::from(k) + 1.0) * each / (1.0 - each);
        Some(this)
    })
}

/// `base` to a whole power. Unlike `powi`, it rounds alike on every platform.
pub(crate) fn power(base: f64, exponent: u8) -> f64 {
    (0..exponent).fold(1.0, |product, _| product * base)
}

static HAND_OR_BETTER: LazyLock<[f64; 8]> = LazyLock::new(|| {
    let rolls = 6_u32.pow(5);
    let hands: Vec<_> = (0..rolls)
        .map(|roll| Hand::of(&[1, 6, 36, 216, 1296].map(|place| (roll / place % 6 + 1) as u8)))
        .collect();
    let share = |call| hands.iter().filter(|&&hand| hand >= Some(call)).count() as f64;
    Hand::ALL.map(|call| share(call) / f64::from(rolls))
});
