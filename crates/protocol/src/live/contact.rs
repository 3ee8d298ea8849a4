//! Whom a peer could have heard, and when.
//!
//! A peer must never take its own absence for another player's silence. It has a *gap* when it
//! sleeps, is restarted, or hears no other person. Whoever it has not heard from since may have
//! waited for it and given up, so such a seat is *unheard*, and is not accused unasked.

use std::time::Duration;

use liars_dice_rules::Seat;

use super::{LiveGame, sync::ANSWER_TIME};
use crate::{Seats, Time, seats::MAX_SIGNERS};

/// When no other person has been heard for this long, all of them are asked for a sync.
const QUIET: Duration = Duration::from_secs(3);

/// When none has been heard for this long, the peer is cut off, whatever its connections say.
const SILENCE: Duration = Duration::from_secs(10);

/// A table that has waited this long past someone's time is held up, and others may give up on it.
const HELD_UP: Duration = Duration::from_secs(10);

/// What a peer knows of its own connection to the table.
pub(super) struct Contact {
    /// The seats that other people sign for. A player's own bots are no company.
    pub company: Seats,
    /// The company that may have left because this peer, or too many others, had gone first.
    pub unheard: Seats,
    pub is_cut_off: bool,
    /// When each seat's connection broke, if it has not mended.
    lost_at: [Option<Time>; MAX_SIGNERS],
    last_heard: Time,
    /// When another person last answered a sync.
    last_answer: Option<Time>,
    /// An answer that comes before this time may have lain in a buffer since before a gap.
    fresh_from: Time,
    next_check: Time,
}

impl Contact {
    pub fn new(now: Time, company: Seats) -> Self {
        Self {
            company,
            unheard: Seats::default(),
            is_cut_off: false,
            lost_at: [None; MAX_SIGNERS],
            last_heard: now,
            last_answer: None,
            fresh_from: now,
            next_check: now + QUIET,
        }
    }

    /// Notes a gap. It excuses everyone but those who went while this peer could still hear others.
    pub fn note_gap(&mut self) {
        let went_before =
            |seat: Seat| self.lost_at[seat].is_some_and(|at| at + ANSWER_TIME <= self.last_heard);
        let excused = self.company.iter().filter(|&seat| !went_before(seat));
        self.unheard = excused.fold(self.unheard, Seats::with);
    }

    pub fn wake(&mut self, now: Time) {
        self.note_gap();
        self.fresh_from = now + ANSWER_TIME;
        self.next_check = self.fresh_from;
    }

    /// Whether another person has answered since `due`. Nothing else shows that this peer can hear,
    /// because a connection can fail without a sign.
    pub fn was_answered_since(&self, due: Time) -> bool {
        !self.is_cut_off && self.last_answer.is_some_and(|at| at >= due)
    }
}

impl LiveGame {
    /// The company whose connection is up.
    fn reachable(&self) -> Seats {
        self.sync.connected.iter().filter(|&seat| self.contact.company.contains(seat)).collect()
    }

    /// The seats whose connection has broken, or carries nothing.
    pub(super) fn lost(&self) -> Seats {
        let broken = Seat::all(MAX_SIGNERS).filter(|&seat| self.contact.lost_at[seat].is_some());
        broken.chain(self.reachable().iter().filter(|_| self.contact.is_cut_off)).collect()
    }

    /// Since when another person's seat has had no connection.
    pub(super) fn gone_since(&self, seat: Seat) -> Option<Time> {
        let is_gone = self.contact.company.contains(seat) && !self.sync.connected.contains(seat);
        is_gone.then(|| self.contact.lost_at[seat].unwrap_or_default())
    }

    pub(super) fn note_connected(&mut self, now: Time, seat: Seat) {
        self.contact.lost_at[seat] = None;
        self.note_heard(now, seat);
    }

    /// Notes a broken connection. One who leaves a table that others had stopped is excused too.
    pub(super) fn note_lost(&mut self, now: Time, seat: Seat) {
        let genesis = self.ledger.genesis();
        let but_theirs = |seats: Seats| -> Seats {
            seats.iter().filter(|&other| genesis.person(other) != genesis.person(seat)).collect()
        };
        let (missing, late) = (but_theirs(self.missing(now)), but_theirs(self.overdue(now)));
        let is_held_up = !late.is_empty() && self.due().is_some_and(|at| at + HELD_UP <= now);
        let had_stopped = is_held_up || !self.ledger.current().can_decide_without(missing);
        if had_stopped && self.contact.company.contains(seat) {
            self.contact.unheard = self.contact.unheard.with(seat);
        }
        self.contact.lost_at[seat].get_or_insert(now);
    }

    /// Notes that something has come from `seat`. If that ends an outage, whoever is awaited gets a
    /// whole turn time again.
    pub(super) fn note_heard(&mut self, now: Time, seat: Seat) {
        if !self.contact.company.contains(seat) {
            return;
        }
        self.contact.last_heard = now;
        if self.reachable().iter().all(|seat| !self.contact.unheard.contains(seat)) {
            self.contact.next_check = now + QUIET;
        }
        if std::mem::take(&mut self.contact.is_cut_off) {
            self.clock.start_afresh(now);
            self.patience.forget_answers();
        }
    }

    /// Takes another person's word on who is unheard. It never names them or their bots, nor anyone
    /// whom they have heard since their own last gap, or saw leave of their own accord.
    pub(super) fn note_answer(&mut self, now: Time, seat: Seat, unheard: &[Seat]) {
        self.note_heard(now, seat);
        let contact = &mut self.contact;
        if contact.company.contains(seat) && now >= contact.fresh_from {
            contact.last_answer = Some(now);
            contact.unheard = contact.unheard.iter().filter(|it| unheard.contains(it)).collect();
        }
    }

    /// Notices an outage, and tests a connection that has gone quiet.
    pub fn follow_contact(&mut self, now: Time) {
        let (reachable, contact) = (self.reachable(), &mut self.contact);
        let is_silent = now >= contact.last_heard + SILENCE;
        if !contact.company.is_empty() && (reachable.is_empty() || is_silent) {
            contact.is_cut_off = true;
            contact.note_gap();
        }
        if is_silent && !reachable.is_empty() {
            contact.fresh_from = now + ANSWER_TIME;
        }
        if now >= contact.next_check && !self.ended {
            contact.next_check = now + ANSWER_TIME;
            for seat in reachable.iter() {
                match contact.unheard.contains(seat) {
                    true => self.sync.want(seat),
                    false => self.sync.probe(seat),
                }
            }
        }
    }

    pub(super) fn contact_timers(&self) -> [Option<Time>; 2] {
        let is_listening = !self.reachable().is_empty() && !self.ended;
        [self.contact.next_check, self.contact.last_heard + SILENCE]
            .map(|at| is_listening.then_some(at))
    }
}
