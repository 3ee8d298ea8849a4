//! One built-in player.

use liars_dice_rules::{Bidding, Move};
use rand::Rng;

use crate::{Level, Sight, bosun, deckhand, policy};

/// A built-in player, for one seat in one game.
#[derive(Clone, Debug)]
pub struct Bot {
    level: Level,
}

impl Bot {
    /// A bot that has seen no round yet.
    pub fn new(level: Level) -> Self {
        Self { level }
    }

    /// How well it plays.
    pub const fn level(&self) -> Level {
        self.level
    }

    /// The legal moves that it might make, with their probabilities, which sum to one.
    pub fn policy(&self, sight: &Sight) -> Vec<(Move, f64)> {
        match self.level {
            Level::Deckhand => deckhand::policy(sight),
            Level::Bosun | Level::Captain => bosun::policy(sight),
        }
    }

    /// Draws a move from [`policy`](Self::policy). It computes, so keep it off an async task.
    pub fn choose(&self, sight: &Sight, rng: &mut impl Rng) -> Move {
        policy::draw(&self.policy(sight), rng)
    }

    /// Shows the bot a finished round: how it opened, every move, and the cups by seat.
    pub fn observe(&mut self, _opening: Bidding, _moves: &[Move], _cups: &[Vec<u8>]) {}
}
