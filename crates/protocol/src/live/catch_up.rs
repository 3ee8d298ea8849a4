//! Learning what the other players hold before signing anything.
//!
//! A journal may be empty or out of date with no sign of it. Only the other players can show a seat
//! what it has already signed, so a resumed seat asks them first.

use std::time::Duration;

use liars_dice_rules::Seat;

use super::sync::ANSWER_TIME;
use crate::{Seats, Terms, Time};

/// The longest wait for the remaining players when the journal holds nothing that the seat signed.
const LONGEST_WAIT: Duration = Duration::from_secs(8);

pub(super) struct CatchUp {
    /// The players who have answered a sync in full.
    answered: Seats,
    first_answer: Option<Time>,
    /// How long after the first answer the remaining players are waited for.
    wait: Duration,
}

impl CatchUp {
    pub fn new() -> Self {
        Self { answered: Seats::default(), first_answer: None, wait: ANSWER_TIME }
    }

    /// For a journal with no message of the seat's own. Such a journal has probably been lost, so
    /// the wait is as long as the other players' clocks can safely allow.
    pub fn for_blank_journal(terms: &Terms) -> Self {
        let wait = terms.clock().map_or(LONGEST_WAIT, |turn| turn / 4);
        Self { wait: wait.clamp(ANSWER_TIME, LONGEST_WAIT), ..Self::new() }
    }

    pub fn note_answer(&mut self, now: Time, seat: Seat) {
        self.answered = self.answered.with(seat);
        self.first_answer.get_or_insert(now);
    }

    /// When the players who have not answered stop being waited for.
    pub fn deadline(&self) -> Option<Time> {
        self.first_answer.map(|first| first + self.wait)
    }

    pub fn has_heard(&self, seat: Seat) -> bool {
        self.answered.contains(seat)
    }

    /// Whether someone has answered, and all of `expected` have answered or had the time to.
    pub fn is_done(&self, now: Time, mut expected: impl Iterator<Item = Seat>) -> bool {
        self.deadline().is_some_and(|end| now >= end || expected.all(|seat| self.has_heard(seat)))
    }
}
