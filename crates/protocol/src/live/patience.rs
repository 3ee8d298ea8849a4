//! What a peer does when someone's time is up: ask its player, wait, or accuse.

use std::time::Duration;

use liars_dice_language::t;
use liars_dice_rules::Seat;

use super::LiveGame;
use crate::{Conduct, Event, Output, Overdue, Seats, Slot, Step, Time};

/// How long a person's peer waits for an answer before it seconds another player's accusation.
const RESERVE: Duration = Duration::from_secs(3 * 60);

/// How long after its player chooses to wait a peer asks again. The reserve then runs afresh.
const EXTENSION: Duration = Duration::from_secs(5 * 60);

/// The player's answers at one step of play.
#[derive(Default)]
pub(super) struct Patience {
    at: Option<(u32, Step)>,
    /// How long after the turn time the question is next asked.
    granted: Duration,
    put_out: bool,
    /// What the player was last told, with a deadline in place of the time left.
    told: Option<Overdue>,
}

impl Patience {
    pub fn forget_answers(&mut self) {
        self.granted = Duration::ZERO;
        self.put_out = false;
    }
}

impl LiveGame {
    /// The others whom this peer waits for, and when the time of each is up.
    fn deadlines(&self) -> impl Iterator<Item = (Seat, Time)> {
        let round = self.ledger.current();
        let others = self.me().map_or(round.line().awaited, |me| round.awaited_by(me));
        others.iter().filter_map(|seat| match self.clock.is_timed {
            true => Some((seat, self.clock.due()?)),
            false => Some((seat, self.clock.due_if_gone(self.gone_since(seat)?)?)),
        })
    }

    /// When the time is up for the first of them.
    pub(super) fn due(&self) -> Option<Time> {
        self.clock.due().or_else(|| self.deadlines().map(|(_, due)| due).min())
    }

    /// Those whose time is up.
    pub(super) fn overdue(&self, now: Time) -> Seats {
        self.deadlines().filter(|&(_, due)| due <= now).map(|(seat, _)| seat).collect()
    }

    /// Those of them whom it has yet to accuse.
    pub(super) fn unaccused(&self, now: Time) -> Seats {
        let (round, Some(own)) = (self.ledger.current(), &self.own) else {
            return Seats::default();
        };
        let slot = |seat| Slot::Accuse(seat, round.line().step);
        let is_new = |&seat: &Seat| !own.has_signed(&self.ledger, round.number(), slot(seat));
        self.overdue(now).iter().filter(is_new).collect()
    }

    /// The players and voters who are out of reach or out of time.
    pub(super) fn missing(&self, now: Time) -> Seats {
        let round = self.ledger.current();
        let unreachable = self.lost().iter().filter(|&seat| !round.gone().contains(seat));
        let counts = |&seat: &Seat| round.has_stake(seat) || round.is_voter(seat);
        unreachable.chain(self.overdue(now).iter()).filter(counts).collect()
    }

    /// When this peer's reserve runs out, if it keeps one and its clock is running.
    fn reserve_ends(&self) -> Option<Time> {
        let keeps_one = self.conduct == Conduct::Person && !self.patience.put_out;
        self.due().filter(|_| keeps_one).map(|due| due + self.patience.granted + RESERVE)
    }

    /// Whether an accusation could put anyone out. Between two players with no witness it cannot,
    /// and only records who stopped.
    fn accusations_count(&self) -> bool {
        self.ledger.current().accusations_count()
    }

    /// When this peer accuses whoever it is still waiting for.
    pub(super) fn accuses_at(&self) -> Option<Time> {
        self.reserve_ends().filter(|_| self.accusations_count()).or(self.due())
    }

