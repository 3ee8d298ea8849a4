//! What another player's cup might be, given their bids.

use std::cell::OnceCell;

use super::spot::ByHeld;
use crate::cups::{self, Cup};

/// A probability for each cup that one seat might hold.
pub(super) struct Belief {
    cups: &'static [Cup],
    aces_wild: bool,
    chances: Vec<f64>,
    counts: [OnceCell<ByHeld>; 6],
}

impl Belief {
    /// Fair dice, before any bid.
    pub fn fair(dice: u8, aces_wild: bool) -> Self {
        let cups = cups::all(dice);
        let chances = cups.iter().map(|cup| cup.chance).collect();
        Self { cups, aces_wild, chances, counts: Default::default() }
    }

    /// The chance of a move that each cup makes with the given likelihood.
    pub fn expect(&self, likelihoods: impl Iterator<Item = f64>) -> f64 {
        self.chances.iter().zip(likelihoods).map(|(p, l)| p * l).sum()
    }

    /// The belief once that move is made. Some cup must be able to make it.
    pub fn given(&self, likelihoods: impl Iterator<Item = f64>) -> Self {
        let mut chances: Vec<f64> =
            self.chances.iter().zip(likelihoods).map(|(p, l)| p * l).collect();
        let scale = chances.iter().sum::<f64>().recip();
        chances.iter_mut().for_each(|chance| *chance *= scale);
        Self { chances, counts: Default::default(), ..*self }
    }

    /// How many of `face` each cup holds.
    pub fn held(&self, face: usize) -> impl Iterator<Item = usize> {
        let (cups, wild) = (self.cups.iter(), self.aces_wild);
        cups.map(move |cup| usize::from(cup.holding(wild)[face]))
    }

    /// The chance of holding each count of `face`.
    pub fn counts(&self, face: usize) -> &ByHeld {
        self.counts[face].get_or_init(|| self.counts_and(face, std::iter::repeat(1.0)))
    }

    /// The chance of holding each count of `face` and also making a move.
    pub fn counts_and(&self, face: usize, likelihoods: impl Iterator<Item = f64>) -> ByHeld {
        let mut counts = [0.0; 6];
        for ((held, chance), likelihood) in self.held(face).zip(&self.chances).zip(likelihoods) {
            counts[held] += chance * likelihood;
        }
        counts
    }
}
