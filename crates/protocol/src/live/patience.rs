//! What a peer does when someone's time is up: ask its player, wait, and at last accuse.

use std::time::Duration;

use super::LiveGame;
use crate::{Conduct, Event, Output, Overdue, Seats, Shortage, Step, Time};

/// How long a person's peer holds its accusation back when its question goes unanswered.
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
    told_shortage: Option<Shortage>,
}

impl LiveGame {
    /// The others whom this peer has waited for for longer than the turn time.
    fn overdue(&self, now: Time) -> Seats {
        let awaited = self.ledger.current().line().awaited;
        let others = self.me().map_or(awaited, |me| awaited.without(me));
        if self.clock.due().is_some_and(|due| due <= now) { others } else { Seats::default() }
    }

    /// Whether the voters other than `missing` are enough to end the round without them.
    fn can_decide_without(&self, missing: Seats) -> bool {
        let round = self.ledger.current();
        let voters = round.players().iter().chain(round.witness());
        voters.filter(|&seat| !missing.contains(seat)).count() > round.players().len() / 2
    }

    /// When this peer's reserve runs out, if it keeps one and its clock is running.
    fn reserve_ends(&self) -> Option<Time> {
        let keeps_one = self.conduct == Conduct::Person && !self.patience.put_out;
        self.clock.due().filter(|_| keeps_one).map(|due| due + self.patience.granted + RESERVE)
    }

    /// Whether an accusation could put anyone out. Between two players with no witness it cannot,
    /// and only records who stopped.
    fn accusations_count(&self) -> bool {
        let round = self.ledger.current();
        round.players().len() > 2 || round.witness().is_some()
    }

    /// When this peer accuses whoever it is still waiting for.
    pub(super) fn accuses_at(&self) -> Option<Time> {
        self.reserve_ends().filter(|_| self.accusations_count()).or(self.clock.due())
    }

    /// Whether this peer has chosen to go on waiting for someone whose time is up.
    pub fn is_waiting_on_purpose(&self, now: Time) -> bool {
        let in_reserve = self.reserve_ends().is_some_and(|end| now < end);
        in_reserve && self.is_playing() && self.me().is_some() && !self.overdue(now).is_empty()
    }

    /// Takes the player's answer to [`Event::Overdue`].
    pub fn decide_on_overdue(&mut self, now: Time, put_out: bool, out: &mut Output) {
        match self.clock.due().filter(|_| !self.overdue(now).is_empty()) {
            None => out.reject("Nobody's time is up."),
            Some(_) if put_out && !self.accusations_count() => {
                out.reject("With two players and no witness, nobody can be put out.");
            }
            Some(_) if put_out => self.patience.put_out = true,
            Some(_)
                if self.accusations_count() && self.accuses_at().is_some_and(|at| at <= now) =>
            {
                out.reject(
                    "You have already voted to put them out. A move in time still saves them.",
                );
            }
            Some(due) => self.patience.granted = now - due + EXTENSION,
        }
    }

    /// Forgets the answers once play has moved to another step.
    pub(super) fn follow_patience(&mut self) {
        let round = self.ledger.current();
        let at = Some((round.number(), round.line().step));
        if std::mem::replace(&mut self.patience.at, at) != at {
            (self.patience.granted, self.patience.put_out) = (Duration::ZERO, false);
        }
    }

    pub(super) fn patience_timers(&self) -> [Option<Time>; 2] {
        [self.reserve_ends(), self.reserve_ends().map(|end| end - RESERVE)]
    }

    /// Tells the player of any change in the question before them.
    pub(super) fn tell_overdue(&mut self, now: Time, out: &mut Output) {
        let (round, seats) = (self.ledger.current(), self.overdue(now));
        let runs_a_voter = self.me().is_some_and(|me| {
            let genesis = self.ledger.genesis();
            let (players, my_key) = (&genesis.players, genesis.signer(me).map(|me| me.key));
            let votes = |seat| round.is_voter(seat) && !seats.contains(seat);
            votes(me) || (0..players.len()).any(|seat| players[seat].owner == my_key && votes(seat))
        });
        let asked = runs_a_voter && self.accusations_count() && self.is_waiting_on_purpose(now);
        let question = self.reserve_ends().filter(|_| asked).map(|end| Overdue {
            seats,
            step: round.line().step,
            chose_to_wait: now + RESERVE < end,
            left: end,
        });
        if std::mem::replace(&mut self.patience.told, question) != question {
            out.events.push(Event::Overdue(question.map(|q| Overdue { left: q.left - now, ..q })));
        }
    }

    /// Tells the player when too few are left to decide anything, and when there are enough again.
    pub(super) fn tell_shortage(&mut self, now: Time, out: &mut Output) {
        let (round, overdue) = (self.ledger.current(), self.overdue(now));
        let unreachable = self.lost.iter().filter(|&seat| !round.gone().contains(seat));
        let missing: Seats =
            unreachable.chain(overdue.iter()).filter(|&seat| round.is_voter(seat)).collect();
        let shortage = Some(Shortage { missing, overdue: !overdue.is_empty() });
        let shortage = shortage.filter(|_| !self.can_decide_without(missing));
        if std::mem::replace(&mut self.patience.told_shortage, shortage) != shortage {
            out.events.push(Event::Shortage(shortage));
        }
    }
}