    /// Whether this peer will accuse `seat` when the time comes. Unless its player has said so, it
    /// never accuses a seat that is unheard, and only a program or a strict clock is ever the first.
    /// With no clock, the first is always someone who chose to be.
    pub(super) fn is_willing_to_accuse(&self, seat: Seat) -> bool {
        let round = self.ledger.current();
        let is_strict = matches!(self.conduct, Conduct::Program | Conduct::StrictPerson);
        let may_lead = self.clock.is_timed && (is_strict || !self.accusations_count());
        let is_led = round.accusations().any(|(x, step, _)| (x, step) == (seat, round.line().step));
        self.patience.put_out || !self.contact.unheard.contains(seat) && (may_lead || is_led)
    }

    /// Whether this peer has chosen to go on waiting for someone whose time is up.
    pub fn is_waiting_on_purpose(&self, now: Time) -> bool {
        let in_reserve = self.reserve_ends().is_some_and(|end| now < end);
        in_reserve && self.is_playing() && self.me().is_some() && !self.overdue(now).is_empty()
    }

    /// Takes the player's answer to [`Event::Overdue`].
    pub fn decide_on_overdue(&mut self, now: Time, put_out: bool, out: &mut Output) {
        match self.due().filter(|_| !self.overdue(now).is_empty()) {
            None => out.reject(t!("Nobody's time is up.")),
            Some(_) if put_out && !self.accusations_count() => {
                out.reject(t!("With two players and no witness, nobody can be put out."));
            }
            Some(_) if put_out && self.is_alone(now) => {
                out.reject(t!("No other person can be heard, so nobody can be put out."));
            }
            Some(_) if put_out => self.patience.put_out = true,
            Some(_) if self.accusations_count() && self.unaccused(now).is_empty() => {
                out.reject(t!(
                    "You have already voted to put them out. A move in time still saves them."
                ));
            }
            Some(due) => {
                self.patience.granted = now - due + EXTENSION;
                self.patience.put_out = false;
            }
        }
    }

    /// Whether this peer waits for other people, and hears none.
    fn is_alone(&self, now: Time) -> bool {
        let is_company = |seat| self.contact.company.contains(seat);
        self.contact.is_cut_off && self.overdue(now).iter().any(is_company)
    }

    /// Forgets the answers once play has moved to another step, or whoever was gone is back.
    pub(super) fn follow_patience(&mut self) {
        let round = self.ledger.current();
        let at = Some((round.number(), round.line().step));
        let is_back = !self.clock.is_timed && self.due().is_none();
        if std::mem::replace(&mut self.patience.at, at) != at || is_back {
            self.patience.forget_answers();
        }
    }

    pub(super) fn patience_timers(&self) -> impl Iterator<Item = Option<Time>> {
        let answers = [self.reserve_ends(), self.due().map(|due| due + self.patience.granted)];
        self.deadlines().map(|(_, due)| Some(due)).chain(answers)
    }

    /// Tells the player of any change in the question before them.
    pub(super) fn tell_overdue(&mut self, now: Time, out: &mut Output) {
        let (round, seats) = (self.ledger.current(), self.unaccused(now));
        let is_voter = self.me().is_some_and(|me| round.is_voter(me));
        let unheard: Seats = seats.iter().filter(|&it| self.contact.unheard.contains(it)).collect();
        let needs_answer = match self.conduct {
            Conduct::Seconder => false,
            Conduct::Program | Conduct::StrictPerson if self.clock.is_timed => !unheard.is_empty(),
            Conduct::Program | Conduct::StrictPerson | Conduct::Person => !seats.is_empty(),
        };
        let may_vote = is_voter && self.accusations_count() && !self.is_alone(now);
        let asked = needs_answer && may_vote && !self.patience.put_out;
        let asks_again = self.due().filter(|_| asked).map(|due| due + self.patience.granted);
        let question = asks_again.map(|at| Overdue {
            seats,
            step: round.line().step,
            unheard,
            chose_to_wait: now < at,
            left: at + RESERVE,
        });
        if std::mem::replace(&mut self.patience.told, question) != question {
            let from_now = |it: Overdue| Overdue { left: it.left.saturating_sub(now), ..it };
            out.events.push(Event::Overdue(question.map(from_now)));
        }
    }
}
