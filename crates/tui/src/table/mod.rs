//! One game as its player sees it, folded from events.

mod draw;
mod ending;
mod felt;
mod layout;
mod pages;
mod picker;
mod seats;
mod show;
mod speech;
mod status;
mod turn;

use std::{sync::Arc, time::Duration};

use liars_dice_protocol::{
    Cup, Event, Finish, Genesis, Halt, Out, Seats, Step, Terms, Time, Wait, round::Showdown,
};
use liars_dice_rules::{Bidding, Game, Move, RuleSet, Rules, Seat};

pub use self::show::reveal_length;
pub(crate) use self::{draw::Around, layout::Plan, picker::Picker, show::Show};
use crate::paint::dice::{Die, Tone};

/// Reveals closer together than this are old news being caught up on, and are not played.
const CATCHING_UP: Duration = Duration::from_millis(250);

/// A reveal is cut short once the next round has had this many moves.
const MOVES_BEHIND: usize = 4;

#[derive(Clone, Debug)]
pub(crate) struct Round {
    pub number: u32,
    pub bidding: Bidding,
    pub moves: Vec<(Seat, Move)>,
    pub cup: Cup,
}

pub(crate) struct Table {
    genesis: Genesis,
    pub names: Vec<String>,
    pub me: Option<Seat>,
    game: Game,
    /// The round in play, once it is dealt.
    pub round: Option<Round>,
    /// The move being chosen, on one's own turn.
    pub picker: Option<Picker>,
    /// The reveal being played. The rest of the table has already moved on.
    pub show: Option<Show>,
    /// The last showdown: its round, what was checked, and when it came.
    proof: Option<(u32, Arc<Showdown>, Time)>,
    out: Vec<(Seat, Out)>,
    /// What the table waits for, and since when.
    wait: Option<(Wait, Time)>,
    /// Who is said to be out of time, by how many, of how many needed.
    accused: Option<(Seat, usize, usize)>,
    paused: Seats,
    stalled: bool,
    halt: Option<Halt>,
    finish: Option<Finish>,
    pub rematch: Option<Seat>,
    pub cup_hidden: bool,
}

impl Table {
    pub fn new(genesis: Genesis, me: Option<Seat>, game: Game, out: Vec<(Seat, Out)>) -> Self {
        Self {
            names: genesis.names(),
            genesis,
            me,
            game,
            round: None,
            picker: None,
            show: None,
            proof: None,
            out,
            wait: None,
            accused: None,
            paused: Seats::default(),
            stalled: false,
            halt: None,
            finish: None,
            rematch: None,
            cup_hidden: false,
        }
    }

    /// Folds in an event, and returns any news that is worth keeping in the table talk.
    pub fn apply(&mut self, event: Event, now: Time) -> Option<String> {
        match event {
            Event::Round { number, opening, cup } => {
                self.deal(number, opening, cup.unwrap_or_default())
            }
            Event::Turn(bidding) => self.turn(bidding),
            Event::Move(seat, mv) => self.play(seat, mv),
            Event::Reveal(reveal) => {
                let (showdown, last) = (reveal.showdown, self.proof.take());
                let round = Round {
                    number: reveal.round,
                    bidding: showdown.closing,
                    moves: showdown.moves.clone(),
                    cup: self.round.take().map(|round| round.cup).unwrap_or_default(),
                };
                let show = Show::new(round, showdown.cups.clone(), showdown.outcome, self, now);
                let news = self.reveal(show, reveal.game);
                if last.is_some_and(|(.., at)| now < at + CATCHING_UP) {
                    self.show = None;
                }
                self.proof = Some((reveal.round, showdown, now));
                return Some(news);
            }
            Event::Out(seat, why) => return Some(self.put_out(seat, why)),
            Event::Cheated(seat, kind) => {
                return Some(format!("{} cheated: {kind}. The log has the proof.", self.who(seat)));
            }
            Event::Waiting(wait) => {
                let step = |wait: Wait| match wait {
                    Wait::For { step, .. } => Some(step),
                    _ => None,
                };
                if self.wait.replace((wait, now)).map(|(old, _)| step(old)) != Some(step(wait)) {
                    (self.accused, self.stalled) = (None, false);
                }
            }
            Event::Accused { seat, by, needed } => self.accused = Some((seat, by.len(), needed)),
            Event::Paused(seat, true) => {
                self.paused = self.paused.with(seat);
                return Some(format!("{} paused, and will time nobody out.", self.who(seat)));
            }
            Event::Paused(seat, false) => {
                self.paused = self.paused.without(seat);
                return Some(format!("{} started the clock again.", self.who(seat)));
            }
            Event::Stalled => self.stalled = true,
            Event::Halted(halt) => (self.halt, self.picker, self.wait) = (Some(halt), None, None),
            Event::End(finish) => {
                (self.finish, self.picker, self.wait) = (Some(finish), None, None)
            }
            Event::RematchOffered(seat) => self.rematch = Some(seat),
            _ => {}
        }
        None
    }

    pub fn deal(&mut self, number: u32, bidding: Bidding, cup: Cup) {
        self.round = Some(Round { number, bidding, moves: Vec::new(), cup });
        (self.picker, self.accused, self.stalled) = (None, None, false);
    }

