//! One built-in player.

use liars_dice_rules::{Bidding, Move};
use rand::Rng;
use serde::{Deserialize, Serialize};

use crate::{Level, Sight, bosun, captain::Captain, deckhand, policy};

/// A built-in player, for one seat in one game.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Bot {
    level: Level,
    captain: Box<Captain>,
}

impl Bot {
    /// A bot that has seen no round yet.
    pub fn new(level: Level) -> Self {
        Self { level, captain: Box::default() }
    }

    /// How well it plays.
    pub const fn level(&self) -> Level {
        self.level
    }

    /// The legal moves that it might make, with their probabilities, which sum to one.
    pub fn policy(&self, sight: &Sight) -> Vec<(Move, f64)> {
        let policy = match self.level {
            Level::Deckhand => deckhand::policy(sight),
            Level::Bosun => bosun::policy(sight),
            Level::Captain => self.captain.policy(sight),
        };
        debug_assert!((policy.iter().map(|(_, share)| share).sum::<f64>() - 1.0).abs() < 1e-4);
        policy
    }

    /// Draws a move from [`policy`](Self::policy). It computes, so keep it off an async task.
    pub fn choose(&self, sight: &Sight, rng: &mut impl Rng) -> Move {
        policy::draw(&self.policy(sight), rng)
    }

    /// Shows the bot a finished round: how it opened, every move, and the cups by seat.
    pub fn observe(&mut self, opening: Bidding, moves: &[Move], cups: &[Vec<u8>]) {
        if self.level == Level::Captain {
            self.captain.observe(opening, moves, cups);
        }
    }
}
