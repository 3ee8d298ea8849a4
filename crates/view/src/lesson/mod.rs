//! The lessons: the real table and the real rules, with known cups and a coach.

mod drills;
mod first_round;

use liars_dice_language::{t, text};
use liars_dice_protocol::{Cup, Event, Genesis, Key, Nonce, Player, Terms, Text, Time};
use liars_dice_rules::{Bidding, Game, Move, Rules, Seat, words};

use self::drills::Drill;
use crate::{Controls, Offer, Picker, TableView, table::Manner};

const YOU: Seat = Seat(0);
const ANNE: Seat = Seat(1);
const JACK: Seat = Seat(2);

/// What a lesson teaches.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "`describe` describes each")]
pub enum Topic {
    FirstRound,
    Aces,
    Palifico,
    Exact,
}

impl Topic {
    /// Every lesson, in the order in which to take them.
    pub const ALL: &[Self] = &[Self::FirstRound, Self::Aces, Self::Palifico, Self::Exact];

    /// Its name, and a word about it.
    pub fn describe(self) -> (&'static str, &'static str) {
        match self {
            Self::FirstRound => (t!("The guided round"), t!("the whole game, in two minutes")),
            Self::Aces => (t!("Bidding on aces"), t!("halve the bid, and double it again")),
            Self::Palifico => (t!("Palifico"), t!("the round after you fall to one die")),
            Self::Exact => (t!("The exact call"), t!("win a lost die back")),
        }
    }

    /// One word for it, as in an address.
    pub const fn name(self) -> &'static str {
        match self {
            Self::FirstRound => "round",
            Self::Aces => "aces",
            Self::Palifico => "palifico",
            Self::Exact => "exact",
        }
    }

    /// The lesson to take after this one.
    pub fn next(self) -> Option<Self> {
        Self::ALL.get(self as usize + 1).copied()
    }

    const fn drill(self) -> Option<&'static Drill> {
        match self {
            Self::FirstRound => None,
            Self::Aces => Some(&drills::ACES),
            Self::Palifico => Some(&drills::PALIFICO),
            Self::Exact => Some(&drills::EXACT),
        }
    }
}

/// One round against two scripted players, with a coach.
pub struct Lesson {
    topic: Topic,
    table: TableView,
    controls: Controls,
    cups: Vec<Vec<u8>>,
    game: Game,
    bidding: Bidding,
    moves: usize,
    page: usize,
    /// A legal move that the pupil has just tried, and that would miss the point of a drill.
    astray: Option<Move>,
}

impl Lesson {
    /// The guided round's first page, for a pupil of this name.
    pub fn new(name: &Text, controls: Controls) -> Self {
        Self::on(Topic::FirstRound, name, controls)
    }

    /// The first page of any lesson.
    pub fn on(topic: Topic, name: &Text, controls: Controls) -> Self {
        let (rules, cups, opener) = match topic.drill() {
            Some(drill) => (Rules::new(drill.set), drill.cups, drill.opener),
            None => (Rules::default(), first_round::CUPS, ANNE),
        };
        let other = |name| Text::name(name).expect("the name is short");
        let player = |(seat, name)| {
            Player::new(Key([seat; 32]), name, Nonce::default(), (seat > 0).then_some(Key([0; 32])))
        };
        let players = (0..).zip([name.clone(), other("Anne"), other("Jack")]).map(player);
        let genesis = Genesis::new(Terms::new(rules), players.collect());
        let (game, number) = game_with(rules, cups, opener);
        let opening = game.open(opener.index() as u64);
        let mut table =
            TableView::new(genesis, Some(YOU), game.clone(), Vec::new(), Manner::new(controls));
        let cup = Some(Cup(cups[YOU].to_vec()));
        table.apply(&Event::Round { number, opening, cup }, Time::ZERO);
        let cups = cups.map(Vec::from).into();
        let (moves, page, astray) = Default::default();
        Self { topic, table, controls, cups, game, bidding: opening, moves, page, astray }
    }

    /// What it teaches.
    pub fn topic(&self) -> Topic {
        self.topic
    }

    /// The table to draw.
    pub fn table(&self) -> &TableView {
        &self.table
    }

    /// The move being chosen, when it is the pupil's turn.
    pub fn picker_mut(&mut self) -> Option<&mut Picker> {
        self.table.picker_mut()
    }

    /// Whether the coach is waiting for [`go_on`](Self::go_on).
    pub fn waits(&self) -> bool {
        !self.table.is_revealing() && self.table.picker().is_none()
    }

