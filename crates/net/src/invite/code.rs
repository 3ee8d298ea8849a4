//! The short code: six random words (66 bits) and a seventh that checks them, from the English
//! list of BIP 39.

use std::ops::RangeInclusive;

use bip39::Language;
use rand::{TryRng, rngs::SysRng};
use sha2::{Digest, Sha256};

use super::InviteError;

pub(super) const WORDS: usize = 7;
const LIST_LENGTH: u16 = 2048;
const WORD_LENGTHS: RangeInclusive<usize> = 3..=8;

/// The places on the list of the random words.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Code(pub(super) [u16; WORDS - 1]);

impl Code {
    pub(super) fn generate() -> Self {
        let draw = |_| SysRng.try_next_u32().expect("the system has randomness") as u16;
        Self(std::array::from_fn(draw).map(|place| place % LIST_LENGTH))
    }

    pub(super) fn derived_from(secret: &[u8; 32]) -> Self {
        let place = |at: usize| u16::from_be_bytes([secret[2 * at], secret[2 * at + 1]]);
        Self(std::array::from_fn(|at| place(at) % LIST_LENGTH))
    }

    pub(super) fn bytes(&self) -> Vec<u8> {
        self.0.iter().flat_map(|place| place.to_be_bytes()).collect()
    }

    fn check(&self) -> u16 {
        let hash = Sha256::new_with_prefix("liars-dice/1/code").chain_update(self.bytes());
        let hash = hash.finalize();
        u16::from_be_bytes([hash[0], hash[1]]) % LIST_LENGTH
    }

    pub(super) fn words(&self) -> Vec<&'static str> {
        let places = self.0.into_iter().chain([self.check()]);
        places.map(word).collect()
    }

    pub(super) fn from_words(typed: &[&str]) -> Result<Self, InviteError> {
        if typed.len() < WORDS {
            return Err(InviteError::TooFewWords(typed.len()));
        }
        let places: [_; WORDS] = std::array::from_fn(|i| place(typed[i]));
        // What is left of the last word may be a word too, as "act" is of "action".
        let completes = |place: u16| {
            let mut whole = places;
            whole[WORDS - 1] = Some(place);
            word(place).starts_with(typed[WORDS - 1]) && Self::checked(whole).is_some()
        };
        match places.iter().position(Option::is_none) {
            _ if Self::checked(places).is_none() && (0..LIST_LENGTH).any(completes) => {
                Err(InviteError::CutShort)
            }
            None => Self::checked(places).ok_or(InviteError::WrongWord),
            Some(at) => {
                let typed: String = typed[at].chars().take(24).collect();
                // Of equally near words, the check word tells which was meant.
                let distance = |&place: &u16| {
                    let mut guess = places;
                    guess[at] = Some(place);
                    let edits = strsim::osa_distance(&typed, word(place));
                    (edits, Self::checked(guess).is_none())
                };
                let nearest = (0..LIST_LENGTH).min_by_key(distance).unwrap_or_default();
                Err(InviteError::UnknownWord {
                    position: at + 1,
                    word: typed,
                    nearest: word(nearest),
                })
            }
        }
    }

    pub(super) fn checked([a, b, c, d, e, f, check]: [Option<u16>; WORDS]) -> Option<Self> {
        let code = Self([a?, b?, c?, d?, e?, f?]);
        (code.check() == check?).then_some(code)
    }
}

pub(super) fn place(word: &str) -> Option<u16> {
    Language::English.word_list().binary_search(&word).ok().map(|place| place as u16)
}

/// The length and the place of each word that `letters` starts with, such as "act" and "action".
pub(super) fn words_starting(letters: &str) -> impl Iterator<Item = (usize, u16)> {
    WORD_LENGTHS.filter_map(|length| Some((length, place(letters.get(..length)?)?)))
}

fn word(place: u16) -> &'static str {
    Language::English.word_list()[usize::from(place)]
}