    pub fn turn(&mut self, bidding: Bidding) {
        let mine = self.me == Some(bidding.turn()) && !self.is_bot(bidding.turn());
        self.picker = mine.then(|| Picker::new(bidding));
    }

    pub fn play(&mut self, seat: Seat, mv: Move) {
        let Some(round) = &mut self.round else { return };
        round.bidding = round.bidding.play(mv).unwrap_or(round.bidding);
        round.moves.push((seat, mv));
        self.picker = None;
        if round.moves.len() >= MOVES_BEHIND {
            self.show = None;
        }
    }

    /// Starts a reveal, and returns its result in words.
    pub fn reveal(&mut self, show: Show, after: Game) -> String {
        let news = self.verdict(&show);
        (self.show, self.game, self.round, self.picker) = (Some(show), after, None, None);
        news
    }

    fn put_out(&mut self, seat: Seat, why: Out) -> String {
        self.out.push((seat, why));
        let news = match why {
            Out::Cheating(_) => {
                format!("{} {} out for cheating.", self.who(seat), self.verb(seat, "are", "is"))
            }
            Out::Dice if self.calls_hands() => format!("{} lost the match.", self.who(seat)),
            _ => format!("{} {why} and {} out.", self.who(seat), self.verb(seat, "are", "is")),
        };
        if why == Out::Dice {
            return news;
        }
        self.game.drop_player(seat);
        (self.round, self.picker, self.accused) = (None, None, None);
        match self.game.winner() {
            Some(_) => news,
            None => format!("{news} The round is rolled again."),
        }
    }

    pub fn tick(&mut self, now: Time) {
        self.show.take_if(|show| show.is_over(now));
    }

    pub fn deadline(&self, now: Time) -> Option<Time> {
        if let Some(show) = &self.show {
            return Some(show.next_change(now));
        }
        let left = self.time_left(now).filter(|left| !left.is_zero());
        let second = left.map(|left| match left.subsec_nanos() {
            0 => now + Duration::from_secs(1),
            part => now + Duration::from_nanos(part.into()),
        });
        second.into_iter().chain(self.noticed().filter(|&at| at > now)).min()
    }

    /// The time left for the step in hand, if a clock is running.
    fn time_left(&self, now: Time) -> Option<Duration> {
        match self.wait? {
            (Wait::For { left, .. }, since) => Some((since + left?).saturating_sub(now)),
            _ => None,
        }
    }

    /// The time left for the bid in hand.
    fn clock(&self, now: Time) -> Option<Duration> {
        let bidding = matches!(self.wait?.0, Wait::For { step: Step::Turn(_), .. });
        self.time_left(now).filter(|_| bidding && self.show.is_none())
    }

    pub fn terms(&self) -> &Terms {
        &self.genesis.terms
    }

    pub fn rules(&self) -> Rules {
        self.terms().rules
    }

    fn calls_hands(&self) -> bool {
        self.rules().set == RuleSet::CommonHand
    }

    /// Whether the placings have taken the table's place.
    pub fn is_over(&self) -> bool {
        self.finish.is_some() && self.show.is_none()
    }

    /// Whether nothing more will be played, though a last reveal may still be showing.
    pub fn has_ended(&self) -> bool {
        self.finish.is_some() || self.halt.is_some()
    }

    pub fn offers_rematch(&self) -> bool {
        self.is_over() && self.me.is_some() && self.finish.as_ref().is_some_and(|end| end.over)
    }

    /// Whether this player still has something to lose by leaving.
    pub fn in_play(&self) -> bool {
        self.me.is_some_and(|me| self.game.dice()[me] > 0) && !self.has_ended()
    }

    /// Whether this player is in play as far as the screen has told, which is not how a reveal ends.
    pub fn seems_in_play(&self) -> bool {
        match (&self.show, self.me) {
            (Some(show), Some(me)) => show.before.dice()[me] > 0,
            _ => self.in_play(),
        }
    }

    /// Whether this player is being asked for a move.
    pub fn prompts(&self) -> bool {
        self.picker.is_some() && self.show.is_none()
    }

    pub fn awaits_return(&self) -> bool {
        matches!(self.wait, Some((Wait::Return(_), _)))
    }

    pub fn has_proof(&self) -> bool {
        self.proof.is_some()
    }

    /// The round on the screen.
    fn shown(&self) -> Option<&Round> {
        self.show.as_ref().map(|show| &show.round).or(self.round.as_ref())
    }

    /// Whose turn the screen shows it to be.
    fn bidder(&self) -> Option<Seat> {
        let bidding = self.shown()?.bidding;
        (bidding.challenge().is_none() && self.halt.is_none()).then(|| bidding.turn())
    }

    fn is_bot(&self, seat: Seat) -> bool {
        self.genesis.players[seat].owner.is_some()
    }

    fn die(&self, face: u8, tone: Tone) -> Die {
        match (face, self.rules().set) {
            (1, RuleSet::Pirates) => Die::Skull(tone),
            _ => Die::Face(face, tone),
        }
    }
}