    /// Whether the coach has said everything.
    pub fn is_finished(&self, now: Time) -> bool {
        self.table.reveal.as_ref().is_some_and(|reveal| reveal.is_decided(now))
    }

    /// Turns the page, or lets the next player move.
    pub fn go_on(&mut self, now: Time) {
        let drill = self.topic.drill();
        let pages = drill.map_or(first_round::INTRODUCTION.len(), |it| it.introduction.len());
        if !self.waits() {
            return;
        }
        self.page = pages.min(self.page + 1);
        match drill {
            _ if self.page < pages => {}
            _ if self.bidding.turn() == YOU => {
                self.table.apply(&Event::Turn(self.bidding), now);
            }
            Some(drill) => self.play(drill.turns[self.moves].0, now),
            None => self.play(self.first_round_move(), now),
        }
    }

    /// Makes the move of whoever's turn it is. An illegal one changes nothing. After the guided
    /// round, nor does one that would miss the point of the lesson, and the coach says so.
    pub fn play(&mut self, mv: Move, now: Time) {
        let Ok(after) = self.bidding.play(mv) else { return };
        self.astray = self.topic.drill().filter(|it| it.turns[self.moves].0 != mv).map(|_| mv);
        if self.astray.is_some() {
            return;
        }
        self.table.apply(&Event::Move(self.bidding.turn(), mv), now);
        self.bidding = after;
        self.moves += 1;
        match after.settle(&self.cups) {
            Ok(outcome) => {
                self.game.apply(&outcome);
                self.table.reveal_for_good(self.cups.clone(), outcome, self.game.clone(), now);
            }
            Err(_) => drop(self.table.apply(&Event::Turn(after), now)),
        }
    }

    /// What the coach says now.
    pub fn coach(&self, now: Time) -> String {
        match self.topic.drill() {
            _ if self.table.is_revealing() && !self.is_finished(now) => {
                t!("The cups come up one by one, and every die that counts lights up.").to_owned()
            }
            None => self.first_round_coaching(),
            Some(drill) if self.page < drill.introduction.len() => {
                text(drill.introduction[self.page]).to_owned()
            }
            Some(drill) => match (drill.turns.get(self.moves), self.astray) {
                (None, _) => text(drill.moral).to_owned(),
                (Some(&(_, words)), _) if self.bidding.turn() != YOU => text(words).to_owned(),
                (Some(&(mv, words)), None) => format!("{} {}", text(words), self.how_to_play(mv)),
                (Some(&(mv, _)), Some(tried)) => t!(
                    "{bid} is legal, but it would miss the point of this lesson. {advice}",
                    bid = words::capital(&self.table.spoken(tried)),
                    advice = self.how_to_play(mv)
                ),
            },
        }
    }

    fn how_to_play(&self, mv: Move) -> String {
        let (bid, offer) =
            (self.table.spoken(mv), if mv == Move::Exact { Offer::Exact } else { Offer::Liar });
        match (mv.is_challenge(), self.controls) {
            (true, Controls::Buttons) => {
                t!("Press {button}, and confirm.", button = offer.button())
            }
            (true, _) => {
                t!("Press {key}, then enter, to call {call}.", key = offer.key(), call = bid)
            }
            (false, Controls::Buttons) => t!("Choose {bid}, and press Bid.", bid),
            (false, _) => t!("Choose {bid}, or type {mv}, and press enter.", bid, mv),
        }
    }
}

/// A game that has come down to the dice in `cups`, and the number of its coming round. `opener`
/// loses last, so the rules themselves have that seat open, and make the round special if it is.
fn game_with(rules: Rules, cups: [&[u8]; 3], opener: Seat) -> (Game, u32) {
    let (mut game, mut round) = (Game::new(rules, cups.len()).expect("three can play"), 1);
    for seat in opener.clockwise(cups.len()).skip(1).chain([opener]) {
        for _ in cups[seat].len()..rules.dice.into() {
            let twos: Vec<_> = game.dice().iter().map(|&held| vec![2; held.into()]).collect();
            let bluff = Bidding::new(rules, game.dice(), seat, false).ok().and_then(|opening| {
                opening.play(Move::bid(1, 6)).ok()?.play(Move::Liar).ok()?.settle(&twos).ok()
            });
            game.apply(&bluff.expect("one six may open, and be challenged"));
            round += 1;
        }
    }
    (game, round)
}
