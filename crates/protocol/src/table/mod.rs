//! One peer's part in one game: what it signs, and when.

mod catch_up;
mod clock;
mod exchange;
mod hand;
mod narrator;
mod summary;
mod sync;
mod voter;

use std::{sync::Arc, time::Duration};

use liars_dice_rules::{Bidding, Move, Seat};

use self::{
    catch_up::CatchUp, clock::Clock, hand::Hand, narrator::Narrator, sync::Syncer, voter::Voter,
};
use crate::{
    Body, Event, Finish, Halt, Ledger, Out, Output, Randomness, Seating, Seats, Signer, Slot,
    Status, Step, Time, Wait, dice::Secrets, packet::Packet, round::Round,
};

/// How long a leaver stays to vote, at most. The others may need that vote to drop it.
pub(crate) const LEAVE_TIME: Duration = Duration::from_secs(12);

pub(crate) struct Table {
    ledger: Ledger,
    /// `None` for a spectator.
    hand: Option<Hand>,
    clock: Clock,
    sync: Syncer,
    voter: Voter,
    narrator: Narrator,
    /// While there is one, nothing is signed.
    catch_up: Option<CatchUp>,
    /// After a restart, the players who are not yet back. The clock waits for them, unless `ready`.
    absent: Seats,
    ready: bool,
    paused: bool,
    leaving: Option<Time>,
    /// Whether this seat is known to have signed something that its journal lacked.
    superseded: bool,
    /// Why this peer cannot play on, once its player has been told.
    halt: Option<Halt>,
    /// The cheaters whose proof this peer has sent to the table.
    denounced: Seats,
    /// The last round whose start is in the journal.
    saved_round: u32,
    /// The last wait told, with the clock's deadline in place of the time left.
    told_wait: Option<(u32, Wait)>,
    /// Whether the peer has slept since it told that wait.
    slept: bool,
    stalled: bool,
    ended: bool,
    /// Whether the end is in the journal, which then takes nothing more.
    closed: bool,
}

impl Table {
    /// Sits down at, or starts to watch, the game in `ledger`.
    pub fn new(
        now: Time,
        ledger: Ledger,
        signer: Option<Arc<dyn Signer>>,
        out: &mut Output,
    ) -> Self {
        let hand = signer.and_then(|s| Some(Hand::new(ledger.genesis().seat_of(s.key())?, s)));
        let narrator = Narrator::joining(&ledger);
        out.events.push(Event::Start(Seating {
            id: ledger.id(),
            genesis: ledger.genesis().clone(),
            me: hand.as_ref().map(|hand| hand.seat),
            game: ledger.current().game().clone(),
            out: narrator.out.clone(),
        }));
        Self {
            hand,
            clock: Clock::new(&ledger.genesis().terms, now),
            sync: Syncer::default(),
            voter: Voter::default(),
            narrator,
            catch_up: None,
            absent: Seats::default(),
            ready: false,
            paused: false,
            leaving: None,
            superseded: false,
            halt: None,
            denounced: Seats::default(),
            saved_round: ledger.current().number(),
            told_wait: None,
            slept: false,
            stalled: false,
            ended: false,
            closed: false,
            ledger,
        }
    }

    /// Marks the table as restored from a journal that held these secrets.
    pub fn restore(
        &mut self,
        now: Time,
        secrets: impl IntoIterator<Item = (u32, Secrets)>,
        superseded: bool,
    ) {
        let Some(hand) = &mut self.hand else { return };
        hand.restore(&self.ledger, secrets);
        self.superseded = superseded;
        self.catch_up = Some(if hand.has_signed(&self.ledger, 1, Slot::Play(Step::Commit)) {
            CatchUp::new()
        } else {
            CatchUp::for_blank_journal(&self.ledger.genesis().terms)
        });
        self.absent = self.ledger.current().players().without(hand.seat);
        self.leaving = hand.has_signed(&self.ledger, 1, Slot::Leave).then_some(now);
        self.note_headway(now, false);
    }

    pub fn ledger(&self) -> &Ledger {
        &self.ledger
    }

    pub fn me(&self) -> Option<Seat> {
        self.hand.as_ref().map(|hand| hand.seat)
    }

    pub fn has_ended(&self) -> bool {
        self.ended
    }

    pub fn is_paused(&self) -> bool {
        self.paused
    }

    pub fn set_paused(&mut self, paused: bool) {
        self.paused = paused;
        self.ready |= !paused;
    }

    pub fn leave(&mut self, now: Time) {
        if self.leaving.is_none() && self.halt.is_some() {
            // Another copy may have played on, and a leave that ignored its votes would be a fraud.
            self.catch_up.get_or_insert_with(CatchUp::new);
            self.sync.want_all();
        }
        self.leaving.get_or_insert(now);
    }

    /// Notes that the process has been asleep for this long.
    pub fn wake(&mut self, now: Time, sleep: Duration) {
        self.clock.wake(now, sleep);
        self.sync.want_all();
        self.slept = true;
    }

