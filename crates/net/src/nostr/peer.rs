//! A run that has proved itself: which of its letters have come, and its messages in pieces.

use std::time::Duration;

use super::{
    letter::{Keys, PIECE, PairKey, Piece, Sender, Tag},
    requests::Requests,
};
use crate::{MAX_ANSWER, MAX_GOSSIP, alarm::Alarm, platform::Instant};

/// A letter that was overtaken, or refused once, has this long to come.
const OVERTAKEN: Duration = Duration::from_secs(3);
/// The most messages that one peer may have under way in pieces.
const MAX_UNFINISHED: usize = 4;

/// Lets each serial through once.
struct Window {
    newest: u64,
    /// Bit `n` says that serial `newest - n` has come. Anything older counts as having come.
    seen: u128,
    /// The same bits, for letters that have been given up.
    given_up: u128,
}

impl Window {
    fn bit(&self, serial: u64) -> Option<u128> {
        1u128.checked_shl(self.newest.checked_sub(serial)?.try_into().ok()?)
    }

    fn is_fresh(&self, serial: u64) -> bool {
        serial > self.newest || self.bit(serial).is_some_and(|bit| self.seen & bit == 0)
    }

    fn note(&mut self, serial: u64) {
        let step = serial.saturating_sub(self.newest).try_into().unwrap_or(u32::MAX);
        self.newest = self.newest.max(serial);
        self.seen = self.seen.unbounded_shl(step) | self.bit(serial).unwrap_or(0);
        self.given_up = self.given_up.unbounded_shl(step);
    }

    fn has_gap(&self) -> bool {
        self.seen | self.given_up != u128::MAX
    }
}

pub(super) struct Peer {
    pub sender: Sender,
    pub tag: Tag,
    pub towards: PairKey,
    from: PairKey,
    window: Window,
    gap_since: Option<Instant>,
    /// Messages in pieces, the one that last grew at the end.
    unfinished: Vec<Vec<Piece>>,
    pub requests: Requests,
    pub heard_at: Instant,
    /// Since when it has owed us a letter.
    pub awaited_since: Option<Instant>,
    /// Whether it was last reported as met.
    pub is_present: bool,
    pub has_left: bool,
    /// When it was last probed, if that was since it was last met.
    pub probed_at: Option<Instant>,
    pub is_tab: bool,
    /// Its signals are dropped until then.
    pub next_signal: Instant,
}

impl Peer {
    /// Nothing before the letter with this `serial` will be believed.
    pub(super) fn new(now: Instant, keys: &Keys, sender: Sender, serial: u64) -> Option<Self> {
        let (towards, from) = keys.pair(&sender)?;
        Some(Self {
            sender,
            tag: sender.tag(),
            towards,
            from,
            window: Window { newest: serial, seen: u128::MAX, given_up: 0 },
            gap_since: None,
            unfinished: Vec::new(),
            requests: Requests::default(),
            heard_at: now,
            awaited_since: None,
            is_present: false,
            has_left: false,
            probed_at: None,
            is_tab: false,
            next_signal: now,
        })
    }

    pub(super) fn is_fresh(&self, serial: u64) -> bool {
        self.window.is_fresh(serial)
    }

    pub(super) fn note_letter(&mut self, now: Instant, serial: u64) {
        self.window.note(serial);
        self.gap_since = self.gap_since.or(Some(now)).filter(|_| self.window.has_gap());
        self.heard_at = now;
        self.awaited_since = None;
    }

    /// Says, once for each gap, that letters have been lost.
    pub(super) fn has_missed_letters(&mut self, alarm: &mut Alarm) -> bool {
        let has_missed = self.gap_since.take_if(|since| alarm.is_due(*since + OVERTAKEN)).is_some();
        if has_missed {
            self.window.given_up = u128::MAX;
        }
        has_missed
    }

    /// Returns the message that this piece completes, decrypted if it is for us alone.
    pub(super) fn assemble(&mut self, piece: Piece) -> Option<Vec<u8>> {
        let (to, message, count) = (piece.to, piece.message, usize::from(piece.count));
        let longest = if to.is_some() { MAX_ANSWER + 64 } else { MAX_GOSSIP };
        if piece.index >= piece.count || count > longest.div_ceil(PIECE) {
            return None;
        }
        let is_same = |it: &Piece| (it.to, it.message, it.count) == (to, message, piece.count);
        let at = self.unfinished.iter().position(|pieces| pieces.iter().any(is_same));
        let mut pieces = at.map(|at| self.unfinished.remove(at)).unwrap_or_default();
        if let Err(place) = pieces.binary_search_by_key(&piece.index, |it| it.index) {
            pieces.insert(place, piece);
        }
        if pieces.len() < count {
            self.unfinished.push(pieces);
            self.unfinished.drain(..self.unfinished.len().saturating_sub(MAX_UNFINISHED));
            return None;
        }
        let bytes: Vec<u8> = pieces.into_iter().flat_map(|piece| piece.bytes).collect();
        match to {
            _ if bytes.len() > longest => None,
            Some(_) => self.from.decrypt(message, bytes),
            None => Some(bytes),
        }
    }
}
