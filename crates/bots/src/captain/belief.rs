//! What another player's cup might be, given their bids.

use std::cell::OnceCell;

use super::spot::{ByHeld, COUNTS};
use crate::cups::{self, Cup};

/// A probability for each cup that one seat might hold.
pub(super) struct Belief {
    cups: &'static [Cup],
    chances: Vec<f64>,
    /// By face, without wild aces and with them: a bid on aces can end their wildness.
    counts: [[OnceCell<ByHeld>; 6]; 2],
}

impl Belief {
    /// Fair dice, before any bid.
    pub fn fair(dice: u8) -> Self {
        let cups = cups::all(dice);
        let chances = cups.iter().map(|cup| cup.chance).collect();
        Self { cups, chances, counts: Default::default() }
    }

    /// The chance of a move that each cup makes with the given likelihood.
    pub fn expect(&self, likelihoods: impl Iterator<Item = f64>) -> f64 {
        self.chances.iter().zip(likelihoods).map(|(p, l)| p * l).sum()
    }

    /// The belief once that move is made.
    pub fn given(&self, likelihoods: impl Iterator<Item = f64>) -> Self {
        let mut chances: Vec<f64> =
            self.chances.iter().zip(likelihoods).map(|(p, l)| p * l).collect();
        let scale = chances.iter().sum::<f64>().recip();
        debug_assert!(scale.is_finite(), "some cup can make the move");
        chances.iter_mut().for_each(|chance| *chance *= scale);
        Self { chances, counts: Default::default(), ..*self }
    }

    /// The same belief, if with chance `doubt` the bids said nothing of the cup.
    pub fn doubted(&self, doubt: f64) -> Self {
        let blend = |(cup, read): (&Cup, &f64)| doubt * cup.chance + (1.0 - doubt) * read;
        let chances = self.cups.iter().zip(&self.chances).map(blend).collect();
        Self { chances, counts: Default::default(), ..*self }
    }

    /// How many of `face` each cup holds.
    pub fn held(&self, face: usize, wild: bool) -> impl Iterator<Item = usize> {
        self.cups.iter().map(move |cup| usize::from(cup.holding(wild)[face]))
    }

    /// The chance of holding each count of `face`.
    pub fn counts(&self, face: usize, wild: bool) -> &ByHeld {
        self.counts[usize::from(wild)][face]
            .get_or_init(|| self.counts_and(face, wild, std::iter::repeat(1.0)))
    }

    /// The chance of holding each count of `face` and also making a move.
    pub fn counts_and(
        &self,
        face: usize,
        wild: bool,
        likelihoods: impl Iterator<Item = f64>,
    ) -> ByHeld {
        let mut counts = [0.0; COUNTS];
        for ((held, chance), likelihood) in
            self.held(face, wild).zip(&self.chances).zip(likelihoods)
        {
            counts[held] += chance * likelihood;
        }
        counts
    }
}
