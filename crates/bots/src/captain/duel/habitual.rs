//! The part of the opponent that the solver takes to be a creature of habit.

use std::array;

use liars_dice_rules::{Bid, Bidding, MAX_HOUSE_DICE, Move};

use super::side::{self, ByCount, Raise, Side, rival};
use crate::{
    captain::{
        habits::Habits,
        spot::{self, Spot},
    },
    cups::{self, Holding},
    odds,
};

/// How often a player with mixed habits goes as high as feels safe, and not for the least raise.
const JUMPS: f32 = 0.2;

/// The chance at which a bid feels safe.
const SAFE: f32 = 0.6;

/// The weight of each cup for four kinds of player: one who follows the odds, one who counts what
/// the table should hold, one who believes the bidder, and one with a mixture of all the [`Habits`].
#[derive(Clone)]
pub(super) struct Habitual([Vec<f32>; 4]);

/// How each of those would answer one bid, for each cup.
pub(super) struct UsualAnswers {
    /// The one move of each of the first three kinds.
    by_rote: [Vec<Move>; 3],
    challenges: Vec<f64>,
    faces: Vec<[f64; 6]>,
}

impl Habitual {
    pub fn new(side: &Side, aces_wild: bool) -> Self {
        // With wild aces, following the odds is harder to beat, so it gets more of the attention.
        let kinds = if aces_wild { [0.62, 0.25, 0.02, 0.11] } else { [0.42, 0.2, 0.28, 0.1] };
        Self(kinds.map(|kind| side.fair.iter().map(|chance| chance * kind).collect()))
    }

    /// The weight of each cup, whatever the kind.
    pub fn weights(&self) -> Vec<f32> {
        let [a, b, c, d] = &self.0;
        a.iter().zip(b).zip(c).zip(d).map(|(((a, b), c), d)| a + b + c + d).collect()
    }

    /// The same weights, made to come to `total`.
    pub fn scaled(&self, total: f32) -> Self {
        let scale = total / self.weights().iter().sum::<f32>().max(f32::MIN_POSITIVE);
        Self(self.0.each_ref().map(|kind| kind.iter().map(|weight| weight * scale).collect()))
    }

    /// The weights with which it makes `raise` after `bidding`, or else challenges.
    pub fn making(
        &self,
        raise: Option<&Raise>,
        bidding: &Bidding,
        side: &Side,
        usual: &UsualAnswers,
    ) -> Self {
        let mv = raise.map_or(Move::Liar, |raise| Move::Bid(raise.bid));
        let mut kept = self.clone();
        let [by_rote @ .., mixed] = &mut kept.0;
        for (weights, moves) in by_rote.iter_mut().zip(&usual.by_rote) {
            weights.iter_mut().zip(moves).for_each(|(it, made)| *it *= f32::from(*made == mv));
        }
        let Some(raise) = raise else {
            mixed.iter_mut().zip(&usual.challenges).for_each(|(it, share)| *it *= *share as f32);
            return kept;
        };
        let taller = Bid::new(raise.bid.quantity + 1, raise.bid.face);
        let taller = side::comfort(bidding, bidding.turn(), taller);
        let sizes: ByCount = array::from_fn(|held| {
            let is_tallest = (raise.is_least || raise.comfort[held] > SAFE) && taller[held] <= SAFE;
            (1.0 - JUMPS) * f32::from(raise.is_least) + JUMPS * f32::from(is_tallest)
        });
        let face = spot::face(raise.bid);
        for (weight, (faces, held)) in mixed.iter_mut().zip(usual.faces.iter().zip(side.held(face)))
        {
            *weight *= faces[face] as f32 * sizes[held];
        }
        kept
    }
}

impl UsualAnswers {
    pub fn new(bidding: &Bidding) -> Self {
        let (habits, spot) = (Habits::default(), Spot::new(bidding));
        let challenges = habits.challenges(bidding, &spot);
        let cups = cups::all(bidding.dice()[bidding.turn()]);
        let by_rote = [by_odds, by_counting, by_believing].map(|rote| {
            cups.iter().map(|cup| rote(bidding, &spot, cup.holding(bidding.aces_wild()))).collect()
        });
        Self { by_rote, faces: habits.raises(bidding, &spot, &challenges), challenges }
    }
}

/// The lowest of the safest raises, unless the standing bid is likelier than that to be false.
fn by_odds(_: &Bidding, spot: &Spot, holding: &Holding) -> Move {
    let (doubt, safest) = spot.prospects(holding);
    let chance = |bid| spot.chances[spot::face(bid)][usize::from(holding[spot::face(bid)])];
    let raise = spot.raises.into_iter().flatten().filter(|&bid| chance(bid) >= safest).min();
    raise.filter(|_| doubt <= safest).map_or(Move::Liar, Move::Bid)
}

/// The safest raise, unless a challenge is clearly safer, counting on the bidder for half a die.
fn by_believing(_: &Bidding, spot: &Spot, holding: &Holding) -> Move {
    let mut hoped = *holding;
    if let Some(face) = spot.standing.map(spot::face) {
        hoped[face] = (hoped[face] + 1).min(MAX_HOUSE_DICE);
    }
    let doubt = spot.prospects(holding).0.midpoint(spot.prospects(&hoped).0);
    let raises = spot.raises.into_iter().flatten().map(|bid| {
        let chance =
            |held: &Holding| spot.chances[spot::face(bid)][usize::from(held[spot::face(bid)])];
        (bid, chance(holding).midpoint(chance(&hoped)))
    });
    let safest = raises.reduce(|best, next| if next.1 > best.1 { next } else { best });
    safest.filter(|&(_, chance)| doubt < chance + 0.1).map_or(Move::Liar, |(bid, _)| Move::Bid(bid))
}

/// A raise on the longest face, unless the standing bid is more than the table should hold.
fn by_counting(bidding: &Bidding, spot: &Spot, holding: &Holding) -> Move {
    let unseen = f64::from(bidding.dice()[rival(bidding.turn())]);
    let is_too_many = |bid: Bid| {
        let expected = unseen * odds::per_die(bidding, bid.face);
        f64::from(bid.quantity) > f64::from(holding[spot::face(bid)]) + expected
    };
    let raise = spot.raises.into_iter().flatten().max_by_key(|&bid| holding[spot::face(bid)]);
    raise.filter(|_| !spot.standing.is_some_and(is_too_many)).map_or(Move::Liar, Move::Bid)
}
