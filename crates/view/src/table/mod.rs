//! One game as its player sees it, folded from events. The other files here describe its parts.

mod absence;
mod awards;
mod cue;
mod ending;
mod felt;
mod pages;
mod picker;
mod reveal;
mod sayings;
mod seats;
mod side_calls;
mod status;
mod turn;
mod witness;

use std::{sync::Arc, time::Duration};

use liars_dice_language::{t, tp};
use liars_dice_protocol::{
    Event, Finish, Genesis, Halt, Out, RoundSoFar, Step, Terms, Time, Wait, round::Showdown,
};
use liars_dice_rules::{
    Bidding, Game, Move, Outcome, RuleSet, Rules, Seat,
    words::{self, Names},
};

use self::{absence::Absences, reveal::RevealShow, sayings::Sayings, side_calls::SideCalls};
pub use self::{
    awards::Award,
    cue::Cue,
    ending::Placing,
    felt::{Felt, Figure, Heading},
    pages::{BidView, PlayerView, Proof, ProofRow, fair_play},
    picker::Picker,
    reveal::reveal_length,
    sayings::{Saying, exclamation},
    seats::{Die, LastAction, SeatView, Tone},
    turn::{Aside, MoveOffer},
};
use crate::{Avatar, Controls, Offer, evening};

/// Reveals closer together than this are old news being caught up on, and are not played.
const CATCHING_UP: Duration = Duration::from_millis(250);

/// A reveal is cut short once the next round has had this many moves.
const MOVES_BEHIND: usize = 4;

/// How an interface wants the table put.
#[derive(Clone, Copy)]
pub(crate) struct Manner {
    pub controls: Controls,
    /// Cuts a name down for use in a sentence.
    pub shorten: fn(&str) -> String,
    /// Whether a bot plays the seat, even if the genesis names a person.
    pub bot_plays: bool,
    /// Whether the player has asked to see the odds, or not to.
    pub wants_odds: Option<bool>,
}

impl Manner {
    pub fn new(controls: Controls) -> Self {
        Self { controls, shorten: str::to_owned, bot_plays: false, wants_odds: None }
    }
}

/// One game as a player or a spectator sees it.
pub struct TableView {
    pub(crate) genesis: Genesis,
    /// Each seat's whole name.
    pub(crate) names: Vec<String>,
    /// The same players as sentences speak of them.
    pub(crate) speech: Names,
    pub(crate) controls: Controls,
    shorten: fn(&str) -> String,
    /// The seat in which this visitor plays. An appointed witness has none, and is `witnessing`.
    pub(crate) me: Option<Seat>,
    witnessing: bool,
    /// Who witnesses for the last two.
    witness: Option<Seat>,
    pub(crate) game: Game,
    /// The round in play, once it is dealt.
    pub(crate) round: Option<RoundSoFar>,
    /// The move being chosen, on one's own turn.
    picker: Option<Picker>,
    /// A legal move that has been sent to the peer, until the turn passes.
    sent: Option<Move>,
    /// The reveal being played. The rest of the table has already moved on.
    pub(crate) reveal: Option<RevealShow>,
    /// The last showdown: its round, what was checked, and when it came.
    checked: Option<(u32, Arc<Showdown>, Time)>,
    pub(crate) out: Vec<(Seat, Out)>,
    /// What the table waits for, and since when.
    pub(crate) wait: Option<(Wait, Time)>,
    absences: Absences,
    pub(crate) halt: Option<Halt>,
    finish: Option<Finish>,
    /// What the game has changed in its club.
    pub(crate) club_changes: Vec<liars_dice_club::Change>,
    rematch: Option<Seat>,
    pub(crate) cup_hidden: bool,
    /// Whether the odds are shown unasked, if the terms allow any.
    pub(crate) wants_odds: bool,
    sayings: Sayings,
    side_calls: SideCalls,
    /// For a spectator who could have a seat in the next game, whether they want it.
    pub(crate) wants_seat: Option<bool>,
}

