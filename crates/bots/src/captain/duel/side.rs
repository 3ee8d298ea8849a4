//! One seat of a two-player round: the cups that it might hold, and how they back a bid.

use std::array;

use liars_dice_rules::{Bid, Bidding, Seat};

use crate::{cups, odds};

/// A number for each count of one face that a cup can hold, padded for vector registers.
pub(super) type ByCount = [f32; 8];

/// The cups that one seat might hold.
pub(super) struct Side {
    pub fair: Vec<f32>,
    /// By face, how many dice of each cup count towards it.
    pub held: [Vec<u8>; 6],
}

impl Side {
    pub fn new(dice: u8, wild: bool) -> Self {
        let cups = cups::all(dice);
        let mut fair: Vec<f32> = cups.iter().map(|cup| cup.chance as f32).collect();
        let mut held: [Vec<u8>; 6] =
            array::from_fn(|face| cups.iter().map(|cup| cup.holding(wild)[face]).collect());
        // Cups that are never rolled fill up the last vector register.
        fair.resize(cups.len().next_multiple_of(8), 0.0);
        held.iter_mut().for_each(|held| held.resize(fair.len(), 0));
        Self { fair, held }
    }

    pub fn held(&self, face: usize) -> impl Iterator<Item = usize> {
        self.held[face].iter().map(|&held| usize::from(held % 8))
    }

    /// Sums the weights of the cups by their count of `face`.
    pub fn by_count(&self, face: usize, weights: &[f32]) -> ByCount {
        // Four sums at once, so that an addition need not wait for the one before.
        let mut sums = [[0.0; 8]; 4];
        let fours = self.held[face].as_chunks::<4>().0.iter().zip(weights.as_chunks::<4>().0);
        for (held, weights) in fours {
            for lane in 0..4 {
                sums[lane][usize::from(held[lane] % 8)] += weights[lane];
            }
        }
        array::from_fn(|count| {
            (sums[0][count] + sums[1][count]) + (sums[2][count] + sums[3][count])
        })
    }
}

/// A legal bid, with what tells whether it is worth trying.
pub(super) struct Raise {
    pub bid: Bid,
    pub is_least: bool,
    /// The chance that fair dice make it true.
    pub chance: f32,
    /// The share of the bidder's cups with which it is likely true.
    pub backing: f32,
    /// The chance that it is true, by the bidder's count of its face.
    pub comfort: ByCount,
}

impl Raise {
    pub fn new(bidding: &Bidding, bid: Bid, is_least: bool) -> Self {
        let comfort = comfort(bidding, bidding.turn(), bid);
        let counts =
            odds::binomial(bidding.dice()[bidding.turn()], odds::per_die(bidding, bid.face));
        let (mut chance, mut backing) = (0.0, 0.0);
        for (share, comfort) in counts.zip(comfort) {
            chance += share as f32 * comfort;
            backing += share as f32 * f32::from(comfort > 0.55);
        }
        Self { bid, is_least, chance, backing, comfort }
    }
}

/// The chance that `bid` is true, by the count of its face that `seat` holds.
pub(super) fn comfort(bidding: &Bidding, seat: Seat, bid: Bid) -> ByCount {
    let mut comfort = [0.0; 8];
    let theirs = odds::binomial(bidding.dice()[rival(seat)], odds::per_die(bidding, bid.face));
    for (count, chance) in (0..).zip(theirs) {
        let enough = comfort.iter_mut().skip(bid.quantity.saturating_sub(count).into());
        enough.for_each(|sum| *sum += chance as f32);
    }
    comfort
}

/// The other seat of the two.
pub(super) fn rival(seat: Seat) -> Seat {
    Seat(1 - seat.index())
}
