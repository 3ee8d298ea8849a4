//! Finding a table to sit down at: by its invite, or among those nearby.

use liars_dice_language::t;
use liars_dice_protocol::Text;
use liars_dice_rules::words;
use liars_dice_view::{Setting, Setup};
use ratatui::{
    crossterm::event::{Event, KeyCode},
    layout::Rect,
    style::Style,
    text::{Line, Span},
};

use super::{Choice, draw::draw_list, form};
use crate::{
    field::Field,
    keys::step,
    paint::{Canvas, Hint, column_width, inset, row, rows, wrap},
};

/// No invite is nearly this long, even with a whole message round it.
const MAX_INVITE: usize = 8192;

// The cursor's places. The nearby tables follow.
const INVITE: usize = 0;
const NAME: usize = 1;
const REACH: usize = 2;
const NEARBY: usize = 3;

pub(super) struct JoinForm {
    invite: Field,
    name: Field,
    cursor: usize,
}

impl JoinForm {
    pub fn new(setup: &Setup) -> Self {
        let name = Field::new(&setup.name.to_string(), Text::MAX_NAME);
        Self { invite: Field::new("", MAX_INVITE), name, cursor: INVITE }
    }

    pub fn input(
        &mut self,
        key: Option<KeyCode>,
        event: &Event,
        setup: &mut Setup,
        nearby: usize,
    ) -> Result<Option<Choice>, String> {
        self.cursor = self.cursor.min(NEARBY + nearby - 1);
        match (key, self.cursor) {
            (Some(key @ (KeyCode::Up | KeyCode::Down)), at) => {
                self.cursor = step(at, NEARBY + nearby, key == KeyCode::Down);
            }
            (Some(key @ (KeyCode::Enter | KeyCode::Tab)), at) => {
                setup.name = Text::name(self.name.value()).map_err(words::sentence)?;
                let (setup, invite) = (setup.clone(), self.invite.value().to_owned());
                return match (key, at) {
                    (KeyCode::Enter, NEARBY..) => Ok(Some(Choice::JoinNearby(setup, at - NEARBY))),
                    _ if invite.is_empty() => {
                        Err(t!("Type the code or paste the invite first, or \
                                                   pick a table nearby with the arrows.")
                        .into())
                    }
                    (KeyCode::Enter, _) => Ok(Some(Choice::Join(setup, invite))),
                    _ => Ok(Some(Choice::Watch(setup, invite))),
                };
            }
            (_, NAME) => self.name.edit(event),
            (Some(KeyCode::Left | KeyCode::Right | KeyCode::Char(' ')), REACH) => {
                setup.internet ^= true
            }
            _ => self.invite.edit(event),
        }
        Ok(None)
    }

    pub fn hints(&self) -> Vec<Hint> {
        match self.invite.is_empty() {
            true => vec![
                ("enter", t!("action" | "join")),
                ("↑↓", t!("action" | "choose")),
                ("esc", t!("action" | "back")),
            ],
            false => vec![
                ("enter", t!("action" | "join")),
                ("tab", t!("action" | "just watch")),
                ("↑↓", t!("action" | "choose")),
                ("esc", t!("action" | "back")),
            ],
        }
    }

    pub fn draw(&self, canvas: &mut Canvas, area: Rect, setup: &Setup, nearby: &[String]) {
        let (look, at) = (canvas.look, self.cursor.min(NEARBY + nearby.len() - 1));
        let title = Span::styled(t!("Type the code, or paste the invite"), Style::new().bold());
        let inner = inset(canvas.panel(rows(area, 1, 3), title, at == INVITE), 1, 0);
        canvas.line(
            inner,
            if at == INVITE { self.invite.line(inner.width) } else { self.invite.value().into() },
        );

        let reach = setup.describe(Setting::Reach);
        let (name, table) = (t!("Your name"), t!("The table is"));
        let width = column_width([name, table], 14);
        let settings = inset(rows(area, 4, 4), 1, 0);
        canvas.line(
            settings,
            form::entry(look, (name, width), form::Value::Typed(&self.name), at == NAME),
        );
        canvas.line(
            row(settings, 1),
            form::entry(look, (table, width), form::Value::Picked(&reach.value), at == REACH),
        );
        if at == REACH {
            let below = inset(rows(settings, 2, 2), 2, 0);
            canvas.lines(below, wrap(&Line::styled(reach.about, look.faint()), below.width));
        }

        let list = rows(area, 8, 9);
        draw_list(canvas, list, t!("Open tables nearby"), nearby, at.checked_sub(NEARBY));
        if nearby.is_empty() {
            let none = t!("None so far. A table shows here if its organiser lists it.");
            canvas
                .lines(inset(list, 2, 1), wrap(&Line::styled(none, look.faint()), list.width - 4));
        }
    }
}
