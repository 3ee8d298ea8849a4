//! What players tell the table for fun. None of it is in the log, or decides anything.

use serde::{Deserialize, Serialize};

/// A feeling, which each player's screen shows in their own language.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "each is its own description")]
pub enum Reaction {
    Laugh,
    Doubt,
    Wow,
    Bravo,
    Ouch,
}

impl Reaction {
    /// Every reaction, in the order in which they are offered.
    pub const ALL: [Self; 5] = [Self::Laugh, Self::Doubt, Self::Wow, Self::Bravo, Self::Ouch];

    /// Its name in commands and in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Laugh => "laugh",
            Self::Doubt => "doubt",
            Self::Wow => "wow",
            Self::Bravo => "bravo",
            Self::Ouch => "ouch",
        }
    }
}

/// How someone who is out did in one round at calling bids true or bluff, by their own word.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SideScore {
    /// The round.
    pub round: u32,
    /// How many of its bids they called.
    pub made: u8,
    /// How many of those calls were right.
    pub right: u8,
}
