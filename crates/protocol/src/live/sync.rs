//! Whom to ask for missing messages, and when. Gossip is quicker, but it may lose anything.

use std::time::Duration;

use liars_dice_rules::Seat;

use crate::{Seats, Step, Time, packet::Progress, round::Round, seats::MAX_SIGNERS};

/// How long an answer is waited for.
pub(super) const ANSWER_TIME: Duration = Duration::from_secs(2);

/// The first probe comes this soon after play last moved on, when no person is being waited for.
/// Each later one waits twice as long, up to `PATIENCE`.
const FIRST_PROBE: Duration = Duration::from_millis(250);

/// The count of probes wraps here. Every number of seats divides 2520, and the count moves on to the
/// next seat at every second probe, so the wrap skips nobody.
const PROBE_CYCLE: usize = 2 * 2520;

#[derive(Default)]
pub(super) struct SyncSchedule {
    pub connected: Seats,
    /// Seats to ask at the next chance, and from which round if not the current one.
    wanted: [Option<Option<u32>>; MAX_SIGNERS],
    /// Those of them that are wanted only for a probe.
    probed: Seats,
    /// When each unanswered request was sent.
    asked: [Option<Time>; MAX_SIGNERS],
    /// How far each seat said it had come.
    pub progress: [Option<Progress>; MAX_SIGNERS],
    /// The round, the step and who is awaited there.
    place: (u32, Option<Step>, Seats),
    quiet_since: Time,
    /// The number of probes since play last moved on, and the number since the start.
    probes: (u32, usize),
    /// When everyone was last asked at once.
    everyone_asked_at: Option<Time>,
    pub requests: u8,
}

impl SyncSchedule {
    pub fn connect(&mut self, seat: Seat) {
        self.connected = self.connected.with(seat);
        // A request on the old connection may never be answered.
        self.asked[seat] = None;
        self.want(seat);
    }

    pub fn disconnect(&mut self, seat: Seat) {
        self.connected = self.connected.without(seat);
        self.asked[seat] = None;
    }

    pub fn want(&mut self, seat: Seat) {
        self.wanted[seat].get_or_insert(None);
        self.probed = self.probed.without(seat);
    }

    /// Arranges to ask only in case, which a network with few messages to spare may leave out.
    pub fn probe(&mut self, seat: Seat) {
        if self.wanted[seat].is_none() {
            self.wanted[seat] = Some(None);
            self.probed = self.probed.with(seat);
        }
    }

    pub fn want_from(&mut self, seat: Seat, round: u32) {
        self.wanted[seat] = Some(Some(round));
        self.probed = self.probed.without(seat);
    }

    /// Arranges to ask every connected player afresh, even one with a request still open.
    pub fn want_all(&mut self) {
        self.connected.iter().for_each(|seat| self.connect(seat));
    }

    /// Notes that a request is over, and says whether there was one.
    pub fn answered(&mut self, seat: Seat) -> bool {
        self.asked[seat].take().is_some()
    }

    /// Puts off the next probe. Other people's messages do so only by moving play on, or a cheater
    /// could keep a peer from ever probing with a trickle of useless ones.
    pub fn note_progress(&mut self, now: Time) {
        self.quiet_since = now;
        self.probes.0 = 0;
    }

    /// Whether no request is open or about to be.
    fn is_idle(&self) -> bool {
        self.connected.iter().all(|seat| self.asked[seat].is_none() && self.wanted[seat].is_none())
    }

    /// Whether every connected player has been asked since `since`, and has answered or had the
    /// time to. If they have not been asked, they now will be.
    pub fn has_asked_everyone(&mut self, now: Time, since: Time) -> bool {
        match self.everyone_asked_at.filter(|&asked| asked >= since) {
            Some(asked) => self.is_idle() || now >= asked + ANSWER_TIME,
            None => {
                self.everyone_asked_at = Some(now);
                self.want_all();
                self.connected.is_empty()
            }
        }
    }

    fn next_probe(&self, round: &Round) -> Time {
        let thinking = matches!(round.line().step, Step::Turn(_)) && !round.has_orphans();
        let backoff = FIRST_PROBE * (1 << self.probes.0.min(8));
        self.quiet_since + if thinking { ANSWER_TIME } else { backoff.min(ANSWER_TIME) }
    }

    /// The requests to send now, and whether each is a mere probe. A probe goes in turn to a player
    /// who is awaited, and to anyone.
    pub fn due(&mut self, now: Time, round: &Round) -> Vec<(Seat, Option<u32>, bool)> {
        let place = (round.number(), Some(round.line().step), round.line().awaited);
        if std::mem::replace(&mut self.place, place) != place {
            self.note_progress(now);
        }
        if now >= self.next_probe(round) {
            let awaited: Seats =
                round.line().awaited.iter().filter(|&s| self.connected.contains(s)).collect();
            let (quiet, ever) = self.probes;
            let among = if quiet.is_multiple_of(2) && !awaited.is_empty() {
                awaited
            } else {
                self.connected
            };
            if let Some(seat) = among.iter().cycle().nth(ever / 2) {
                self.probe(seat);
            }
            self.quiet_since = now;
            self.probes = (quiet + 1, (ever + 1) % PROBE_CYCLE);
        }
        let mut due = Vec::new();
        for seat in self.connected.iter() {
            let free = self.asked[seat].is_none_or(|asked| now >= asked + ANSWER_TIME);
            if let Some(from) = self.wanted[seat].take_if(|_| free) {
                self.asked[seat] = Some(now);
                due.push((seat, from, self.probed.contains(seat)));
            }
        }
        due
    }

    pub fn deadline(&self, now: Time, round: &Round) -> Time {
        let blocked = self.connected.iter().filter(|&seat| self.wanted[seat].is_some());
        let waits = blocked.filter_map(|seat| self.asked[seat]).chain(self.everyone_asked_at);
        waits
            .map(|since| since + ANSWER_TIME)
            .filter(|&at| at > now)
            .fold(self.next_probe(round), Time::min)
    }
}