impl TableView {
    pub(crate) fn new(
        genesis: Genesis,
        me: Option<Seat>,
        game: Game,
        out: Vec<(Seat, Out)>,
        manner: Manner,
    ) -> Self {
        let names = genesis.names();
        let is_person = |&me: &Seat| genesis.signer(me).is_some_and(|me| me.owner.is_none());
        let you = me.filter(|me| !manner.bot_plays && is_person(me));
        let witnessing = me.is_some() && me == genesis.witness_seat();
        let people = genesis.players.iter().filter(|player| player.owner.is_none()).count();
        Self {
            wants_odds: manner.wants_odds.unwrap_or(people <= 1),
            sayings: Sayings::default(),
            side_calls: SideCalls::default(),
            speech: Names::new(names.iter().map(|name| (manner.shorten)(name)).collect(), you),
            names,
            controls: manner.controls,
            shorten: manner.shorten,
            genesis,
            me: me.filter(|_| !witnessing),
            witnessing,
            witness: None,
            game,
            round: None,
            picker: None,
            sent: None,
            reveal: None,
            checked: None,
            out,
            wait: None,
            absences: Absences::default(),
            halt: None,
            finish: None,
            club_changes: Vec::new(),
            rematch: None,
            cup_hidden: false,
            wants_seat: None,
        }
    }

    /// Folds in an event, and returns any news that is worth keeping in the table talk.
    pub(crate) fn apply(&mut self, event: &Event, now: Time) -> Option<String> {
        let ended = matches!(event, Event::Reveal(_)).then(|| self.round.take()).flatten();
        RoundSoFar::follow(&mut self.round, event);
        if self.round.is_none() || matches!(event, Event::Round { .. } | Event::Move(..)) {
            self.picker = None;
            self.sent = None;
        }
        match *event {
            Event::Round { .. } => self.absences.move_on(),
            Event::Turn(bidding) => {
                self.picker = self.speech.is_you(bidding.turn()).then(|| Picker::new(bidding));
                self.sent = None;
            }
            Event::Move(..) => {
                let behind = self.round.as_ref().is_some_and(|r| r.moves.len() >= MOVES_BEHIND);
                self.reveal.take_if(|_| behind);
            }
            Event::Reveal(ref reveal) => {
                let showdown = &reveal.showdown;
                let last = self.checked.replace((reveal.round, showdown.clone(), now));
                let catching_up = last.is_some_and(|(.., at)| now < at + CATCHING_UP);
                let round = ended.filter(|_| !catching_up && self.controls != Controls::Lines);
                let cups = showdown.cups.clone();
                self.reveal = round.map(|r| RevealShow::new(r, cups, showdown.outcome, self, now));
                self.game = reveal.game.clone();
                self.side_calls.settle(reveal);
                return Some(self.showdown(&showdown.closing, &showdown.outcome));
            }
            Event::Out(seat, why) => return Some(self.put_out(seat, why)),
            Event::Witness(witness) => return self.call_on(witness),
            Event::Cheated(seat, kind) => {
                let news = Out::Cheating(kind).sentence(self.speech.name(seat));
                return Some(format!("{news} {}", t!("The log has the proof.")));
            }
            Event::Waiting(wait) => {
                let step = |wait: Wait| match wait {
                    Wait::For { step, .. } => Some(step),
                    Wait::Votes | Wait::Return(_) => None,
                };
                if self.wait.replace((wait, now)).map(|(old, _)| step(old)) != Some(step(wait)) {
                    self.absences.move_on();
                }
            }
            Event::Halted(halt) => {
                self.halt = Some(halt);
                self.picker = None;
                self.wait = None;
            }
            Event::End(ref finish) => {
                self.finish = Some(finish.clone());
                self.picker = None;
                self.wait = None;
            }
            Event::Chat(seat, ref text) => self.sayings.chat(seat, text, now),
            Event::Reaction(seat, reaction) => self.sayings.react(seat, reaction, now),
            Event::SideScore(seat, score) => return self.hear_side_score(seat, score),
            Event::RematchOffered(seat) => self.rematch = Some(seat),
            Event::WantsSeat(wants_seat) => {
                self.wants_seat = Some(wants_seat);
                return Some(evening::wish(wants_seat).to_owned());
            }
            _ => return self.note_absence(event, now),
        }
        None
    }

    /// Plays a reveal that stops at its last picture, for the guided round.
    pub(crate) fn reveal_for_good(
        &mut self,
        cups: Vec<Vec<u8>>,
        outcome: Outcome,
        after: Game,
        now: Time,
    ) {
        let round = self.round.take();
        self.reveal = round.map(|round| RevealShow::new(round, cups, outcome, self, now).held());
        self.game = after;
    }

    fn showdown(&self, bidding: &Bidding, outcome: &Outcome) -> String {
        self.speech.showdown(bidding, outcome, self.terms().drinking)
    }

