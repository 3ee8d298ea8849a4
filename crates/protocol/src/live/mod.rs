//! One peer's part in a game that has begun: what it signs, and when.

mod appointed;
mod catch_up;
mod exchange;
mod narrator;
mod outgoing;
mod own_seat;
mod patience;
mod standing;
mod summary;
mod sync;
mod turn_clock;
mod vote_timer;

use std::{sync::Arc, time::Duration};

use liars_dice_rules::{Bidding, Move, Seat};

use self::{
    appointed::Contact, catch_up::CatchUp, narrator::Narrator, own_seat::OwnSeat,
    patience::Patience, sync::SyncSchedule, turn_clock::TurnClock, vote_timer::VoteTimer,
};
use crate::{
    Body, Conduct, Event, Halt, Ledger, Output, Randomness, Seating, Seats, Signer, Slot, Status,
    Step, Time, Wait, dice::Secrets,
};

/// How long a leaver stays to vote, at most. The others may need that vote to drop it.
pub(crate) const LEAVE_TIME: Duration = Duration::from_secs(12);

pub(crate) struct LiveGame {
    ledger: Ledger,
    /// `None` for a spectator.
    own: Option<OwnSeat>,
    clock: TurnClock,
    sync: SyncSchedule,
    vote_timer: VoteTimer,
    narrator: Narrator,
    /// Set while the peer is learning what the others hold. It signs nothing meanwhile.
    catch_up: Option<CatchUp>,
    /// Whether every other player answered the last catch-up, and no unknown message of this seat's
    /// has come since. Only then does a halted seat know every ballot in which it has voted.
    heard_everyone: bool,
    /// After a restart, the players who are not yet back. The clock waits for them, unless `ready`.
    absent: Seats,
    ready: bool,
    /// Whether the player has stopped their own clock, and whether the table is paused.
    paused: bool,
    table_paused: bool,
    conduct: Conduct,
    patience: Patience,
    contact: Contact,
    /// The seats whose connection has broken and not mended.
    lost: Seats,
    leaving: Option<Time>,
    /// Whether this seat is known to have signed something that its journal lacked.
    superseded: bool,
    /// Why this peer cannot play on, once its player has been told.
    halt: Option<Halt>,
    /// The cheaters whose proof this peer has sent to the table.
    proofs_sent: Seats,
    /// The last round whose start is in the journal.
    saved_round: u32,
    /// The last wait that the player was told of, with the clock's deadline in place of the time left.
    told_wait: Option<(u32, Wait)>,
    /// Whether the peer has slept since it told that wait.
    slept: bool,
    stalled: bool,
    ended: bool,
    /// Whether the end is in the journal, which then takes nothing more.
    journal_closed: bool,
}

impl LiveGame {
    /// Sits down at, or starts to watch, the game in `ledger`.
    pub fn new(
        now: Time,
        ledger: Ledger,
        signer: Option<Arc<dyn Signer>>,
        out: &mut Output,
    ) -> Self {
        let own = signer.and_then(|s| Some(OwnSeat::new(ledger.genesis().seat_of(s.key())?, s)));
        let narrator = Narrator::joining(&ledger);
        out.events.push(Event::Start(Seating {
            id: ledger.id(),
            genesis: ledger.genesis().clone(),
            me: own.as_ref().map(|own| own.seat),
            late: false,
            game: ledger.current().game().clone(),
            out: narrator.out.clone(),
        }));
        Self {
            own,
            clock: TurnClock::new(&ledger.genesis().terms, now),
            sync: SyncSchedule::default(),
            vote_timer: VoteTimer::default(),
            narrator,
            catch_up: None,
            heard_everyone: false,
            absent: Seats::default(),
            ready: false,
            paused: false,
            table_paused: false,
            conduct: Conduct::default(),
            patience: Patience::default(),
            contact: Contact::default(),
            lost: Seats::default(),
            leaving: None,
            superseded: false,
            halt: None,
            proofs_sent: Seats::default(),
            saved_round: ledger.current().number(),
            told_wait: None,
            slept: false,
            stalled: false,
            ended: false,
            journal_closed: false,
            ledger,
        }
    }

    /// Marks the game as restored from a journal that held these secrets.
    pub fn restore(
        &mut self,
        now: Time,
        secrets: impl IntoIterator<Item = (u32, Secrets)>,
        superseded: bool,
    ) {
        let Some(own) = &mut self.own else { return };
        own.restore(&self.ledger, secrets);
        self.superseded = superseded;
        self.catch_up = Some(if own.has_signed(&self.ledger, 1, Slot::Play(Step::Commit)) {
            CatchUp::new()
        } else {
            CatchUp::for_blank_journal(&self.ledger.genesis().terms)
        });
        self.absent = self.ledger.current().players().without(own.seat);
        self.leaving = own.has_signed(&self.ledger, 1, Slot::Leave).then_some(now);
        self.note_headway(now, false);
    }

