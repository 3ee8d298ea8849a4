//! One peer's part in one game: what it signs, and when.

mod clock;
mod exchange;
mod hand;
mod narrator;
mod summary;
mod sync;
mod voter;

use std::{sync::Arc, time::Duration};

use liars_dice_rules::{Bidding, Move, Seat};

use self::{clock::Clock, hand::Hand, narrator::Narrator, sync::Syncer, voter::Voter};
use crate::{
    Body, Event, Finish, Halt, Ledger, Out, Output, Randomness, Seating, Seats, Signer, Slot,
    Status, Step, Time, Wait, dice::Secrets, packet::Packet, round::Round,
};

/// How long a leaver stays to vote, at most. The others may need that vote to drop it.
const LEAVE_TIME: Duration = Duration::from_secs(12);

pub(crate) struct Table {
    ledger: Ledger,
    /// `None` for a spectator.
    hand: Option<Hand>,
    clock: Clock,
    sync: Syncer,
    voter: Voter,
    narrator: Narrator,
    /// After a restart, nothing is signed until the others have said what they hold.
    synced: bool,
    first_answer: Option<Time>,
    /// After a restart, the players who must be back before the clock runs.
    absent: Seats,
    paused: bool,
    leaving: Option<Time>,
    halt: Option<Halt>,
    /// The cheaters whose proof this peer has sent to the table.
    denounced: Seats,
    /// The last round whose start is in the journal.
    saved_round: u32,
    /// The last wait told, with the clock's deadline in place of the time left.
    told_wait: Option<(u32, Wait)>,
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
            synced: true,
            first_answer: None,
            absent: Seats::default(),
            paused: false,
            leaving: None,
            halt: None,
            denounced: Seats::default(),
            saved_round: ledger.current().number(),
            told_wait: None,
            stalled: false,
            ended: false,
            closed: false,
            ledger,
        }
    }

    /// Marks the table as restored from a journal that held these secrets.
    pub fn restore(&mut self, now: Time, secrets: impl IntoIterator<Item = (u32, Secrets)>) {
        let Some(hand) = &mut self.hand else { return };
        hand.secrets.extend(secrets);
        let round = self.ledger.current().number();
        let committed = hand.has_signed(&self.ledger, round, Slot::Play(Step::Commit));
        self.halt =
            (committed && !hand.secrets.contains_key(&round)).then_some(Halt::SecretsMissing);
        self.synced = false;
        self.absent = self.ledger.current().players().without(hand.seat);
        self.leaving = hand.has_signed(&self.ledger, 1, Slot::Leave).then_some(now);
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
        if !paused {
            self.absent = Seats::default();
        }
    }

    pub fn leave(&mut self, now: Time) {
        self.leaving.get_or_insert(now);
    }

    fn may_sign(&self) -> bool {
        self.synced && !self.ended && self.halt.is_none() && self.ledger.status() == Status::Playing
    }

    /// The bidding, if this peer can move in it now.
    pub fn my_turn(&self) -> Option<Bidding> {
        let (hand, round) = (self.hand.as_ref()?, self.ledger.current());
        let line = round.line();
        let mine = matches!(line.step, Step::Turn(_)) && line.awaited.contains(hand.seat);
        let free = !hand.has_signed(&self.ledger, round.number(), Slot::Play(line.step));
        line.bidding.filter(|_| mine && free && self.may_sign() && self.leaving.is_none())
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
        if let Some(first) = self.first_answer {
            self.synced |= self.sync.is_idle() || now >= first + sync::PATIENCE;
        }
        self.wind_clock(now);
        while self.may_sign() && self.sign_next(now, rng) {
            self.wind_clock(now);
        }
        if let Status::Forked(fork) = self.ledger.status() {
            self.halt.get_or_insert(Halt::Fork(fork.round));
        }
        if !self.ended {
            // A copy that lacks its dice would tell the round with a false cup.
            if matches!(self.halt, None | Some(Halt::Fork(_))) {
                let may_move = self.my_turn().is_some();
                self.narrator.tell(&self.ledger, self.hand.as_ref(), may_move, &mut out.events);
            }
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
            self.first_answer.map(|first| first + sync::PATIENCE),
        ];
        let ahead = timers.into_iter().flatten().filter(|&at| at > now);
        ahead.fold(self.sync.deadline(now, self.ledger.current()), Time::min)
    }

    fn wind_clock(&mut self, now: Time) {
        let round = self.ledger.current();
        let here = |&seat: &Seat| round.players().contains(seat) && !round.gone().contains(seat);
        self.absent = self.absent.iter().filter(here).collect();
        self.clock.set_stopped(now, self.paused || !self.absent.is_empty());
        let last = self.ledger.round(round.number() - 1);
        self.clock.follow(now, round, last.is_some_and(|last| last.showdown().is_some()));
    }

    fn note_message(&mut self, now: Time) {
        self.clock.note_message(now);
        self.stalled = false;
    }

    /// Signs the next thing that is due, and says whether there was one.
    fn sign_next(&mut self, now: Time, rng: &mut Randomness) -> bool {
        let Some(hand) = &mut self.hand else { return false };
        let (ledger, me) = (&mut self.ledger, hand.seat);
        let round = ledger.current();
        let number = round.number();
        if self.leaving.is_none() {
            match hand.play(ledger, rng) {
                Ok(false) => {}
                Ok(true) => return true,
                Err(halt) => {
                    self.halt = Some(halt);
                    return false;
                }
            }
        } else if round.players().contains(me) {
            let from = number + u32::from(round.poll().defers_leave(me));
            if hand.sign(ledger, from, Body::Leave) {
                return true;
            }
        }

        let round = ledger.current();
        if !round.is_voter(me) {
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
        } else if !hand.unsent.is_empty() || new_round || self.ended {
            out.journal.append(&mut hand.unsaved);
            self.closed = self.ended;
        }
        if !hand.unsent.is_empty() {
            out.publish(&Packet::Messages(std::mem::take(&mut hand.unsent)));
            self.note_message(now);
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
        let holds_dice = self.me().is_some_and(|me| round.players().contains(me));
        let left = self.leaving.is_some_and(|since| !holds_dice || now >= since + LEAVE_TIME);
        let (over, winner) = match self.ledger.status() {
            Status::Over(winner) => (true, winner),
            _ => (false, None),
        };
        self.ended = self.halt.is_some() || over || dropped || left;
        if let Some(halt) = self.halt {
            out.events.push(Event::Halted(halt));
        } else if self.ended {
            let departed = dropped || self.leaving.is_some() && !over;
            out.events.push(Event::End(Finish {
                over,
                winner,
                departed,
                out: self.narrator.out.clone(),
            }));
        } else {
            return self.tell_wait(now, out);
        }
        // The requests tell the others how far this peer has come, and the answers whether it may go.
        self.sync.want_all();
    }

    fn tell_wait(&mut self, now: Time, out: &mut Output) {
        let round = self.ledger.current();
        let (seats, step, due) = (round.line().awaited, round.line().step, self.clock.due());
        let wait = |left| match () {
            () if !self.absent.is_empty() => Wait::Return(self.absent),
            () if seats.is_empty() => Wait::Votes,
            () => Wait::For { seats, step, left },
        };
        let told = self.told_wait.replace((round.number(), wait(due)));
        if told != self.told_wait {
            // It is the others' clocks that put a player out, and a restart did not restart those.
            let is_late = matches!(told, Some((_, Wait::Return(_))))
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
