//! The built-in bots, by name.

use liars_dice_language::t;
use serde::{Deserialize, Serialize};

use std::{fmt, str::FromStr};

/// How well a bot plays.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Level {
    /// Easy: plays by feel.
    Deckhand,
    /// Medium: plays the odds.
    Bosun,
    /// The strongest: reads the bids, looks ahead and bluffs.
    Captain,
}

/// A name that no built-in bot has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}", t!("no such bot: choose deckhand (easy), bosun (medium) or captain (the strongest)"))]
pub struct UnknownLevel;

impl Level {
    /// Every level, from the weakest.
    pub const ALL: [Self; 3] = [Self::Deckhand, Self::Bosun, Self::Captain];

    /// The name that `--bot` takes.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Deckhand => "deckhand",
            Self::Bosun => "bosun",
            Self::Captain => "captain",
        }
    }
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Level {
    type Err = UnknownLevel;

    fn from_str(text: &str) -> Result<Self, UnknownLevel> {
        Self::ALL
            .into_iter()
            .find(|level| level.name().eq_ignore_ascii_case(text.trim()))
            .ok_or(UnknownLevel)
    }
}
