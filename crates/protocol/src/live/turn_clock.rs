//! How long this peer has waited at the step in hand, leaving out any pause.

use std::time::Duration;

use crate::{Seats, Step, Terms, Time, round::Round};

/// A game with a clock is stalled after this many turn times with no headway, or `MIN_STALL`.
const STALL_TURNS: u32 = 5;
const MIN_STALL: Duration = Duration::from_secs(30);

/// The longest that people's choice to wait can put off a stall.
const LONGEST_EXCUSE: Duration = Duration::from_secs(2 * 60 * 60);

/// The most time that is allowed for connections to come back after a sleep.
const WAKING_TIME: Duration = Duration::from_secs(10);

/// All that shows of how far a game has come: the round, the step, who is awaited, how many have
/// accused them, and the furthest ballot. A cheater's junk changes none of these.
type Headway = (u32, Step, Seats, usize, u16);

pub(super) struct TurnClock {
    turn: Option<Duration>,
    reveal: Duration,
    /// The round and step being timed.
    at: Option<(u32, Step)>,
    step_began: Time,
    /// Until when players may be watching the last reveal.
    reveal_ends: Time,
    stopped: Option<Time>,
    /// After a sleep or an outage, no step's time is up before this.
    awake_by: Time,
    headway: Option<Headway>,
    last_headway: Time,
    /// When someone last said that they had chosen to wait.
    last_excuse: Time,
}

impl TurnClock {
    pub fn new(terms: &Terms, now: Time) -> Self {
        let (turn, reveal) = (terms.clock(), terms.reveal_time());
        Self {
            turn,
            reveal,
            at: None,
            step_began: now,
            reveal_ends: now,
            stopped: None,
            awake_by: now,
            headway: None,
            last_headway: now,
            last_excuse: now,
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
            self.last_headway = now;
        }
    }

    /// Allows for the connections that a sleep of this length may have broken.
    pub fn wake(&mut self, now: Time, sleep: Duration) {
        self.awake_by = now + sleep.min(WAKING_TIME).min(self.turn.unwrap_or_default());
        self.last_headway = now;
    }

    /// Gives whoever is awaited a whole turn time from now.
    pub fn start_afresh(&mut self, now: Time) {
        self.awake_by = now + self.turn.unwrap_or_default();
    }

    /// Puts off the stall if this peer has just signed something or `round` has made headway, and
    /// says whether it did.
    pub fn note_headway(&mut self, now: Time, round: &Round, signed: bool) -> bool {
        let (step, awaited) = (round.line().step, round.line().awaited);
        let accusations =
            round.accusations().filter(|&(x, at, _)| at == step && awaited.contains(x));
        let accusers = accusations.map(|(_, _, by)| by.len()).sum();
        let ballot = round.poll().horizon(round.eligible());
        let headway = Some((round.number(), step, awaited, accusers, ballot));
        let moved = std::mem::replace(&mut self.headway, headway) != headway || signed;
        if moved {
            self.last_headway = now;
        }
        moved
    }

    /// Puts off the stall, because someone has chosen to wait.
    pub fn excuse_silence(&mut self, now: Time) {
        self.last_excuse = now.min(self.last_headway + LONGEST_EXCUSE);
    }

    /// When the step's time is up, if the clock is running.
    pub fn due(&self) -> Option<Time> {
        let turn = self.turn.filter(|_| self.stopped.is_none())?;
        Some(self.awake_by.max(self.step_began + turn))
    }

    /// When the game counts as stalled, if it makes no headway.
    pub fn stalls(&self) -> Option<Time> {
        self.turn
            .map(|turn| self.last_headway.max(self.last_excuse) + MIN_STALL.max(turn * STALL_TURNS))
    }
}