    fn may_sign(&self) -> bool {
        self.catch_up.is_none() && !self.ended && self.ledger.status() == Status::Playing
    }

    /// The bidding, if this peer can move in it now.
    pub fn my_turn(&self) -> Option<Bidding> {
        let (hand, round) = (self.hand.as_ref()?, self.ledger.current());
        let line = round.line();
        let mine = matches!(line.step, Step::Turn(_)) && line.awaited.contains(hand.seat);
        let free = !hand.has_signed(&self.ledger, round.number(), Slot::Play(line.step));
        let playing = self.may_sign() && self.leaving.is_none() && self.halt.is_none();
        line.bidding.filter(|_| mine && free && playing)
    }

    pub fn play(&mut self, mv: Move, out: &mut Output) {
        let (Some(bidding), Some(hand)) = (self.my_turn(), &mut self.hand) else {
            return out.reject("It is not your turn.");
        };
        if let Err(why) = bidding.check(mv) {
            return out.reject(format!("You cannot play {mv}: {why}. {}", bidding.advice()));
        }
        let round = self.ledger.current();
        let (number, line) = (round.number(), round.line());
        let turn = Body::Turn { index: line.moves.len() as u16, prev: line.head, mv };
        hand.sign(&mut self.ledger, number, turn);
    }

    /// Does everything that is due. Called after every input.
    pub fn step(&mut self, now: Time, rng: &mut Randomness, out: &mut Output) {
        self.check_caught_up(now);
        self.check_halt(out);
        self.wind_clock(now);
        while self.may_sign() && self.sign_next(now, rng) {
            self.check_halt(out);
            self.wind_clock(now);
        }
        if !self.ended {
            // A halted seat may lack its dice, so it follows the game without telling it.
            let events = if self.halt.is_some() { &mut Vec::new() } else { &mut out.events };
            let may_move = self.my_turn().is_some();
            self.narrator.tell(&self.ledger, self.hand.as_ref(), may_move, events);
            self.conclude(now, out);
        }
        self.send(now, out);
        self.ask(now, out);
    }

    /// When [`step`](Self::step) next has something to do.
    pub fn deadline(&self, now: Time) -> Time {
        let timers = [
            self.voter.due,
            self.clock.due(),
            self.clock.stalls(),
            self.leaving.map(|since| since + LEAVE_TIME),
            self.catch_up.as_ref().and_then(CatchUp::deadline),
        ];
        let ahead = timers.into_iter().flatten().filter(|&at| at > now);
        ahead.fold(self.sync.deadline(now, self.ledger.current()), Time::min)
    }

    fn wind_clock(&mut self, now: Time) {
        let round = self.ledger.current();
        let here = |&seat: &Seat| round.players().contains(seat) && !round.gone().contains(seat);
        self.absent = self.absent.iter().filter(here).collect();
        self.clock.set_stopped(now, self.paused || self.awaits_return());
        let last = self.ledger.round(round.number() - 1);
        self.clock.follow(now, round, last.is_some_and(|last| last.showdown().is_some()));
    }

    fn awaits_return(&self) -> bool {
        !self.absent.is_empty() && !self.ready
    }

    fn note_headway(&mut self, now: Time, signed: bool) {
        self.stalled &= !self.clock.note_headway(now, self.ledger.current(), signed);
    }

    /// Ends the catching up once everyone who may hold this seat's messages has had a say.
    fn check_caught_up(&mut self, now: Time) {
        let (me, round, connected) = (self.me(), self.ledger.current(), self.sync.connected);
        let staying = round.players().iter().filter(|&seat| !round.gone().contains(seat));
        let others = staying.chain(connected.iter()).filter(|&seat| Some(seat) != me);
        self.catch_up.take_if(|catch_up| catch_up.is_done(now, others));
    }

    /// Why this peer cannot play on, if it cannot.
    fn reason_to_halt(&self) -> Option<Halt> {
        let lacks_secrets = |hand: &Hand| hand.lacks_secrets(&self.ledger);
        match self.ledger.status() {
            _ if self.superseded => Some(Halt::Superseded),
            _ if self.hand.as_ref().is_some_and(lacks_secrets) => Some(Halt::SecretsMissing),
            Status::Forked(fork) => Some(Halt::Fork(fork.round)),
            _ => None,
        }
    }

    fn check_halt(&mut self, out: &mut Output) {
        if self.halt.is_some() || self.ended {
            return;
        }
        self.halt = self.reason_to_halt();
        if let Some(halt) = self.halt {
            if matches!(halt, Halt::Fork(_)) {
                // All that it still tells at a fork is who has been proven to cheat.
                self.narrator.tell(&self.ledger, self.hand.as_ref(), false, &mut out.events);
            }
            out.events.push(Event::Halted(halt));
            self.voter.due = None;
            self.sync.want_all();
        }
    }

