//! What a peer must remember across a crash, as bytes to append to a file.
//!
//! A journal is a run of frames. Each is flushed to the disk before the next is written and before
//! anything that rests on it is sent, so only the last can be torn, and losing that one is safe.

use liars_dice_language::t;
use serde::{Deserialize, Serialize};

use crate::{Founding, Genesis, PauseAccount, Signed, dice::Secrets, wire};

/// Opens every frame. The last byte is the format's version.
const MAGIC: [u8; 4] = *b"LDJ1";
const HEADER: usize = MAGIC.len() + 4 + CHECKSUM;
const CHECKSUM: usize = 8;

/// One thing to remember.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Entry {
    /// This peer signed a genesis. It opens a journal, and supersedes any unfounded one.
    Proposal(Genesis),
    /// Everyone signed it.
    Founding(Founding),
    /// This peer's secrets for a round.
    Secrets(u32, Secrets),
    /// A message of the game, from anyone.
    Message(Signed),
    /// This journal lacks something that its seat has signed, so the seat may only leave. A peer
    /// writes it on meeting such a message. Append it to the sound part of a damaged journal.
    Superseded,
    /// A seat's pauses, as far as this peer has counted them. It replaces any earlier account.
    Pause(PauseAccount),
}

/// A journal that a crash cannot explain.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Unreadable {
    /// A frame other than the last is bad. The bytes before this place are whole frames.
    #[error("{}", t!("the journal is damaged at byte {byte}", byte = .0))]
    Damaged(usize),
    /// A sound frame has another version.
    #[error("{}", t!("the journal was written by a newer liars-dice"))]
    Newer,
}

/// What a journal held.
#[derive(Debug, Default)]
pub struct Recovered {
    /// The entries of every whole frame.
    pub entries: Vec<Entry>,
    /// Where the whole frames end. Cut the file to this length before appending.
    pub length: usize,
}

/// One frame: the magic, the payload's length, its checksum, and the payload. The payload is
/// each entry's encoding behind its length. Lengths are four bytes, little-endian.
pub fn frame(entries: &[Entry]) -> Vec<u8> {
    let mut payload = Vec::new();
    for entry in entries {
        let bytes = wire::encode(entry);
        payload.extend((bytes.len() as u32).to_le_bytes());
        payload.extend(bytes);
    }
    let length = (payload.len() as u32).to_le_bytes();
    [&MAGIC[..], &length, &wire::sha256(&payload).0[..CHECKSUM], &payload].concat()
}

/// Reads a journal, dropping a torn last frame.
pub fn recover(bytes: &[u8]) -> Result<Recovered, Unreadable> {
    let mut found = Recovered::default();
    while let Some(mut payload) = payload_of(&bytes[found.length..]) {
        if !bytes[found.length..].starts_with(&MAGIC) {
            return Err(Unreadable::Newer);
        }
        let damaged = Unreadable::Damaged(found.length);
        found.length += HEADER + payload.len();
        while !payload.is_empty() {
            let (length, rest) = split_length(payload).ok_or(damaged)?;
            let (entry, rest) = rest.split_at_checked(length).ok_or(damaged)?;
            found.entries.push(wire::decode(entry).map_err(|_| damaged)?);
            payload = rest;
        }
    }
    let rest = &bytes[found.length..];
    if !is_cut_short(rest) && (1..rest.len()).any(|start| payload_of(&rest[start..]).is_some()) {
        return Err(Unreadable::Damaged(found.length));
    }
    Ok(found)
}

/// Whether `bytes` are the first part of one frame, and nothing else. Its entries must not be
/// searched for a later frame, since a cheater can put the bytes of one in a message.
fn is_cut_short(bytes: &[u8]) -> bool {
    let header = bytes.strip_prefix(&MAGIC).and_then(split_length);
    let Some(((length, _), mut payload)) = header.zip(bytes.get(HEADER..)) else { return false };
    if length <= payload.len() {
        return false;
    }
    // If it is the frame's length that is damaged, the next frame's magic reads as a huge entry.
    while let Some((length, rest)) = split_length(payload) {
        if length > wire::MAX_BYTES {
            return false;
        }
        payload = rest.get(length..).unwrap_or_default();
    }
    true
}

/// The payload of the frame, of this version or a later one, at the start of `bytes`.
fn payload_of(bytes: &[u8]) -> Option<&[u8]> {
    let (version, rest) = bytes.strip_prefix(&MAGIC[..3])?.split_first()?;
    let (length, rest) = split_length(rest).filter(|_| (MAGIC[3]..=b'9').contains(version))?;
    let (checksum, rest) = rest.split_at_checked(CHECKSUM)?;
    rest.get(..length).filter(|payload| wire::sha256(payload).0.starts_with(checksum))
}

fn split_length(bytes: &[u8]) -> Option<(usize, &[u8])> {
    let (length, rest) = bytes.split_first_chunk()?;
    Some((u32::from_le_bytes(*length) as usize, rest))
}
