//! The guided round: the real table and the real rules, with known cups and a coach.

use liars_dice_protocol::{Cup, Event, Genesis, Key, Nonce, Player, Terms, Text, Time};
use liars_dice_rules::{Bidding, Game, Move, RuleSet, Rules, Seat, words};

use crate::{Controls, Picker, TableView, table::Manner};

const YOU: Seat = 0;
const ANNE: Seat = 1;
const JACK: Seat = 2;
const CUPS: [[u8; 5]; 3] = [[1, 2, 4, 4, 6], [2, 3, 3, 4, 5], [1, 3, 4, 5, 6]];

/// What the coach says before the first move, a page at a time.
const INTRODUCTION: [&str; 2] = [
    "Everyone rolls five dice under a cup. Yours are at the bottom, and only you can see them. \
     You win by being the last player with any dice left.",
    "Players take turns to bid on all 15 dice at once, the hidden ones too. The skull is wild: it \
     counts as any face. So you hold three fours: two real ones and a skull.",
];

/// One round against two scripted players, with a coach.
pub struct Lesson {
    table: TableView,
    controls: Controls,
    game: Game,
    bidding: Bidding,
    moves: usize,
    page: usize,
}

impl Lesson {
    /// The lesson's first page, for a pupil of this name.
    pub fn new(name: &Text, controls: Controls) -> Self {
        let rules = Rules::new(RuleSet::Pirates);
        let other = |name| Text::name(name).expect("the name is short");
        let player = |(seat, name)| {
            Player::new(Key([seat; 32]), name, Nonce::default(), (seat > 0).then_some(Key([0; 32])))
        };
        let players = (0..).zip([name.clone(), other("Anne"), other("Jack")]).map(player);
        let genesis = Genesis::new(Terms::new(rules), players.collect());
        let game = Game::new(rules, CUPS.len()).expect("three can play pirates");
        let opening = game.open(ANNE as u64);
        let mut table =
            TableView::new(genesis, Some(YOU), game.clone(), Vec::new(), Manner::new(controls));
        let cup = Some(Cup(CUPS[YOU].to_vec()));
        table.apply(&Event::Round { number: 1, opening, cup }, Time::ZERO);
        Self { table, controls, game, bidding: opening, moves: 0, page: 0 }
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

    /// Turns the page, or lets the next of the others move.
    pub fn go_on(&mut self, now: Time) {
        if self.page + 1 < INTRODUCTION.len() {
            self.page += 1;
        } else if self.waits() {
            self.play(self.scripted(), now);
        }
    }

    /// Anne creeps up, and Jack overreaches on his second turn, so that there is a bluff to call.
    fn scripted(&self) -> Move {
        let script = match (self.moves, self.bidding.turn()) {
            (0, _) => Move::bid(2, 3),
            (1, _) => Move::bid(3, 4),
            (3, ANNE) => self.bidding.raises().first().copied().unwrap_or(Move::Liar),
            (4, JACK) => Move::bid(9, 6),
            _ => Move::Liar,
        };
        if self.bidding.check(script).is_ok() { script } else { Move::Liar }
    }

    /// Makes the move of whoever's turn it is. An illegal one changes nothing.
    pub fn play(&mut self, mv: Move, now: Time) {
        let Ok(after) = self.bidding.play(mv) else { return };
        self.table.apply(&Event::Move(self.bidding.turn(), mv), now);
        (self.bidding, self.moves) = (after, self.moves + 1);
        let cups: Vec<_> = CUPS.map(Vec::from).into();
        match after.settle(&cups) {
            Ok(outcome) => {
                self.game.apply(&outcome);
                self.table.reveal_for_good(cups, outcome, self.game.clone(), now);
            }
            Err(_) => drop(self.table.apply(&Event::Turn(after), now)),
        }
    }

    /// What the coach says now.
    pub fn coach(&self, now: Time) -> String {
        let standing = self.bidding.standing();
        let standing =
            standing.map(|(_, bid)| words::spoken(self.bidding.rules(), bid)).unwrap_or_default();
        let (try_bids, bid, call) = match self.controls {
            Controls::Buttons => ("Try some bids", "Then press Bid", "Press Liar, and confirm,"),
            _ => ("Press ↑ or → to try bids", "Enter bids", "Press l, then enter,"),
        };
        match (&self.table.reveal, self.moves) {
            (Some(reveal), _) if !reveal.is_decided(now) => {
                "The cups come up one by one, and every die that counts lights up.".to_owned()
            }
            (Some(reveal), _) => {
                let moral = match reveal.outcome.loser {
                    Some(YOU) if reveal.outcome.bidder == YOU => {
                        "Too few: your bid was false, and it costs you a die."
                    }
                    Some(YOU) => {
                        "There were enough: the bid was true, so your call costs you a die."
                    }
                    Some(loser) if loser == reveal.outcome.bidder => {
                        "Too few: well called! The bluffer loses a die."
                    }
                    _ => "There were enough, so the caller loses a die.",
                };
                format!(
                    "{moral} Then everyone rolls again. That is the whole game: you are ready to play."
                )
            }
            (_, 0) => INTRODUCTION[self.page].to_owned(),
            (_, 1) => format!(
                "Anne bids {standing}: she claims that at least two of the 15 dice are threes or \
                 skulls. Jack must now bid higher, or call her a liar."
            ),
            (_, 2) => format!(
                "Your turn. You hold three fours yourself, so Jack's bid is true, and you should \
                 raise. {try_bids}, and watch the odds. Four fours is safe. {bid}."
            ),
            (_, 3) => format!(
                "You bid {standing}. About a third of the dice that you cannot see will match any \
                 face, skulls included. Now it is Anne's problem."
            ),
            (_, 4) => format!(
                "Anne raises to {standing}. Bids only go up, so sooner or later one is a lie."
            ),
            (_, 5) => format!(
                "Nine sixes? You hold two, so Jack needs seven of the other ten dice. Look at the \
                 odds. {call} to call him a liar."
            ),
            _ => "A bold raise! Let us see whether Anne believes it.".to_owned(),
        }
    }
}
