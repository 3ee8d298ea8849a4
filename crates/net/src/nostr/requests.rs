//! Requests and their answers, between this peer and one other.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::{
    alarm::Alarm,
    platform::{Instant, Signal},
};

/// A request fails when nothing has come for us from its peer for this long.
const TIME_TO_ANSWER: Duration = Duration::from_secs(15);
const MAX_OPEN: usize = 8;

/// A message for one peer. A request is known by the number of its message.
#[derive(Serialize, Deserialize)]
pub(super) enum Private {
    Request { stands: bool, bytes: Vec<u8> },
    Answer { request: u64, bytes: Vec<u8> },
    Signal(Signal),
}

struct OpenRequest {
    number: u64,
    bytes: Vec<u8>,
    /// How often the owner has asked it. Each time must end in an event.
    askers: usize,
    since: Instant,
}

/// Our standing request, and its latest answer with the number of the message that brought it.
struct OurPoll {
    number: u64,
    bytes: Vec<u8>,
    answer: Option<(u64, Vec<u8>)>,
}

/// The peer's standing request, and the hash of the answer that it was last sent.
struct TheirPoll {
    number: u64,
    bytes: Vec<u8>,
    answer: Option<[u8; 32]>,
}

#[derive(Default)]
pub(super) struct Requests {
    open: Vec<OpenRequest>,
    our_poll: Option<OurPoll>,
    their_poll: Option<TheirPoll>,
}

impl Requests {
    /// The answer to this request, if it is the one that stands.
    pub(super) fn known_answer(&self, bytes: &[u8]) -> Option<Vec<u8>> {
        let poll = self.our_poll.as_ref().filter(|poll| poll.bytes == bytes)?;
        poll.answer.as_ref().map(|(_, answer)| answer.clone())
    }

    /// Lets a request share the answer to one like it that is open, if there is one.
    pub(super) fn join(&mut self, bytes: &[u8]) -> bool {
        let open = self.open.iter_mut().find(|open| open.bytes == bytes);
        open.map(|open| open.askers += 1).is_some()
    }

    pub(super) fn is_full(&self) -> bool {
        self.open.len() >= MAX_OPEN
    }

    pub(super) fn open(&mut self, now: Instant, number: u64, bytes: &[u8], stands: bool) {
        self.open.push(OpenRequest { number, bytes: bytes.to_vec(), askers: 1, since: now });
        if stands {
            self.our_poll = Some(OurPoll { number, bytes: bytes.to_vec(), answer: None });
        }
    }

    /// A piece of a long answer has come, and the rest is worth waiting for.
    pub(super) fn note_headway(&mut self, now: Instant) {
        self.open.iter_mut().for_each(|open| open.since = now);
    }

    /// Takes an answer that came in this `message`, and returns how many were waiting for it.
    pub(super) fn on_answer(&mut self, request: u64, message: u64, bytes: &[u8]) -> usize {
        if let Some(poll) = self.our_poll.as_mut().filter(|poll| poll.number == request)
            && poll.answer.as_ref().is_none_or(|(last, _)| *last < message)
        {
            poll.answer = Some((message, bytes.to_vec()));
        }
        self.open.extract_if(.., |open| open.number == request).map(|open| open.askers).sum()
    }

    /// Ends the requests whose time is up, and returns how many were waiting for them.
    pub(super) fn expire(&mut self, alarm: &mut Alarm) -> usize {
        let late = self.open.extract_if(.., |open| alarm.is_due(open.since + TIME_TO_ANSWER));
        late.map(|open| open.askers).sum()
    }

    /// Ends all our requests, the standing one too, and returns how many were waiting for them.
    pub(super) fn abandon(&mut self) -> usize {
        self.our_poll = None;
        self.open.drain(..).map(|open| open.askers).sum()
    }

    /// A letter may have been lost, and with it a new answer or the standing request itself.
    pub(super) fn doubt_our_poll(&mut self) {
        self.our_poll = None;
    }

    pub(super) fn on_poll(&mut self, number: u64, bytes: &[u8]) {
        if self.their_poll.as_ref().is_none_or(|poll| poll.number < number) {
            self.their_poll = Some(TheirPoll { number, bytes: bytes.to_vec(), answer: None });
        }
    }

    pub(super) fn is_polled(&self) -> bool {
        self.their_poll.is_some()
    }

    pub(super) fn their_poll(&self) -> Option<(u64, Vec<u8>)> {
        self.their_poll.as_ref().map(|poll| (poll.number, poll.bytes.clone()))
    }

    pub(super) fn drop_their_poll(&mut self) {
        self.their_poll = None;
    }

    /// Whether the peer has yet to be sent this answer to one of its requests.
    pub(super) fn is_new_answer(&mut self, request: u64, bytes: &[u8]) -> bool {
        let poll = self.their_poll.as_mut().filter(|poll| poll.number == request);
        poll.is_none_or(|poll| {
            let hash = Sha256::digest(bytes).into();
            poll.answer.replace(hash) != Some(hash)
        })
    }
}