    fn put_out(&mut self, seat: Seat, why: Out) -> String {
        self.out.push((seat, why));
        let news = self.departure(seat, why);
        if why == Out::Dice {
            return news;
        }
        self.game.drop_player(seat);
        self.absences.move_on();
        match self.game.winner() {
            Some(_) => news,
            None => format!("{news} {}", t!("The round is rolled again.")),
        }
    }

    /// Why a player is out, in a sentence.
    pub(crate) fn departure(&self, seat: Seat, why: Out) -> String {
        let who = self.speech.name(seat);
        match why {
            Out::Cheating(_) => {
                tp!(who, "You are out for cheating.", "{name} is out for cheating.")
            }
            Out::Dice if self.calls_hands() => {
                tp!(who, "You lost the match.", "{name} lost the match.")
            }
            Out::Dice => tp!(
                who,
                "You lost the last die and are out.",
                "{name} lost the last die and is out."
            ),
            Out::Left => {
                tp!(who, "You left the table and are out.", "{name} left the table and is out.")
            }
            Out::Timeout(step) => tp!(
                who,
                "You did not {step} in time and are out.",
                "{name} did not {step} in time and is out.",
                step = words::step(step)
            ),
        }
    }

    pub(crate) fn tick(&mut self, now: Time) {
        self.reveal.take_if(|reveal| reveal.is_over(now));
    }

    /// When the picture next changes by itself.
    pub fn deadline(&self, now: Time) -> Option<Time> {
        let saying = self.sayings.deadline(now).into_iter();
        if let Some(reveal) = &self.reveal {
            return saying.chain([reveal.next_change(now)]).min();
        }
        let left =
            self.absences.countdown(now).or(self.time_left(now)).filter(|left| !left.is_zero());
        let second = left.map(|left| match left.subsec_nanos() {
            0 => now + Duration::from_secs(1),
            part => now + Duration::from_nanos(part.into()),
        });
        saying.chain(second).chain(self.noticed().filter(|&at| at > now)).min()
    }

    /// The time left for the step in hand, if a clock is running.
    pub(crate) fn time_left(&self, now: Time) -> Option<Duration> {
        match self.wait? {
            (Wait::For { left, .. }, since) => Some((since + left?).saturating_sub(now)),
            _ => None,
        }
    }

    /// The time left for the bid in hand.
    fn bidding_time_left(&self, now: Time) -> Option<Duration> {
        let bidding = matches!(self.wait?.0, Wait::For { step: Step::Turn(_), .. });
        self.time_left(now).filter(|_| bidding && self.reveal.is_none())
    }

    /// How the table plays.
    pub fn terms(&self) -> &Terms {
        &self.genesis.terms
    }

    /// One's own seat; `None` for a spectator, and for an appointed witness.
    pub fn me(&self) -> Option<Seat> {
        self.me
    }

    /// The looks of whoever has this seat, which may be the witness's.
    pub fn avatar(&self, seat: Seat) -> Avatar {
        Avatar::of(self.genesis.signer(seat).map(|player| player.key).unwrap_or_default())
    }

    /// How many seats there are, those that are out included. A witness is not counted.
    pub fn seat_count(&self) -> usize {
        self.genesis.players.len()
    }

    /// How the game ended for this player, once it has.
    pub fn finish(&self) -> Option<&Finish> {
        self.finish.as_ref()
    }

    /// Whether a reveal is playing.
    pub fn is_revealing(&self) -> bool {
        self.reveal.is_some()
    }

    /// Whether the placings have taken the table's place.
    pub fn is_over(&self) -> bool {
        self.finish.is_some() && self.reveal.is_none()
    }

    /// Whether the player has hidden their cup from whoever sits beside them.
    pub fn is_cup_hidden(&self) -> bool {
        self.cup_hidden
    }

    /// The move being chosen, when the player is being asked for one.
    pub fn picker(&self) -> Option<&Picker> {
        self.picker.as_ref().filter(|_| self.reveal.is_none())
    }

    pub(crate) fn picker_mut(&mut self) -> Option<&mut Picker> {
        self.picker.as_mut().filter(|_| self.reveal.is_none())
    }

    /// The bidding, if it is this player's turn and they have not yet sent a legal move.
    pub fn unanswered_turn(&self) -> Option<Bidding> {
        self.picker.as_ref().filter(|_| self.sent.is_none()).map(Picker::bidding)
    }

