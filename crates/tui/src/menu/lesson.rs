//! The guided round: the real table and the real rules, with known cups and a coach.

use liars_dice_protocol::{Cup, Genesis, Key, Nonce, Player, Terms, Text, Time};
use liars_dice_rules::{Bidding, Game, Move, RuleSet, Rules, Seat};
use ratatui::{
    crossterm::event::{Event, KeyCode},
    layout::Rect,
    style::Style,
    text::{Line, Span},
};

use crate::{
    company::Company,
    field::Field,
    keys::pressed,
    paint::{Canvas, Hint, inset, last_row, rows, wrap},
    table::{Around, Show, Table},
    words,
};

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

pub(super) struct Lesson {
    table: Table,
    game: Game,
    bidding: Bidding,
    page: usize,
    typed: Field,
    refusal: Option<String>,
}

impl Lesson {
    pub fn new(name: &Text) -> Option<Self> {
        let rules = Rules::new(RuleSet::Pirates);
        let names = [name.clone(), Text::name("Anne").ok()?, Text::name("Jack").ok()?];
        let player = |(seat, name)| {
            Player::new(Key([seat; 32]), name, Nonce::default(), (seat > 0).then_some(Key([0; 32])))
        };
        let genesis = Genesis::new(Terms::new(rules), (0..).zip(names).map(player).collect());
        let game = Game::new(rules, CUPS.len()).ok()?;
        let bidding = game.open(ANNE as u64);
        let mut table = Table::new(genesis, Some(YOU), game.clone(), Vec::new());
        table.deal(1, bidding, Cup(CUPS[YOU].to_vec()));
        Some(Self { table, game, bidding, page: 0, typed: Field::new("", 40), refusal: None })
    }

    /// Takes a key, and says whether the lesson goes on.
    pub fn input(&mut self, event: &Event, now: Time) -> bool {
        let Some(key) = pressed(event) else { return true };
        self.refusal = None;
        match (key, &mut self.table.picker, &self.table.show) {
            (KeyCode::Esc, ..) if !self.typed.is_empty() => drop(self.typed.take()),
            (KeyCode::Esc | KeyCode::Char('q'), ..) => return false,
            (KeyCode::Enter, _, Some(show)) => return !show.is_decided(now),
            (_, _, Some(_)) => {}
            (KeyCode::Enter, Some(picker), _) => match picker.resolve(&self.typed.take()) {
                Ok(mv) => self.play(mv, now),
                Err(why) => self.refusal = Some(why),
            },
            (KeyCode::Up | KeyCode::Down | KeyCode::Left | KeyCode::Right, Some(picker), _) => {
                picker.step_from(&self.typed.take(), key);
            }
            (_, Some(_), _) => self.typed.edit(event),
            (KeyCode::Enter | KeyCode::Char(' '), ..) if self.page + 1 < INTRODUCTION.len() => {
                self.page += 1
            }
            (KeyCode::Enter | KeyCode::Char(' '), ..) => self.play(self.scripted(), now),
            _ => {}
        }
        true
    }

    /// Anne creeps up, and Jack overreaches on his second turn, so that there is a bluff to call.
    fn scripted(&self) -> Move {
        let script = match (self.moves(), self.bidding.turn()) {
            (0, _) => Move::bid(2, 3),
            (1, _) => Move::bid(3, 4),
            (3, ANNE) => self.bidding.raises().first().copied().unwrap_or(Move::Liar),
            (4, JACK) => Move::bid(9, 6),
            _ => Move::Liar,
        };
        if self.bidding.check(script).is_ok() { script } else { Move::Liar }
    }

    fn moves(&self) -> usize {
        self.table.round.as_ref().map_or(0, |round| round.moves.len())
    }

    fn play(&mut self, mv: Move, now: Time) {
        let Ok(after) = self.bidding.play(mv) else { return };
        self.table.play(self.bidding.turn(), mv);
        self.bidding = after;
        let cups: Vec<_> = CUPS.map(Vec::from).into();
        match after.settle(&cups).ok().zip(self.table.round.clone()) {
            Some((outcome, round)) => {
                self.game.apply(&outcome);
                let show = Show::new(round, cups, outcome, &self.table, now).held();
                self.table.reveal(show, self.game.clone());
            }
            None => self.table.turn(after),
        }
    }

    pub fn deadline(&self, now: Time) -> Option<Time> {
        self.table.deadline(now)
    }

    fn coach(&self, now: Time) -> String {
        let standing =
            self.bidding.standing().map(|(_, bid)| words::spoken(self.bidding.rules(), bid));
        let standing = standing.unwrap_or_default();
        match (&self.table.show, self.moves()) {
            (Some(show), _) if !show.is_decided(now) => {
                "The cups come up one by one, and every die that counts lights up.".to_owned()
            }
            (Some(show), _) => {
                let verdict = match show.outcome.loser {
                    Some(YOU) if show.outcome.bidder == YOU => "Too few: your bid was false, and it costs you a die.",
                    Some(YOU) => "There were enough: the bid was true, so your call costs you a die.",
                    Some(loser) if loser == show.outcome.bidder => "Too few: well called! The bluffer loses a die.",
                    _ => "There were enough, so the caller loses a die.",
                };
                format!("{verdict} Then everyone rolls again. That is the whole game: you are ready to play.")
            }
            (_, 0) => INTRODUCTION[self.page].to_owned(),
            (_, 1) => format!(
                "Anne bids {standing}: she claims that at least two of the 15 dice are threes or \
                 skulls. Jack must now bid higher, or call her a liar."
            ),
            (_, 2) => "Your turn. You hold three fours yourself, so Jack's bid is true, and you should \
                       raise. Press ↑ or → to try bids, and watch the odds. Four fours is safe. Enter bids."
                .to_owned(),
            (_, 3) => format!(
                "You bid {standing}. About a third of the dice that you cannot see will match any \
                 face, skulls included. Now it is Anne's problem."
            ),
            (_, 4) => format!("Anne raises to {standing}. Bids only go up, so sooner or later one is a lie."),
            (_, 5) => "Nine sixes? You hold two, so Jack needs seven of the other ten dice. Look at the \
                       odds. Press l, then enter, to call him a liar."
                .to_owned(),
            _ => "A bold raise! Let us see whether Anne believes it.".to_owned(),
        }
    }

    pub fn draw(&self, canvas: &mut Canvas, screen: Rect, now: Time) {
        let look = canvas.look;
        let around = Around { company: &Company::default(), typed: self.typed.value(), now };
        let plan = self.table.draw(canvas, screen, around);
        let text = match &self.refusal {
            Some(refusal) => Line::styled(refusal, look.gold()),
            None => Line::styled(self.coach(now), Style::new().bold()),
        };
        let area = plan.side.map_or(rows(plan.below, 0, 5), |(_, side)| side);
        let inner = inset(canvas.panel(area, Span::styled("Coach", look.gold()), true), 1, 0);
        canvas.lines(inner, wrap(&text, inner.width));
        if !self.typed.is_empty() {
            canvas.tag(last_row(area), self.typed.line(40));
        }
        let hints: &[Hint] = match (&self.table.show, &self.table.picker) {
            (Some(show), _) if show.is_decided(now) => &[("enter", "finish")],
            (Some(_), _) => &[("esc", "back")],
            (_, Some(_)) => &[("↑↓←→", "choose"), ("enter", "bid"), ("l", "liar"), ("esc", "back")],
            _ => &[("enter", "go on"), ("esc", "back")],
        };
        canvas.key_bar(plan.keys, hints);
    }
}
