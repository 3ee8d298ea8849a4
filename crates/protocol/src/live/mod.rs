//! One peer's part in a game that has begun: what it signs, and when.

mod catch_up;
mod contact;
mod exchange;
mod handover;
mod impasse;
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

use liars_dice_language::t;
use liars_dice_rules::{Bidding, Move, Seat};

use self::{
    catch_up::CatchUp, contact::Contact, handover::Handover, impasse::Impasse, narrator::Narrator,
    own_seat::OwnSeat, patience::Patience, sync::SyncSchedule, turn_clock::TurnClock,
    vote_timer::VoteTimer,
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
    handover: Handover,
    narrator: Narrator,
    /// Set while the peer is learning what the others hold. It signs nothing meanwhile.
    catch_up: Option<CatchUp>,
    /// Whether every other player answered the last catch-up, and no unknown message of this seat's
    /// has come since. Only then does a halted seat know every ballot in which it has voted.
    heard_everyone: bool,
    /// Whether the clock may run. After a restart it waits for the others, or for the player's word.
    ready: bool,
    /// Whether the player has stopped their own clock, and whether the table is paused.
    paused: bool,
    table_paused: bool,
    conduct: Conduct,
    patience: Patience,
    contact: Contact,
    impasse: Impasse,
    leaving: Option<Time>,
    /// Whether this seat is known to have signed something that its journal lacked.
    superseded: bool,
    /// Why this peer cannot play on, once its player has been told.
    halt: Option<Halt>,
    /// The cheaters whose proof this peer has sent to the table.
    proofs_sent: Seats,
    /// The last round whose start is in the journal.
    saved_round: u32,
    /// The witness that the journal shows. Whoever could prove a change may be gone after a restart.
    saved_witness: Option<Seat>,
    /// The last wait that the player was told of, with the clock's deadline in place of the time left.
    told_wait: Option<(u32, Wait)>,
    /// Whether the peer has slept since it told that wait.
    slept: bool,
    /// Whether it told that wait with no time, for want of another player's word.
    is_unsure_of_time: bool,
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
        let genesis = ledger.genesis();
        let me = own.as_ref().map(|own| genesis.person(own.seat));
        let company =
            Seat::all(genesis.signers().count()).filter(|&it| Some(genesis.person(it)) != me);
        let contact = Contact::new(now, company.collect());
        out.events.push(Event::Start(Seating {
            id: ledger.id(),
            genesis: ledger.genesis().clone(),
            me: own.as_ref().map(|own| own.seat),
            late: false,
            may_sit: false,
            game: ledger.current().game().clone(),
            out: narrator.out.clone(),
            last_reveal: narrator::last_reveal(&ledger).map(Box::new),
        }));
        let mut clock = TurnClock::new(&ledger.genesis().terms, now);
        if own.is_none() {
            clock.doubt();
        }
        Self {
            own,
            clock,
            sync: SyncSchedule::default(),
            vote_timer: VoteTimer::default(),
            handover: Handover::default(),
            narrator,
            catch_up: None,
            heard_everyone: false,
            ready: true,
            paused: false,
            table_paused: false,
            conduct: Conduct::default(),
            patience: Patience::default(),
            contact,
            impasse: Impasse::default(),
            leaving: None,
            superseded: false,
            halt: None,
            proofs_sent: Seats::default(),
            saved_round: ledger.current().number(),
            saved_witness: ledger.current().witness(),
            told_wait: None,
            slept: false,
            is_unsure_of_time: false,
            stalled: false,
            ended: false,
            journal_closed: false,
            ledger,
        }
    }

    /// Looks back at a game that is over, from the seat of `signer` if it had one. It signs nothing.
    pub fn finished(now: Time, ledger: Ledger, signer: Arc<dyn Signer>, out: &mut Output) -> Self {
        let mut game = Self::new(now, ledger, Some(signer), out);
        let mut last_round = Vec::new();
        game.narrator.tell(&game.ledger, None, false, &mut last_round);
        last_round.retain(|event| matches!(event, Event::Reveal(_) | Event::Out(..)));
        out.events.extend(last_round);
        game.conclude(now, out);
        Self { journal_closed: true, ..game }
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
        self.contact.note_gap();
        self.clock.doubt();
        self.ready = false;
        self.leaving = own.has_signed(&self.ledger, 1, Slot::Leave).then_some(now);
        self.note_headway(now, false);
    }

    pub fn ledger(&self) -> &Ledger {
        &self.ledger
    }

    pub fn me(&self) -> Option<Seat> {
        self.own.as_ref().map(|own| own.seat)
    }

    pub fn is_appointed_witness(&self) -> bool {
        self.me().is_some() && self.me() == self.ledger.genesis().witness_seat()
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
        if self.is_appointed_witness() {
            self.clock.start_afresh(now);
        }
        self.contact.wake(now);
        self.patience.forget_answers();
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

    /// Signs a move or rejects it, and says whether it was signed.
    pub fn play(&mut self, mv: Move, out: &mut Output) -> bool {
        let (Some(bidding), Some(own)) = (self.my_turn(), &mut self.own) else {
            out.reject(t!("It is not your turn."));
            return false;
        };
        if let Err(why) = bidding.check(mv) {
            out.reject(t!(
                "You cannot play {mv}: {why}. {advice}",
                mv = liars_dice_rules::words::written(mv),
                advice = bidding.advice(),
                why
            ));
            return false;
        }
        let round = self.ledger.current();
        let (number, line) = (round.number(), round.line());
        let turn = Body::Turn { index: line.moves.len() as u16, prev: line.head, mv };
        own.sign(&mut self.ledger, number, turn)
    }

    /// Does everything that is due. Called after every input.
    pub fn step(&mut self, now: Time, rng: &mut Randomness, out: &mut Output) {
        self.follow_contact(now);
        self.check_caught_up(now);
        let staying = self.sync.connected.iter().filter(|&it| !self.impasse.given_up.contains(it));
        self.handover.follow(now, staying.collect());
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
            Some(self.handover.due),
            self.clock.due(),
            self.clock.stalls(),
            self.leaving.map(|since| since + LEAVE_TIME),
            self.catch_up.as_ref().and_then(CatchUp::deadline),
        ];
        let timers = timers.into_iter().chain(self.patience_timers()).chain(self.contact_timers());
        let ahead = timers.flatten().filter(|&at| at > now);
        ahead.fold(self.sync.deadline(now, self.ledger.current()), Time::min)
    }

    fn update_clock(&mut self, now: Time) {
        self.ready |= self.absent().is_empty() || self.conduct == Conduct::Seconder;
        self.clock.set_stopped(now, self.paused || self.table_paused || self.awaits_return());
        let round = self.ledger.current();
        let last = self.ledger.round(round.number() - 1);
        self.clock.follow(now, round, last.is_some_and(|last| last.showdown().is_some()));
        self.follow_patience();
        if self.is_waiting_on_purpose(now) {
            self.clock.excuse_silence(now);
        }
    }

    /// The players who are unheard and still in the game.
    fn absent(&self) -> Seats {
        let round = self.ledger.current();
        let staying = round.players().iter().filter(|&seat| !round.gone().contains(seat));
        staying.filter(|&seat| self.contact.unheard.contains(seat)).collect()
    }

    /// Whether this peer has resumed, and its clock waits for the others to come back.
    pub fn awaits_return(&self) -> bool {
        !self.ready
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
