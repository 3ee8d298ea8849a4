//! How long this peer has waited at the step in hand, leaving out any pause.

use std::time::Duration;

use crate::{Seats, Step, Terms, Time, round::Round};

/// A game with a clock is stalled after this many turn times with no headway, or `MIN_STALL`.
const STALL_TURNS: u32 = 5;
const MIN_STALL: Duration = Duration::from_secs(30);

/// At a table with no clock, a player who is gone for this long may be put out.
const GONE_TIME: Duration = Duration::from_secs(30);

/// The longest that people's choice to wait can put off a stall.
const LONGEST_EXCUSE: Duration = Duration::from_secs(2 * 60 * 60);

/// The most time that is allowed for connections to come back after a sleep.
const WAKING_TIME: Duration = Duration::from_secs(10);

/// Two clocks that differ by no more than this count as the same.
const CLOSE_ENOUGH: Duration = Duration::from_secs(1);

/// All that shows of how far a game has come: the round, the step, who is awaited, how many have
/// accused them, and the furthest ballot. A cheater's junk changes none of these.
type Headway = (u32, Step, Seats, usize, u16);

pub(super) struct TurnClock {
    turn: Duration,
    /// Whether the table has a clock. If not, time counts only against someone who is gone.
    pub is_timed: bool,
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
    /// Whether this peer may have missed the start of the step, so that the others know better.
    is_in_doubt: bool,
    /// How far another player's clock is ahead of this one at this step, once one has been heard.
    lag: Option<Duration>,
    /// A reading from another player that has yet to be compared: the step, and when it is due.
    reading: Option<((u32, Step), Time)>,
}

impl TurnClock {
    pub fn new(terms: &Terms, now: Time) -> Self {
        Self {
            turn: terms.clock().unwrap_or(GONE_TIME),
            is_timed: terms.clock().is_some(),
            reveal: terms.reveal_time(),
            at: None,
            step_began: now,
            reveal_ends: now,
            stopped: None,
            awake_by: now,
            headway: None,
            last_headway: now,
            last_excuse: now,
            is_in_doubt: false,
            lag: None,
            reading: None,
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
            self.is_in_doubt &= self.lag.take().is_none();
        }
        if let Some(own) = self.due_elsewhere()
            && let Some((_, theirs)) = self.reading.take().filter(|(step, _)| *step == at)
        {
            let lag = own.saturating_sub(theirs);
            // A reading takes time on its way, so a small difference is no news.
            if self.lag.is_none_or(|known| lag > known + CLOSE_ENOUGH) {
                self.lag = Some(lag);
            }
        }
    }

    /// Notes that this peer has come late, or been away.
    pub fn doubt(&mut self) {
        self.lag = None;
        self.is_in_doubt = true;
    }

    /// The round and the step, and the time that is shown as left for it.
    pub fn read(&self, now: Time) -> Option<((u32, Step), Duration)> {
        Some((self.at?, self.due_by_others().or(self.due_elsewhere())?.saturating_sub(now)))
    }

    /// Takes another player's reading. It changes what is shown, and never when anyone is accused.
    pub fn compare(&mut self, now: Time, (at, left): ((u32, Step), Duration)) {
        if self.is_in_doubt {
            self.reading = Some((at, now.saturating_add(left)));
        }
    }

    /// When the step's time is up by the other players' clocks, if they have been asked.
    pub fn due_by_others(&self) -> Option<Time> {
        Some(self.due_elsewhere()?.saturating_sub(self.lag?))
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
        self.awake_by = now + sleep.min(WAKING_TIME).min(self.turn);
        self.last_headway = now;
        self.doubt();
    }

    /// Gives whoever is awaited a whole turn time from now.
    pub fn start_afresh(&mut self, now: Time) {
        self.doubt();
        self.awake_by = now + self.turn;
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

    /// When the step's time is up, if there is a clock and it is running.
    pub fn due(&self) -> Option<Time> {
        self.due_elsewhere().map(|due| due.max(self.awake_by))
    }

    /// The same for a peer that had no sleep or outage to allow for.
    pub fn due_elsewhere(&self) -> Option<Time> {
        (self.is_timed && self.stopped.is_none()).then(|| self.step_began + self.turn)
    }

    /// When the time is up for a player who is gone, at a table with no clock.
    pub fn due_if_gone(&self, since: Time) -> Option<Time> {
        self.stopped.is_none().then(|| self.awake_by.max(self.step_began.max(since) + self.turn))
    }

    /// When the game counts as stalled, if it makes no headway.
    pub fn stalls(&self) -> Option<Time> {
        let wait = MIN_STALL.max(self.turn * STALL_TURNS);
        self.is_timed.then(|| self.last_headway.max(self.last_excuse) + wait)
    }
}
