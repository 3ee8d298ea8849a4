//! Moves as text: the one notation, and the ways people type it.

use std::{fmt, str::FromStr};

use liars_dice_language::{fold, msg, t, text, typed_place};

use crate::{Bid, Hand, Move, RuleSet, Rules, words};

/// The first way to type each is also how it is said.
const NUMBERS: &str = msg!(
    "typed"
        | "one, two, three, four, five, six, seven, eight, nine, ten, eleven, twelve, thirteen, fourteen, \
        fifteen, sixteen, seventeen, eighteen, nineteen, twenty"
);
const FACES: &str = msg!("typed" | "ace/aces/skull/skulls/ones, twos, threes, fours, fives, sixes");
const CHALLENGES: &str = msg!("typed" | "liar/dudo/call/challenge, exact/calza");

/// Text that is not a move.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "{}", t!("that is not a move: type a bid such as 3x5 or \"three fives\", a hand such as two-pair, or \
     liar"))]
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
        words::spoken(Rules::new(RuleSet::Classic), Move::Bid(self))
    }
}

/// Reads a move in English or in the player's language, with or without its accents.
impl FromStr for Move {
    type Err = UnknownMove;

    fn from_str(typed: &str) -> Result<Self, UnknownMove> {
        if typed.trim().starts_with('-') {
            return Err(UnknownMove);
        }
        let text = fold(typed);
        let is_named =
            |&hand: &Hand| text == fold(hand.name()) || text == fold(&words::hand(Some(hand)));
        if let Some(hand) = Hand::ALL.into_iter().find(is_named) {
            return Ok(Self::Call(hand));
        } else if let Some(challenge) = typed_place(CHALLENGES, &text) {
            return Ok([Self::Liar, Self::Exact][challenge.min(1)]);
        } else if text == "two pairs" {
            return Ok(Self::Call(Hand::TwoPair));
        }
        // A number may be two words, or hold an x.
        let mut partings =
            [" x ", " × ", " ", "x", "×"].into_iter().flat_map(|mark| text.match_indices(mark));
        let bid = partings.find_map(|(at, mark)| {
            Some(Self::bid(number(&text[..at])?, face_of(&text[at + mark.len()..])?))
        });
        bid.ok_or(UnknownMove)
    }
}

/// A quantity as it is said aloud.
pub(crate) fn spelled(quantity: u8) -> String {
    let ways = text(NUMBERS).split(',').nth(usize::from(quantity).wrapping_sub(1));
    ways.and_then(|ways| ways.trim().split('/').next()).map_or(quantity.to_string(), str::to_owned)
}

fn number(word: &str) -> Option<u8> {
    word.parse().ok().or_else(|| Some(typed_place(NUMBERS, word)? as u8 + 1))
}

fn face_of(word: &str) -> Option<u8> {
    let one = word.strip_suffix('s').map_or(word, |one| one.trim_end_matches(['\'', '’']));
    let face = |word| Some(typed_place(FACES, word)? as u8 + 1);
    number(one).or_else(|| face(word)).or_else(|| face(one)).or_else(|| number(word))
}
