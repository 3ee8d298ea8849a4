//! Tells the player how the game stands for them: waiting, stalled, halted or ended.

use super::{LEAVE_TIME, LiveGame, own_seat::OwnSeat};
use crate::{Conduct, Event, Finish, Halt, Out, Output, Score, Status, Time, Wait};

impl LiveGame {
    /// Why this peer cannot play on, if it cannot.
    fn reason_to_halt(&self) -> Option<Halt> {
        let lacks_secrets = |own: &OwnSeat| own.lacks_secrets(&self.ledger);
        match self.ledger.status() {
            _ if self.superseded => Some(Halt::Superseded),
            _ if self.own.as_ref().is_some_and(lacks_secrets) => Some(Halt::SecretsMissing),
            Status::Forked(fork) => Some(Halt::Fork(fork.round)),
            _ => None,
        }
    }

    pub(super) fn check_halt(&mut self, out: &mut Output) {
        if self.halt.is_some() || self.ended {
            return;
        }
        self.halt = self.reason_to_halt();
        if let Some(halt) = self.halt {
            if matches!(halt, Halt::Fork(_)) {
                // All that it still tells at a fork is who has been proven to cheat.
                self.narrator.tell(&self.ledger, self.own.as_ref(), false, &mut out.events);
            }
            out.events.push(Event::Halted(halt));
            self.vote_timer.due = None;
            self.sync.want_all();
        }
    }

    /// Tells the player that the game has ended for them, or else what it is waiting for.
    pub(super) fn conclude(&mut self, now: Time, out: &mut Output) {
        let round = self.ledger.current();
        // A person who is dropped watches on, as one does who has lost their last die.
        let dropped = self.conduct == Conduct::Program
            && self
                .narrator
                .out
                .iter()
                .any(|&(seat, why)| Some(seat) == self.me() && why != Out::Dice);
        let status = self.ledger.status();
        let (over, winner) = match status {
            Status::Over(winner) => (true, winner),
            _ => (false, None),
        };
        let in_play = status == Status::Playing && self.me().is_some_and(|me| round.has_stake(me));
        let left = self.leaving.is_some_and(|since| !in_play || now >= since + LEAVE_TIME);
        self.ended = over || dropped || left;
        if self.ended {
            let departed = dropped || self.leaving.is_some() && !over;
            let score = Score::after(self.ledger.genesis(), winner);
            let rounds = self.ledger.rounds().iter();
            let showdowns = rounds.filter_map(|round| round.showdown().cloned()).collect();
            let finish =
                Finish { over, winner, departed, out: self.narrator.out.clone(), score, showdowns };
            out.events.push(Event::End(finish));
            // The requests tell the others how far this peer has come, and their answers tell it
            // whether it may go.
            self.sync.want_all();
        } else if self.halt.is_none() {
            self.tell_wait(now, out);
            self.tell_overdue(now, out);
            self.tell_impasse(now, out);
        }
    }

    fn tell_wait(&mut self, now: Time, out: &mut Output) {
        let round = self.ledger.current();
        let (seats, step) = (round.line().awaited, round.line().step);
        let is_mine = self.me().is_some_and(|me| seats.contains(me));
        let by_others = self.clock.due_by_others();
        let due = by_others.or(if is_mine { self.clock.due_elsewhere() } else { self.clock.due() });
        let absent = self.awaits_return().then(|| self.absent());
        let wait = |left| match absent {
            Some(absent) => Wait::Return(absent),
            None if seats.is_empty() => Wait::Votes,
            None => Wait::For { seats, step, left },
        };
        let told = self.told_wait.replace((round.number(), wait(due)));
        let slept = std::mem::take(&mut self.slept);
        let was_unsure = self.is_unsure_of_time && by_others.is_some();
        if told != self.told_wait || slept || was_unsure {
            // It is the others' clocks that put a player out, and those may have run meanwhile.
            let is_late = is_mine && (slept || matches!(told, Some((_, Wait::Return(_)))));
            self.is_unsure_of_time = is_late && by_others.is_none();
            let left = due.filter(|_| !self.is_unsure_of_time).map(|due| due.saturating_sub(now));
            out.events.push(Event::Waiting(wait(left)));
        }
        let just_signed = self.own.as_ref().is_some_and(|own| !own.unsent.is_empty());
        if let Some(stalls) = self.clock.stalls().filter(|&stalls| now >= stalls)
            && !(self.stalled || self.paused || self.table_paused || just_signed)
            && self.sync.has_asked_everyone(now, stalls)
        {
            self.stalled = true;
            out.events.push(Event::Stalled);
        }
    }
}
