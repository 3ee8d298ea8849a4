//! Telling a peer that is here now from a relay's recording of one.
//!
//! A run is believed only from the letter in which it signs a challenge of ours. That needs no clock,
//! and holds for a table that opens every week under one invite.

use std::{collections::VecDeque, time::Duration};

use super::letter::{Challenge, Letter, MAX_GREETINGS, Sender, Tag};
use crate::platform::Instant;

const MAX_STRANGERS: usize = 256;
/// A run is challenged again if it writes after this long, and then after twice as long each time.
const RETRY: Duration = Duration::from_secs(1);
/// Later challenges wait for a letter that is leaving anyway, so a recording costs only so many.
const URGENT_TRIES: u32 = 4;

struct Stranger {
    sender: Sender,
    challenge: Challenge,
    serial: u64,
    tries: u32,
    next_try: Instant,
}

#[derive(Default)]
pub(super) struct Strangers {
    all: VecDeque<Stranger>,
    /// For the next letters, the latest first.
    challenges: VecDeque<(Tag, Challenge)>,
    proofs: VecDeque<Challenge>,
}

fn enqueue<T: PartialEq>(queue: &mut VecDeque<T>, item: T) {
    queue.retain(|old| *old != item);
    queue.truncate(4 * MAX_GREETINGS - 1);
    queue.push_front(item);
}

fn first_few<T>(queue: &mut VecDeque<T>) -> Vec<T> {
    queue.drain(..queue.len().min(MAX_GREETINGS)).collect()
}

impl Strangers {
    /// Whether this is no later than a letter that was seen from the same run.
    pub(super) fn is_stale(&self, letter: &Letter) -> bool {
        let is_proof = |it: &Stranger| letter.proofs.contains(&it.challenge);
        let mut all = self.all.iter();
        all.any(|it| it.sender == letter.sender && letter.serial <= it.serial && !is_proof(it))
    }

    /// Whether a letter signs its run's challenge, which is then used up.
    pub(super) fn is_proved_by(&mut self, letter: &Letter) -> bool {
        let is_proved =
            |it: &Stranger| it.sender == letter.sender && letter.proofs.contains(&it.challenge);
        self.all.iter().position(is_proved).and_then(|at| self.all.remove(at)).is_some()
    }

    /// Challenges the run that wrote `letter`, and says whether that is worth a letter of ours.
    pub(super) fn challenge(&mut self, now: Instant, letter: &Letter) -> bool {
        let &Letter { sender, serial, .. } = letter;
        let at = self.all.iter().position(|it| it.sender == sender);
        let new =
            || Stranger { sender, challenge: rand::random(), serial, tries: 0, next_try: now };
        let mut stranger = at.and_then(|at| self.all.remove(at)).unwrap_or_else(new);
        let is_due = stranger.next_try <= now;
        if is_due {
            enqueue(&mut self.challenges, (sender.tag(), stranger.challenge));
            stranger.next_try = now + RETRY * (1 << stranger.tries.min(URGENT_TRIES));
            stranger.tries = stranger.tries.saturating_add(1);
        }
        let is_urgent = is_due && stranger.tries <= URGENT_TRIES;
        self.all.truncate(MAX_STRANGERS - 1);
        self.all.push_front(Stranger { serial, ..stranger });
        is_urgent
    }

    /// Signs any challenge that `letter` has for `me`, and says whether it had one.
    pub(super) fn answer(&mut self, letter: &Letter, me: Tag) -> bool {
        let mine = letter.challenges.iter().find(|(to, _)| *to == me);
        mine.inspect(|(_, challenge)| enqueue(&mut self.proofs, *challenge)).is_some()
    }

    /// The challenges and proofs for one letter.
    pub(super) fn take_greetings(&mut self) -> (Vec<(Tag, Challenge)>, Vec<Challenge>) {
        (first_few(&mut self.challenges), first_few(&mut self.proofs))
    }

    pub(super) fn owes_proofs(&self) -> bool {
        !self.proofs.is_empty()
    }
}