    /// Whether a challenge of this player's has yet to be settled.
    pub fn is_challenging(&self) -> bool {
        let last = self.round.as_ref().and_then(|round| round.moves.last());
        let own = last.filter(|(seat, _)| self.me == Some(*seat)).map(|&(_, mv)| mv);
        self.sent.or(own).is_some_and(Move::is_challenge)
    }

    pub(crate) fn note_sent(&mut self, mv: Move) {
        if self.unanswered_turn().is_some_and(|bidding| bidding.check(mv).is_ok()) {
            self.sent = Some(mv);
        }
    }

    /// A move as it is said aloud at this table.
    pub fn spoken(&self, mv: Move) -> String {
        words::spoken(self.rules(), mv)
    }

    /// The same beside the name of whoever made it, where "liar" alone would seem to describe them.
    pub fn as_made(&self, mv: Move) -> String {
        match mv {
            Move::Liar => t!("a seat" | "called liar").to_owned(),
            Move::Exact => t!("a seat" | "called exact").to_owned(),
            _ => self.spoken(mv),
        }
    }

    pub(crate) fn offers(&self, invites: bool) -> Vec<Offer> {
        let may = |mv| self.picker().is_some_and(|picker| picker.bidding().check(mv).is_ok());
        let playing = self.seems_in_play() && self.halt.is_none();
        let has_odds = self.terms().hints && !self.is_over() && !self.cup_hidden;
        let offers = [
            (self.picker().is_some_and(|picker| picker.pick().is_some()), Offer::Bid),
            (may(Move::Liar), Offer::Liar),
            (may(Move::Exact), Offer::Exact),
            (self.callable_bid().is_some(), Offer::CallTrue),
            (self.callable_bid().is_some(), Offer::CallBluff),
            (self.is_revealing(), Offer::Skip),
            (self.offers_rematch(), Offer::Rematch),
            (self.is_over(), Offer::Review),
            (
                self.is_over()
                    && self.offers_rematch()
                    && self.me.is_some()
                    && self.rematch.is_none(),
                Offer::ChangeTerms,
            ),
            (self.wants_seat == Some(false), Offer::TakeSeat),
            (self.wants_seat == Some(true), Offer::Watch),
            (!self.is_seated(), Offer::Rename),
            (self.is_seated() || self.terms().spectator_chat, Offer::Chat),
            (playing, Offer::HideCup),
            (self.me.is_some(), Offer::React),
            (has_odds && !self.wants_odds, Offer::ShowOdds),
            (has_odds && self.wants_odds, Offer::HideOdds),
            (true, Offer::Proof),
            (!self.is_over(), Offer::Bids),
            (invites, Offer::ShowInvite),
            (true, Offer::Quit),
            (true, Offer::Help),
        ];
        let offers = offers.into_iter().filter_map(|(applies, offer)| applies.then_some(offer));
        let mut offers: Vec<Offer> = offers.collect();
        // Quitting and help stay last.
        offers.splice(offers.len() - 2..offers.len() - 2, self.clock_offers());
        offers
    }

    fn rules(&self) -> Rules {
        self.terms().rules
    }

    fn calls_hands(&self) -> bool {
        self.rules().set == RuleSet::CommonHand
    }

    fn offers_rematch(&self) -> bool {
        let may_open = self.wants_seat == Some(true) && self.terms().club.is_none();
        let is_due = match &self.finish {
            Some(end) => self.is_over() && end.over,
            None => self.absences.stuck,
        };
        is_due && (self.me.is_some() || may_open)
    }

    /// Whether this player still has something to lose by leaving.
    pub(crate) fn in_play(&self) -> bool {
        self.me.is_some_and(|me| self.game.dice()[me] > 0) && self.finish.is_none()
    }

    /// Like `in_play`, but it does not give away how a reveal that is still playing will end.
    fn seems_in_play(&self) -> bool {
        match (&self.reveal, self.me) {
            (Some(reveal), Some(me)) => reveal.before.dice()[me] > 0,
            _ => self.in_play(),
        }
    }

    fn awaits_return(&self) -> bool {
        matches!(self.wait, Some((Wait::Return(_), _)))
    }

    /// The round on the screen, which during a reveal is the one that has just ended.
    fn shown(&self) -> Option<&RoundSoFar> {
        self.reveal.as_ref().map(|reveal| &reveal.round).or(self.round.as_ref())
    }

    /// Whose turn the screen shows it to be.
    fn bidder(&self) -> Option<Seat> {
        let bidding = self.shown()?.bidding;
        (bidding.challenge().is_none() && self.halt.is_none()).then(|| bidding.turn())
    }
}
