//! The categories of `common-hand`.

use serde::{Deserialize, Serialize};

/// A category of five dice, from low to high.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Hand {
    /// Two alike.
    Pair,
    /// Two different pairs.
    TwoPair,
    /// 1 to 5.
    LowStraight,
    /// Three alike.
    ThreeOfAKind,
    /// Three alike and a pair.
    FullHouse,
    /// 2 to 6.
    HighStraight,
    /// Four alike.
    FourOfAKind,
    /// Five alike.
    FiveOfAKind,
}

impl Hand {
    /// Every category, from low to high.
    pub const ALL: [Self; 8] = [
        Self::Pair,
        Self::TwoPair,
        Self::LowStraight,
        Self::ThreeOfAKind,
        Self::FullHouse,
        Self::HighStraight,
        Self::FourOfAKind,
        Self::FiveOfAKind,
    ];

    /// The category of a cup; `None`, which ranks below a pair, if it has none.
    pub fn of(cup: &[u8]) -> Option<Self> {
        let mut counts = [1, 2, 3, 4, 5, 6].map(|face| cup.iter().filter(|&&d| d == face).count());
        match counts {
            [1, 1, 1, 1, 1, 0] => return Some(Self::LowStraight),
            [0, 1, 1, 1, 1, 1] => return Some(Self::HighStraight),
            _ => counts.sort_unstable(),
        }
        match (counts[5], counts[4]) {
            (5, _) => Some(Self::FiveOfAKind),
            (4, _) => Some(Self::FourOfAKind),
            (3, 2) => Some(Self::FullHouse),
            (3, _) => Some(Self::ThreeOfAKind),
            (2, 2) => Some(Self::TwoPair),
            (2, _) => Some(Self::Pair),
            _ => None,
        }
    }

    /// The category's name in the move notation.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Pair => "pair",
            Self::TwoPair => "two-pair",
            Self::LowStraight => "low-straight",
            Self::ThreeOfAKind => "three-of-a-kind",
            Self::FullHouse => "full-house",
            Self::HighStraight => "high-straight",
            Self::FourOfAKind => "four-of-a-kind",
            Self::FiveOfAKind => "five-of-a-kind",
        }
    }
}
