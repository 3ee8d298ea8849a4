//! Bids, and the moves that a player can make.

use serde::{Deserialize, Serialize};

use crate::Hand;

/// The face that is wild under some rules.
pub(crate) const ACE: u8 = 1;

/// A claim that at least `quantity` dice show `face`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Bid {
    /// How many dice, at least.
    pub quantity: u8,
    /// Which face, from 1 to 6.
    pub face: u8,
}

impl Bid {
    /// The bid `quantity`x`face`. Whether it is legal is for a [`Bidding`](crate::Bidding) to say.
    pub const fn new(quantity: u8, face: u8) -> Self {
        Self { quantity, face }
    }
}

/// What a player does on their turn. It prints and parses as `3x5`, `two-pair`, `liar`, `exact`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Move {
    /// Open or raise.
    Bid(Bid),
    /// Open or raise in `common-hand`.
    Call(Hand),
    /// Challenge the standing bid.
    Liar,
    /// Claim that the standing bid is exactly right (calza).
    Exact,
}

impl Move {
    /// Shorthand for a bid.
    pub const fn bid(quantity: u8, face: u8) -> Self {
        Self::Bid(Bid::new(quantity, face))
    }

    /// Whether this move ends the bidding and lifts the cups.
    pub const fn is_challenge(self) -> bool {
        matches!(self, Self::Liar | Self::Exact)
    }
}
