//! The form for a table's terms.

use liars_dice_language::t;
use liars_dice_protocol::{Terms, Text};
use liars_dice_view::{Setting, Setup};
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
    paint::{Canvas, Hint, column_width, fit, inset, last_row, middle, row, rows, wrap_all},
};

const VALUE_WIDTH: u16 = 44;

pub(crate) struct Form {
    setup: Setup,
    /// Whether it opens a table to friends.
    open: bool,
    /// Whether it only changes the terms of a table that is open.
    changes: bool,
    cursor: usize,
    /// While the house rules are shown, the row of the form to go back to.
    back_to: Option<usize>,
    name: Field,
    wager: Field,
}

impl Form {
    pub fn new(setup: &Setup, open: bool) -> Self {
        let field = |setting, limit| Field::new(&setup.describe(setting).value, limit);
        let (name, wager) =
            (field(Setting::Name, Text::MAX_NAME), field(Setting::Wager, Text::MAX_WAGER));
        Self { setup: setup.clone(), open, changes: false, cursor: 0, back_to: None, name, wager }
    }

    pub fn of_terms(terms: Terms) -> Self {
        Self { changes: true, ..Self::new(&Setup::of_terms(terms), true) }
    }

    fn rows(&self) -> Vec<Setting> {
        if self.back_to.is_some() {
            return self.setup.house_settings();
        }
        let mut rows =
            if self.changes { self.setup.term_settings() } else { self.setup.settings(self.open) };
        let length = rows.iter().position(|row| matches!(row, Setting::Dice | Setting::Hands));
        rows.insert(length.map_or(0, |at| at + 1), Setting::HouseRules);
        rows
    }

    /// Whether `key` leads to the house rules or back, and so neither starts nor ends the form.
    pub fn turns_page(&self, key: KeyCode) -> bool {
        match self.back_to {
            Some(_) => matches!(key, KeyCode::Enter | KeyCode::Esc),
            None => {
                let opens = [KeyCode::Enter, KeyCode::Left, KeyCode::Right, KeyCode::Char(' ')];
                self.rows()[self.cursor] == Setting::HouseRules && opens.contains(&key)
            }
        }
    }

    /// The keys for the bar at the bottom.
    pub fn hints(&self) -> Vec<Hint> {
        match (self.back_to, self.rows()[self.cursor]) {
            (Some(_), _) => vec![
                ("↑↓", t!("action" | "choose")),
                ("←→", t!("action" | "change")),
                ("enter", t!("action" | "back")),
            ],
            (_, Setting::HouseRules) => vec![
                ("enter", t!("action" | "show")),
                ("↑↓", t!("action" | "choose")),
                ("esc", t!("action" | "back")),
            ],
            _ if self.changes => {
                vec![
                    ("enter", t!("action" | "propose")),
                    ("↑↓", t!("action" | "choose")),
                    ("←→", t!("action" | "change")),
                    ("esc", t!("action" | "back")),
                ]
            }
            _ => vec![
                ("enter", t!("action" | "start")),
                ("↑↓", t!("action" | "choose")),
                ("←→", t!("action" | "change")),
                ("esc", t!("action" | "back")),
            ],
        }
    }

    pub fn turn_page(&mut self) {
        (self.cursor, self.back_to) = self.back_to.map_or((0, Some(self.cursor)), |at| (at, None));
    }

    pub fn input(&mut self, key: Option<KeyCode>, event: &Event) {
        let rows = self.rows();
        match (key, rows[self.cursor]) {
            (Some(key @ (KeyCode::Up | KeyCode::BackTab | KeyCode::Down | KeyCode::Tab)), _) => {
                self.cursor =
                    step(self.cursor, rows.len(), matches!(key, KeyCode::Down | KeyCode::Tab));
            }
            (_, Setting::Name) => self.name.edit(event),
            (_, Setting::Wager) => self.wager.edit(event),
            (Some(key @ (KeyCode::Left | KeyCode::Right | KeyCode::Char(' '))), setting) => {
                self.setup.step(setting, key != KeyCode::Left);
            }
            _ => {}
        }
    }

    /// The form as filled in, or what is wrong with it.
    pub fn finish(&self) -> Result<Setup, String> {
        let mut setup = self.setup.clone();
        setup.fill_in(self.name.value(), self.wager.value())?;
        Ok(setup)
    }

    pub fn choice(&self, setup: &Setup) -> Choice {
        let choice = if self.open { Choice::Open } else { Choice::Play };
        choice(setup.settled(self.open))
    }

    pub fn draw(&self, canvas: &mut Canvas, area: Rect) {
        let (look, all) = (canvas.look, self.rows());
        let area = rows(middle(area, 68, area.height), 1, area.height);
        let title = match (self.back_to, self.open) {
            (Some(_), _) => t!("House rules"),
            _ if self.changes => t!("Change the terms"),
            (_, true) => t!("Open a table"),
            (_, false) => t!("Play against bots"),
        };
        let enter = match (self.back_to, all[self.cursor]) {
            (Some(_), _) => t!("enter goes back"),
            (_, Setting::HouseRules) => t!("enter shows them"),
            _ if self.changes => t!("enter proposes them"),
            _ => t!("enter starts"),
        };
        let panel = rows(area, 0, all.len() as u16 + 4);
        let inner = inset(canvas.panel(panel, Span::styled(title, look.gold()), false), 1, 1);
        canvas.tag(last_row(panel), Span::styled(format!(" {enter} "), look.badge()));
        let width = column_width(all.iter().map(|&row| self.setup.describe(row).label), 14);
        for (at, &setting) in all.iter().enumerate() {
            let described = self.setup.describe(setting);
            let value = match setting {
                Setting::Name => Value::Typed(&self.name),
                Setting::Wager => Value::Typed(&self.wager),
                _ => Value::Picked(&described.value),
            };
            let here = at == self.cursor;
            canvas.line(row(inner, at as u16), entry(look, (described.label, width), value, here));
            if here {
                let below = inset(rows(area, panel.height, 8), 2, 0);
                canvas.lines(
                    below,
                    wrap_all([Line::styled(described.about, look.faint())], below.width),
                );
            }
        }
    }
}

pub(super) enum Value<'a> {
    Typed(&'a Field),
    Picked(&'a str),
}

/// One row of a form, with a label of this width; `here` if the cursor is on it.
pub(super) fn entry(
    look: Look,
    (label, width): (&str, usize),
    value: Value,
    here: bool,
) -> Line<'static> {
    let (mark, style) = if here { ("▸", look.gold()) } else { (" ", look.faint()) };
    let value = match value {
        Value::Picked(value) if here => vec![Span::styled(format!("‹ {value} ›"), look.badge())],
        Value::Picked(value) => vec![format!("  {value}").into()],
        Value::Typed(field) if here => [vec!["  ".into()], field.line(VALUE_WIDTH).spans].concat(),
        Value::Typed(field) if field.is_empty() => {
            vec![Span::styled(format!("  {}", t!("none")), look.faint())]
        }
        Value::Typed(field) => vec![format!("  {}", fit(field.value(), VALUE_WIDTH.into())).into()],
    };
    [vec![Span::styled(format!("{mark} {label:<width$} "), style)], value].concat().into()
}
