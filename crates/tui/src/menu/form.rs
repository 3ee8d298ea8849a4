//! Choosing a table's terms.

use liars_dice_bots::Level;
use liars_dice_protocol::{Terms, Text};
use liars_dice_rules::{MAX_DICE, MAX_SEATS, RuleSet};
use ratatui::{
    crossterm::event::{Event, KeyCode},
    layout::Rect,
    text::{Line, Span},
};

use super::Choice;
use crate::{
    Look,
    field::Field,
    keys::step,
    paint::{Canvas, fit, inset, last_row, middle, row, rows, wrap_all},
    words,
};

const VALUE_WIDTH: u16 = 44;
const TURN_TIMES: [u32; 6] = [0, 15, 30, 60, 120, 300];

/// What a form settles.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Setup {
    /// The player's name.
    pub name: Text,
    /// The table's terms.
    pub terms: Terms,
    /// For a game against bots, how many.
    pub bots: usize,
    /// How well they play.
    pub level: Level,
    /// Whether an open table is listed on the local network.
    pub listed: bool,
    /// Whether friends may be far away.
    pub internet: bool,
}

impl Setup {
    /// Two medium bots, or an unlisted table on the local network.
    pub fn new(name: Text, terms: Terms) -> Self {
        Self { name, terms, bots: 2, level: Level::Bosun, listed: false, internet: false }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Row {
    Rules,
    Bots,
    Level,
    Dice,
    Hands,
    Clock,
    Hints,
    Drinking,
    Wager,
    Reach,
    Listed,
    Name,
}

pub(super) struct Form {
    setup: Setup,
    /// Whether it opens a table to friends.
    open: bool,
    cursor: usize,
    name: Field,
    wager: Field,
}

impl Form {
    pub fn new(setup: &Setup, open: bool) -> Self {
        let wager = setup.terms.wager.as_ref().map(Text::to_string).unwrap_or_default();
        let name = Field::new(&setup.name.to_string(), Text::MAX_NAME);
        Self {
            setup: setup.clone(),
            open,
            cursor: 0,
            name,
            wager: Field::new(&wager, Text::MAX_WAGER),
        }
    }

    fn rows(&self) -> Vec<Row> {
        let hands = self.setup.terms.rules.set == RuleSet::CommonHand;
        let rows = [
            (Row::Rules, true),
            (Row::Bots, !self.open && !hands),
            (Row::Level, !self.open),
            (Row::Dice, !hands),
            (Row::Hands, hands),
            (Row::Clock, self.open),
            (Row::Hints, true),
            (Row::Drinking, true),
            (Row::Wager, true),
            (Row::Reach, self.open),
            (Row::Listed, self.open),
            (Row::Name, true),
        ];
        rows.into_iter().filter(|(_, shown)| *shown).map(|(row, _)| row).collect()
    }

    pub fn input(&mut self, key: Option<KeyCode>, event: &Event) {
        let rows = self.rows();
        match (key, rows[self.cursor]) {
            (Some(key @ (KeyCode::Up | KeyCode::BackTab | KeyCode::Down | KeyCode::Tab)), _) => {
                self.cursor =
                    step(self.cursor, rows.len(), matches!(key, KeyCode::Down | KeyCode::Tab));
            }
            (_, Row::Name) => self.name.edit(event),
            (_, Row::Wager) => self.wager.edit(event),
            (Some(key @ (KeyCode::Left | KeyCode::Right | KeyCode::Char(' '))), row) => {
                self.change(row, key != KeyCode::Left);
            }
            _ => {}
        }
    }

    fn change(&mut self, row: Row, forward: bool) {
        fn next<T: Copy + PartialEq>(
            value: &mut T,
            all: impl IntoIterator<Item = T>,
            forward: bool,
        ) {
            let all: Vec<T> = all.into_iter().collect();
            let at = all.iter().position(|other| other == value).unwrap_or_default();
            *value = all[step(at, all.len(), forward)];
        }
        let Setup { terms, bots, level, listed, internet, .. } = &mut self.setup;
        match row {
            Row::Rules => next(&mut terms.rules.set, RuleSet::ALL, forward),
            Row::Bots => next(bots, 1..MAX_SEATS, forward),
            Row::Level => next(level, Level::ALL, forward),
            Row::Dice => next(&mut terms.rules.dice, 1..=MAX_DICE, forward),
            Row::Hands => next(&mut terms.rules.hands, 1..=7, forward),
            Row::Clock => next(&mut terms.turn_time, TURN_TIMES, forward),
            Row::Hints => terms.hints ^= true,
            Row::Drinking => terms.drinking ^= true,
            Row::Reach => *internet ^= true,
            Row::Listed => *listed ^= true,
            Row::Wager | Row::Name => {}
        }
    }

    /// The form as filled in, or what is wrong with it.
    pub fn finish(&self) -> Result<Setup, String> {
        let mut setup = self.setup.clone();
        setup.name = Text::name(self.name.value()).map_err(|why| words::sentence(&why))?;
        setup.terms.wager = Text::wager(self.wager.value()).ok();
        Ok(setup)
    }

    /// What to ask for: `setup`, less whatever this kind of game has no use for.
    pub fn choice(&self, mut setup: Setup) -> Choice {
        if setup.terms.rules.set == RuleSet::CommonHand {
            (setup.terms.rules.dice, setup.bots) = (MAX_DICE, 1);
        }
        if self.open {
            return Choice::Open(setup);
        }
        setup.terms.turn_time = 0;
        Choice::Play(setup)
    }

    /// A row's label, its value, and what it means.
    fn describe(&self, row: Row) -> (&'static str, String, String) {
        let Setup { terms, bots, level, listed, internet, .. } = &self.setup;
        let yes = |yes: bool| if yes { "yes" } else { "no" }.to_owned();
        let (label, value, about) = match row {
            Row::Rules => {
                let about = words::how_to_play(terms.rules).join(" ");
                return ("Rules", terms.rules.set.to_string(), about);
            }
            Row::Bots => {
                ("Opponents", bots.to_string(), "Each bot is a peer, and sees no more than you do.")
            }
            Row::Level => (
                "Their skill",
                words::level(*level),
                "A deckhand plays by feel, and a bosun by the odds. A captain reads your bids, and bluffs.",
            ),
            Row::Dice => {
                ("Dice each", terms.rules.dice.to_string(), "Fewer dice make a shorter game.")
            }
            Row::Hands => (
                "Hands to win",
                terms.rules.hands.to_string(),
                "The first to win this many wins the game.",
            ),
            Row::Clock => {
                let time = terms.clock().map_or("no clock".to_owned(), words::seconds);
                ("Time a turn", time, "Whoever takes longer can be put out by the others.")
            }
            Row::Hints => (
                "Show odds",
                yes(terms.hints),
                "The chance that a bid is true, from your own dice alone.",
            ),
            Row::Drinking => (
                "Drinking game",
                yes(terms.drinking),
                "Whoever loses a round takes a drink, and the table keeps a tally.",
            ),
            Row::Wager => (
                "Wager",
                self.wager.value().to_owned(),
                "Type a stake, such as \"the washing up\". Everyone signs it before the first roll.",
            ),
            Row::Reach => {
                let (value, about) = reach(*internet);
                ("Friends are", value.to_owned(), about)
            }
            Row::Listed => (
                "List nearby",
                yes(*listed),
                "Anyone on this network can then see the table, and sit down with no invite.",
            ),
            Row::Name => ("Your name", self.name.value().to_owned(), "What the table calls you."),
        };
        (label, value, about.to_owned())
    }

    pub fn draw(&self, canvas: &mut Canvas, area: Rect) {
        let (look, all) = (canvas.look, self.rows());
        let area = rows(middle(area, 68, area.height), 1, area.height);
        let title = if self.open { "Open a table" } else { "Play against bots" };
        let panel = rows(area, 0, all.len() as u16 + 4);
        let inner = inset(canvas.panel(panel, Span::styled(title, look.gold()), false), 1, 1);
        canvas.tag(last_row(panel), Span::styled(" enter starts ", look.badge()));
        for (at, &which) in all.iter().enumerate() {
            let (label, value, about) = self.describe(which);
            let value = match which {
                Row::Name => Value::Typed(&self.name),
                Row::Wager => Value::Typed(&self.wager),
                _ => Value::Picked(&value),
            };
            let here = at == self.cursor;
            canvas.line(row(inner, at as u16), entry(look, label, value, here));
            if here {
                let below = inset(rows(area, panel.height, 8), 2, 0);
                canvas.lines(below, wrap_all([Line::styled(about, look.faint())], below.width));
            }
        }
    }
}

/// How far away friends may be, and what that means.
pub(super) fn reach(internet: bool) -> (&'static str, &'static str) {
    match internet {
        true => (
            "anywhere",
            "You meet through the public libp2p network, whose nodes see your address but not the game.",
        ),
        false => (
            "on this network",
            "Nothing public is contacted, but for a relay that you or the invite name.",
        ),
    }
}

pub(super) enum Value<'a> {
    Typed(&'a Field),
    Picked(&'a str),
}

/// One row of a form; `here` if the cursor is on it.
pub(super) fn entry(look: Look, label: &str, value: Value, here: bool) -> Line<'static> {
    let (mark, style) = if here { ("▸", look.gold()) } else { (" ", look.faint()) };
    let value = match value {
        Value::Picked(value) if here => vec![Span::styled(format!("‹ {value} ›"), look.badge())],
        Value::Picked(value) => vec![format!("  {value}").into()],
        Value::Typed(field) if here => [vec!["  ".into()], field.line(VALUE_WIDTH).spans].concat(),
        Value::Typed(field) if field.is_empty() => vec![Span::styled("  none", look.faint())],
        Value::Typed(field) => vec![format!("  {}", fit(field.value(), VALUE_WIDTH.into())).into()],
    };
    [vec![Span::styled(format!("{mark} {label:<15}"), style)], value].concat().into()
}
