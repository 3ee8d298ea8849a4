//! Moves as text: the one notation, and the ways people type it.

use std::{fmt, str::FromStr};

use crate::{Bid, Hand, Move};

const NUMBERS: [&str; 20] = [
    "one",
    "two",
    "three",
    "four",
    "five",
    "six",
    "seven",
    "eight",
    "nine",
    "ten",
    "eleven",
    "twelve",
    "thirteen",
    "fourteen",
    "fifteen",
    "sixteen",
    "seventeen",
    "eighteen",
    "nineteen",
    "twenty",
];

/// Text that is not a move.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "that is not a move: type a bid such as 3x5 or \"three fives\", a hand such as two-pair, or liar"
)]
#[non_exhaustive]
pub struct UnknownMove;

impl fmt::Display for Bid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.quantity, self.face)
    }
}

impl fmt::Display for Hand {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bid(bid) => f.pad(&bid.to_string()),
            Self::Call(hand) => hand.fmt(f),
            Self::Liar => f.pad("liar"),
            Self::Exact => f.pad("exact"),
        }
    }
}

impl Bid {
    /// The bid as it is said aloud: "three fives", "one ace".
    pub fn spoken(self) -> String {
        let word = |n: u8| match NUMBERS.get(usize::from(n).wrapping_sub(1)) {
            Some(word) => (*word).to_owned(),
            None => n.to_string(),
        };
        let face = if self.face == 1 { "ace".to_owned() } else { word(self.face) };
        let plural = match (self.quantity, self.face) {
            (1, _) => "",
            (_, 6) => "es",
            _ => "s",
        };
        format!("{} {face}{plural}", word(self.quantity))
    }
}

impl FromStr for Move {
    type Err = UnknownMove;

    fn from_str(text: &str) -> Result<Self, UnknownMove> {
        let text = text.trim().trim_end_matches(['!', '.']).to_lowercase();
        if text.starts_with('-') {
            return Err(UnknownMove);
        }
        let words: Vec<&str> = text
            .split(|c: char| c.is_whitespace() || c == '-')
            .filter(|word| !word.is_empty())
            .collect();
        let joined = words.join("-");
        if let Some(hand) = Hand::ALL.into_iter().find(|hand| hand.name() == joined) {
            return Ok(Self::Call(hand));
        }
        let (quantity, face) = match words[..] {
            ["liar" | "dudo" | "call" | "challenge"] => return Ok(Self::Liar),
            ["exact" | "calza"] => return Ok(Self::Exact),
            ["two", "pairs"] => return Ok(Self::Call(Hand::TwoPair)),
            [both] => both.split_once(['x', '×']).ok_or(UnknownMove)?,
            [quantity, "x" | "×", face] | [quantity, face] => (quantity, face),
            _ => return Err(UnknownMove),
        };
        number(quantity).zip(face_of(face)).map(|(q, f)| Self::bid(q, f)).ok_or(UnknownMove)
    }
}

fn number(word: &str) -> Option<u8> {
    let spelled = (1..).zip(NUMBERS).find(|(_, name)| *name == word);
    spelled.map(|(n, _)| n).or_else(|| word.parse().ok())
}

fn face_of(word: &str) -> Option<u8> {
    match word.strip_suffix('s').map_or(word, |one| one.trim_end_matches(['\'', '’'])) {
        "ace" | "skull" => Some(1),
        "sixe" => Some(6),
        one => number(one),
    }
}
