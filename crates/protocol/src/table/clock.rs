//! One peer's patience: how long it has waited at this step, leaving out any pause.

use std::time::Duration;

use crate::{Step, Terms, Time, round::Round};

/// A game with a clock is stalled after this many turn times without a message, or `MIN_STALL`.
const STALL_TURNS: u32 = 5;
const MIN_STALL: Duration = Duration::from_secs(30);

pub(super) struct Clock {
    turn: Option<Duration>,
    reveal: Duration,
    /// The round and step being timed.
    at: Option<(u32, Step)>,
    step_began: Time,
    /// Until when players may be watching the last reveal.
    reveal_ends: Time,
    stopped: Option<Time>,
    last_message: Time,
}

impl Clock {
    pub fn new(terms: &Terms, now: Time) -> Self {
        let (turn, reveal) = (terms.clock(), terms.reveal_time());
        Self {
            turn,
            reveal,
            at: None,
            step_began: now,
            reveal_ends: now,
            stopped: None,
            last_message: now,
        }
    }

    /// Restarts the wait if play has moved to another step. Nothing else restarts it: a player who
    /// comes and goes buys no time.
    pub fn follow(&mut self, now: Time, round: &Round, after_showdown: bool) {
        let (now, at) = (self.stopped.unwrap_or(now), (round.number(), round.line().step));
        let before = self.at.replace(at);
        if before.is_some_and(|(number, _)| number != at.0) && after_showdown {
            self.reveal_ends = now + self.reveal;
        }
        if before != Some(at) {
            self.step_began =
                if matches!(at.1, Step::Turn(_)) { now.max(self.reveal_ends) } else { now };
        }
    }

    pub fn set_stopped(&mut self, now: Time, stopped: bool) {
        if stopped {
            self.stopped.get_or_insert(now);
        } else if let Some(since) = self.stopped.take() {
            self.step_began += now - since;
            self.reveal_ends += now - since;
            self.last_message = now;
        }
    }

    pub fn note_message(&mut self, now: Time) {
        self.last_message = now;
    }

    /// When the step's time is up, if the clock is running.
    pub fn due(&self) -> Option<Time> {
        self.turn.filter(|_| self.stopped.is_none()).map(|turn| self.step_began + turn)
    }

    /// When the game counts as stalled, if no message comes.
    pub fn stalls(&self) -> Option<Time> {
        self.turn.map(|turn| self.last_message + MIN_STALL.max(turn * STALL_TURNS))
    }
}