    pub fn ledger(&self) -> &Ledger {
        &self.ledger
    }

    pub fn me(&self) -> Option<Seat> {
        self.own.as_ref().map(|own| own.seat)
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

    pub fn set_table_paused(&mut self, paused: bool) {
        self.table_paused = paused;
    }

    pub fn set_conduct(&mut self, conduct: Conduct) {
        self.conduct = conduct;
    }

    /// Whether the game goes on, with this peer following it.
    pub fn is_playing(&self) -> bool {
        !self.ended && self.halt.is_none() && self.ledger.status() == Status::Playing
    }

    /// Notes that `seat` has chosen to wait for someone else, so that the silence is no stall. Says
    /// whether that seat is in a position to.
    pub fn excuse_silence(&mut self, now: Time, seat: Seat) -> bool {
        let waits_for_others = !self.ledger.current().line().awaited.contains(seat);
        if waits_for_others {
            self.clock.excuse_silence(now);
        }
        waits_for_others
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
        self.contact.note_outage();
        self.sync.want_all();
        self.slept = true;
    }

    fn may_sign(&self) -> bool {
        self.catch_up.is_none() && !self.ended && self.ledger.status() == Status::Playing
    }

    /// The bidding, if this peer can move in it now.
    pub fn my_turn(&self) -> Option<Bidding> {
        let (own, round) = (self.own.as_ref()?, self.ledger.current());
        let line = round.line();
        let mine = matches!(line.step, Step::Turn(_)) && line.awaited.contains(own.seat);
        let free = !own.has_signed(&self.ledger, round.number(), Slot::Play(line.step));
        let playing = self.may_sign() && self.leaving.is_none() && self.halt.is_none();
        line.bidding.filter(|_| mine && free && playing)
    }

    pub fn play(&mut self, mv: Move, out: &mut Output) {
        let (Some(bidding), Some(own)) = (self.my_turn(), &mut self.own) else {
            return out.reject("It is not your turn.");
        };
        if let Err(why) = bidding.check(mv) {
            return out.reject(format!("You cannot play {mv}: {why}. {}", bidding.advice()));
        }
        let round = self.ledger.current();
        let (number, line) = (round.number(), round.line());
        let turn = Body::Turn { index: line.moves.len() as u16, prev: line.head, mv };
        own.sign(&mut self.ledger, number, turn);
    }

    /// Does everything that is due. Called after every input.
    pub fn step(&mut self, now: Time, rng: &mut Randomness, out: &mut Output) {
        self.check_caught_up(now);
        self.check_halt(out);
        self.update_clock(now);
        while self.may_sign() && self.sign_next(now, rng) {
            self.check_halt(out);
            self.update_clock(now);
        }
        if !self.ended {
            // A halted seat may lack its dice, so it follows the game without telling it.
            let events = if self.halt.is_some() { &mut Vec::new() } else { &mut out.events };
            let may_move = self.my_turn().is_some();
            self.narrator.tell(&self.ledger, self.own.as_ref(), may_move, events);
            self.conclude(now, out);
        }
        self.send(now, out);
        self.ask(now, out);
    }

    /// When [`step`](Self::step) next has something to do.
    pub fn deadline(&self, now: Time) -> Time {
        let timers = [
            self.vote_timer.due,
            self.clock.due(),
            self.clock.stalls(),
            self.leaving.map(|since| since + LEAVE_TIME),
            self.catch_up.as_ref().and_then(CatchUp::deadline),
        ];
        let ahead =
            timers.into_iter().chain(self.patience_timers()).flatten().filter(|&at| at > now);
        ahead.fold(self.sync.deadline(now, self.ledger.current()), Time::min)
    }

    fn update_clock(&mut self, now: Time) {
        let cut_off = self.follow_contact(now);
        let round = self.ledger.current();
        let here = |&seat: &Seat| round.players().contains(seat) && !round.gone().contains(seat);
        self.absent = self.absent.iter().filter(here).collect();
        self.clock
            .set_stopped(now, self.paused || self.table_paused || cut_off || self.awaits_return());
        let last = self.ledger.round(round.number() - 1);
        self.clock.follow(now, round, last.is_some_and(|last| last.showdown().is_some()));
        self.follow_patience();
        if self.is_waiting_on_purpose(now) {
            self.clock.excuse_silence(now);
        }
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
        if let Some(done) = self.catch_up.take_if(|catch_up| catch_up.is_done(now, others)) {
            self.heard_everyone =
                round.players().iter().all(|seat| Some(seat) == me || done.has_heard(seat));
        }
    }
}
