//! What waits to go into a letter, in which order, and how often a letter may leave.

use std::{collections::VecDeque, time::Duration};

use super::{
    letter::{Item, PIECE, Piece, ROOM, Tag},
    peer::Peer,
    requests::Private,
};
use crate::{MAX_ANSWER, alarm::Alarm, platform::Instant, wire::codec};

/// What is said within this time shares a letter.
const GATHERING: Duration = Duration::from_millis(10);
/// Gossip after this long with no letter in or out is no reply but a move, and leaves at once.
const LULL: Duration = Duration::from_millis(100);
/// After a burst, letters leave this far apart, so that no minute has as many as 60.
const GAP: Duration = Duration::from_millis(1800);
const BURST: u32 = 24;
/// Long answers may use only this much of the burst, so that they never hold up a move.
const BURST_FOR_LONG: u32 = 19;
/// The most pieces of gossip that wait. Older ones are dropped, and a sync makes up for them.
const MAX_GOSSIP_PIECES: usize = 64;
/// The most bytes that wait for one peer, and for all together.
const MAX_FOR_ONE: usize = MAX_ANSWER + 16 * 1024;
const MAX_FOR_ALL: usize = 8 * MAX_FOR_ONE;

pub(super) struct Outbox {
    messages: u64,
    notices: Vec<Item>,
    gossip: VecDeque<Piece>,
    /// Requests and answers of one piece.
    short: VecDeque<Piece>,
    /// The longer ones, which take turns.
    long: VecDeque<VecDeque<Piece>>,
    /// When a letter is wanted, for the sake of anything but the rest of a long message.
    wanted_at: Option<Instant>,
    last_letter: Instant,
    /// When the letters so far would all have left, at one for each `GAP`.
    paid_by: Instant,
}

fn cut(to: Option<Tag>, message: u64, bytes: &[u8]) -> VecDeque<Piece> {
    let count = bytes.len().div_ceil(PIECE).max(1);
    let piece = |index: usize| Piece {
        to,
        message,
        index: index as u8,
        count: count as u8,
        bytes: bytes[index * PIECE..bytes.len().min((index + 1) * PIECE)].to_vec(),
    };
    (0..count).map(piece).collect()
}

/// The items of one letter.
pub(super) struct Filling {
    pub items: Vec<Item>,
    room: usize,
}

impl Filling {
    fn take_from(&mut self, queue: &mut VecDeque<Piece>) {
        // An item has one more byte, for its kind.
        let size = |piece: &Piece| 1 + codec::encode(piece).len();
        while let Some(piece) = queue.pop_front_if(|piece| size(piece) <= self.room) {
            self.room -= size(&piece);
            self.items.push(Item::Piece(piece));
        }
    }
}

impl Outbox {
    pub(super) fn new(now: Instant) -> Self {
        Self {
            messages: 0,
            notices: Vec::new(),
            gossip: VecDeque::new(),
            short: VecDeque::new(),
            long: VecDeque::new(),
            wanted_at: None,
            last_letter: now,
            paid_by: now,
        }
    }

    /// A number that no other message of this run has.
    pub(super) fn number(&mut self) -> u64 {
        self.messages += 1;
        self.messages
    }

    /// Asks for a letter, even one with no items.
    pub(super) fn want(&mut self, now: Instant) {
        self.wanted_at.get_or_insert(now + GATHERING);
    }

    pub(super) fn note_letter(&mut self, now: Instant) {
        self.last_letter = now;
    }

    pub(super) fn notify(&mut self, now: Instant, notice: Item) {
        let are_cards = |old: &Item| matches!((old, &notice), (Item::Card(_), Item::Card(_)));
        self.notices.retain(|old| *old != notice && !are_cards(old));
        self.notices.push(notice);
        self.want(now);
    }

    pub(super) fn publish(&mut self, now: Instant, bytes: &[u8]) {
        let number = self.number();
        self.gossip.extend(cut(None, number, bytes));
        self.gossip.drain(..self.gossip.len().saturating_sub(MAX_GOSSIP_PIECES));
        if now >= self.last_letter + LULL {
            self.wanted_at = Some(now);
        }
        self.want(now);
    }

    /// Drops the message if too much waits already.
    pub(super) fn send(&mut self, now: Instant, peer: &Peer, number: u64, message: &Private) {
        let (to, encrypted) = (peer.tag, &peer.towards.encrypt(number, codec::encode(message)));
        let waiting = self.long.iter().flatten().chain(&self.short);
        let weight = |piece: &Piece| piece.bytes.len().max(256);
        let for_one: usize = waiting.clone().filter(|it| it.to == Some(to)).map(weight).sum();
        let for_all: usize = waiting.map(weight).sum();
        if for_one + encrypted.len() > MAX_FOR_ONE || for_all + encrypted.len() > MAX_FOR_ALL {
            return;
        }
        let pieces = cut(Some(to), number, encrypted);
        if pieces.len() == 1 {
            self.short.extend(pieces);
        } else {
            self.long.push_back(pieces);
        }
        self.want(now);
    }

    pub(super) fn forget(&mut self, peer: Tag) {
        self.short.retain(|piece| piece.to != Some(peer));
        self.long.retain(|pieces| pieces.iter().all(|piece| piece.to != Some(peer)));
    }

    /// Whether nothing but long messages waits.
    pub(super) fn is_idle(&self) -> bool {
        self.wanted_at.is_none()
    }

    /// Makes ready to leave: long messages are dropped, and the rest need not wait its turn.
    pub(super) fn close(&mut self, now: Instant) {
        self.long.clear();
        self.paid_by = now;
    }

    pub(super) fn is_due(&self, alarm: &mut Alarm) -> bool {
        let now = alarm.now;
        let allowed = |burst: u32| {
            now + self.paid_by.saturating_duration_since(now).saturating_sub(GAP * burst)
        };
        let urgent = self.wanted_at.map(|at| allowed(BURST).max(at));
        let long = (!self.long.is_empty()).then(|| allowed(BURST_FOR_LONG));
        urgent.or(long).is_some_and(|due| alarm.is_due(due))
    }

    pub(super) fn fill(&mut self, now: Instant) -> Filling {
        self.paid_by = self.paid_by.max(now) + GAP;
        self.note_letter(now);
        let mut filling = Filling { items: Vec::new(), room: ROOM };
        for notice in std::mem::take(&mut self.notices) {
            match filling.room.checked_sub(codec::encode(&notice).len()) {
                Some(room) => {
                    filling.room = room;
                    filling.items.push(notice);
                }
                None => self.notices.push(notice),
            }
        }
        filling.take_from(&mut self.gossip);
        filling.take_from(&mut self.short);
        if let Some(mut pieces) = self.long.pop_front() {
            filling.take_from(&mut pieces);
            self.long.extend(Some(pieces).filter(|rest| !rest.is_empty()));
        }
        if self.notices.is_empty() && self.gossip.is_empty() && self.short.is_empty() {
            self.wanted_at = None;
        }
        filling
    }

    /// Adds gossip to a letter if there is room for it, and says whether there was.
    pub(super) fn slip_in(&mut self, filling: &mut Filling, bytes: &[u8]) -> bool {
        let mut pieces = cut(None, self.number(), bytes);
        if pieces.len() == 1 {
            filling.take_from(&mut pieces);
        }
        pieces.is_empty()
    }
}
