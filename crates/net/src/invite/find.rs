//! Finding the one invite in a pasted text.
//!
//! Nothing here knows the greeting or the command line. A code is recognised by its check word,
//! and the addresses after it by their checksum, so any words may surround them.

use std::ops::Range;

use data_encoding::BASE32_NOPAD_NOCASE;

use super::{
    Invite, InviteError,
    code::{self, Code, WORDS},
    mistake,
    pack::{self, Directions},
    text::{self, Gap, Letters},
};

/// How the addresses start in every invite of this version.
const OPENING: &str = "ah7";
/// The most letters that are read as addresses.
const MAX_PACKED: usize = 8 * 1024;
/// A run of letters this long is not a word of a sentence.
const LONGER_THAN_A_WORD: usize = 24;

/// Seven words whose check word is right.
struct Sighting {
    code: Code,
    letters: Range<usize>,
    /// How many of the words follow a hyphen.
    hyphens: usize,
    /// `None` for a code that stands alone.
    directions: Option<Result<Directions, InviteError>>,
}

pub(super) fn invite(pasted: &str) -> Result<Invite, InviteError> {
    // What looks like an escape may be none, as in `--invite=face-...`, so both readings count.
    let unescaped = text::unescaped(pasted);
    let mut found = sightings(&Letters::of(&unescaped));
    if unescaped != pasted {
        found.extend(sightings(&Letters::of(pasted)));
    }
    let Some(code) = found.first().map(|first| first.code) else {
        return Err(mistake::explain(&unescaped));
    };
    if found.iter().any(|other| other.code != code) {
        return Err(InviteError::Several);
    }

    // One table can be named many times. A later copy has the fresher addresses, and a whole copy
    // makes up for one that a preview has cut short.
    let (mut invite, mut damage) = (Invite::of(code), None);
    for directions in found.into_iter().rev().filter_map(|sighting| sighting.directions) {
        match directions {
            Ok(Directions { addresses, is_on_internet }) => {
                invite = invite.with_addresses(addresses);
                invite.is_on_internet |= is_on_internet;
            }
            Err(error) => damage = Some(error),
        }
    }
    damage.filter(|_| invite.addresses.is_empty()).map_or(Ok(invite), Err)
}

fn sightings(letters: &Letters) -> Vec<Sighting> {
    let mut found: Vec<Sighting> = Vec::new();
    for start in (0..letters.all.len()).filter(|&at| letters.gap_before(at) != Gap::None) {
        read_words(letters, start, &mut Vec::new(), &mut found);
    }
    // "Please", "join" and "table" are code words too. One time in 2,048, such a neighbour and six
    // words of the code pass the check, and the hyphens or the addresses then tell which is meant.
    let strength = |it: &Sighting| (matches!(it.directions, Some(Ok(_))), it.hyphens);
    let is_outdone = |it: &Sighting| {
        found.iter().any(|other| {
            other.letters.start < it.letters.end
                && it.letters.start < other.letters.end
                && strength(other) > strength(it)
        })
    };
    let mut outdone = found.iter().map(is_outdone).collect::<Vec<_>>().into_iter();
    found.retain(|_| outdone.next() == Some(false));
    found
}

/// Tries every way to go on from `words`, which holds each word's start and its place on the list.
fn read_words(
    letters: &Letters,
    mut at: usize,
    words: &mut Vec<(usize, u16)>,
    found: &mut Vec<Sighting>,
) {
    if words.len() == WORDS {
        return found.extend(sighting(letters, words, at));
    }
    // Someone who takes a code down by ear may number its words.
    if !words.is_empty() && letters.all[at..].starts_with(|c: char| c.is_ascii_digit()) {
        at += usize::from(letters.gap_before(at) != Gap::None);
    }
    for (length, place) in code::words_starting(&letters.all[at..]) {
        words.push((at, place));
        read_words(letters, at + length, words, found);
        words.pop();
    }
}

fn sighting(letters: &Letters, words: &[(usize, u16)], end: usize) -> Option<Sighting> {
    let code = Code::checked(std::array::from_fn(|i| Some(words[i].1)))?;
    let directions = directions(letters, end);
    if directions.is_none() && letters.gap_before(end) == Gap::None {
        return None;
    }
    let hyphens = words[1..].iter().filter(|(at, _)| letters.gap_before(*at) == Gap::Hyphen);
    Some(Sighting { code, letters: words[0].0..end, hyphens: hyphens.count(), directions })
}

/// Reads what follows a code, unless that is only more of the sentence.
fn directions(letters: &Letters, at: usize) -> Option<Result<Directions, InviteError>> {
    let (rest, token) = (&letters.all[at..], letters.token(at));
    let is_attached = letters.gap_before(at) == Gap::Hyphen
        && (token.len() >= LONGER_THAN_A_WORD || OPENING.starts_with(rest));
    if !rest.starts_with(OPENING) && !is_attached {
        return None;
    }
    let is_base32 = |letter: &u8| matches!(letter, b'a'..=b'z' | b'2'..=b'7');
    let mut packed: Vec<_> = rest.bytes().take(MAX_PACKED).take_while(is_base32).collect();
    // The decoder wants whole groups of eight letters, and the end is not known yet.
    let length = packed.len() * 5 / 8;
    packed.resize(packed.len().next_multiple_of(8), b'a');
    let bytes = BASE32_NOPAD_NOCASE.decode(&packed).ok()?;
    Some(pack::unpack_start(&bytes[..length]))
}