    /// Signs the next thing that is due, and says whether there was one.
    fn sign_next(&mut self, now: Time, rng: &mut Randomness) -> bool {
        let Some(hand) = &mut self.hand else { return false };
        let (ledger, me) = (&mut self.ledger, hand.seat);
        let round = ledger.current();
        let number = round.number();
        if self.leaving.is_none() {
            if self.halt.is_none() && hand.play(ledger, rng) {
                return true;
            }
        } else if round.players().contains(me) {
            let from = number + u32::from(round.poll().defers_leave(me));
            if hand.sign(ledger, from, Body::Leave) {
                return true;
            }
        }

        let round = ledger.current();
        if !round.is_voter(me) || self.halt.is_some() {
            return false;
        }
        if let Some(vote) = self.voter.next(now, round, me) {
            return hand.sign(ledger, number, vote);
        }

        // With a proven cheat in play, an honest player may be waiting on another branch.
        let muddled = ledger.frauds_by(number).any(|fraud| round.players().contains(fraud.seat));
        let (step, state) = (round.line().step, round.state());
        let unaccused = |&seat: &Seat| !hand.has_signed(ledger, number, Slot::Accuse(seat, step));
        let overdue = self.clock.due().filter(|&due| now >= due && !muddled);
        match overdue.zip(round.line().awaited.without(me).iter().find(unaccused)) {
            Some((due, accused)) if self.sync.has_called(now, due) => {
                hand.sign(ledger, number, Body::Accuse { accused, step, state })
            }
            _ => false,
        }
    }

    /// Hands over own messages behind the records that they rest on, and any new fraud proof.
    fn send(&mut self, now: Time, out: &mut Output) {
        let Some(hand) = &mut self.hand else { return };
        let round = self.ledger.current().number();
        let new_round = std::mem::replace(&mut self.saved_round, round) != round;
        if self.closed {
            // The journal may by now be a rematch's, where a late message of this game is damage.
            hand.unsaved.clear();
        } else if !hand.unsent.is_empty() || new_round || self.ended || self.halt.is_some() {
            out.journal.append(&mut hand.unsaved);
            self.closed = self.ended;
        }
        if !hand.unsent.is_empty() {
            out.publish(&Packet::Messages(std::mem::take(&mut hand.unsent)));
            self.note_headway(now, true);
            self.sync.note_progress(now);
        }
        for fraud in self.ledger.frauds() {
            if !self.denounced.contains(fraud.seat) {
                self.denounced = self.denounced.with(fraud.seat);
                // Shown the proof alone, the other side of a fork might think that it has won.
                let forked = match self.ledger.status() {
                    Status::Forked(fork) => self.ledger.round(fork.round),
                    _ => None,
                };
                let proof = fraud.proof.iter().chain(forked.into_iter().flat_map(Round::messages));
                out.publish(&Packet::Messages(proof.map(|m| m.signed.clone()).collect()));
            }
        }
    }

    /// Tells the player that the game has ended for them, or else what it is waiting for.
    fn conclude(&mut self, now: Time, out: &mut Output) {
        let round = self.ledger.current();
        let dropped = self
            .narrator
            .out
            .iter()
            .any(|&(seat, why)| Some(seat) == self.me() && why != Out::Dice);
        let status = self.ledger.status();
        let (over, winner) = match status {
            Status::Over(winner) => (true, winner),
            _ => (false, None),
        };
        let in_play =
            status == Status::Playing && self.me().is_some_and(|me| round.players().contains(me));
        let left = self.leaving.is_some_and(|since| !in_play || now >= since + LEAVE_TIME);
        self.ended = over || dropped || left;
        if self.ended {
            let departed = dropped || self.leaving.is_some() && !over;
            let finish = Finish { over, winner, departed, out: self.narrator.out.clone() };
            out.events.push(Event::End(finish));
            // The requests tell the others how far this peer has come, and their answers tell it
            // whether it may go.
            self.sync.want_all();
        } else if self.halt.is_none() {
            self.tell_wait(now, out);
        }
    }

    fn tell_wait(&mut self, now: Time, out: &mut Output) {
        let round = self.ledger.current();
        let (seats, step, due) = (round.line().awaited, round.line().step, self.clock.due());
        let absent = self.awaits_return().then_some(self.absent);
        let wait = |left| match absent {
            Some(absent) => Wait::Return(absent),
            None if seats.is_empty() => Wait::Votes,
            None => Wait::For { seats, step, left },
        };
        let told = self.told_wait.replace((round.number(), wait(due)));
        let slept = std::mem::take(&mut self.slept);
        if told != self.told_wait || slept {
            // It is the others' clocks that put a player out, and those may have run meanwhile.
            let is_late = (slept || matches!(told, Some((_, Wait::Return(_)))))
                && self.me().is_some_and(|me| seats.contains(me));
            let left = due.filter(|_| !is_late).map(|due| due.saturating_sub(now));
            out.events.push(Event::Waiting(wait(left)));
        }
        let just_signed = self.hand.as_ref().is_some_and(|hand| !hand.unsent.is_empty());
        if let Some(stalls) = self.clock.stalls().filter(|&stalls| now >= stalls)
            && !(self.stalled || self.paused || just_signed)
            && self.sync.has_called(now, stalls)
        {
            self.stalled = true;
            out.events.push(Event::Stalled);
        }
    }
}
