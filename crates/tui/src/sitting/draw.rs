//! A sitting's screen: the lobby or the table, and the lines under it.

use liars_dice_language::t;
use liars_dice_protocol::Time;
use liars_dice_view::{Colour, Die, Stage, TableView};
use ratatui::{
    layout::Rect,
    style::Style,
    text::{Line, Span},
};

use super::{Overlay, Sitting, invitation, talk};
use crate::{
    field::Field,
    paint::{Canvas, beside, dice::DieArt, inset, middle, row, rows, wrap},
    table::TableScreen,
};

impl Sitting {
    pub(super) fn draw_all(&self, canvas: &mut Canvas, screen: Rect, now: Time) {
        let frame = match (&self.overlay, self.visit.invitation()) {
            (Some(Overlay::Invite), Some(invitation)) => {
                invitation::draw_command(canvas, screen, invitation);
                screen
            }
            (Some(Overlay::Phones), Some(invitation)) => {
                let here = self.visit.lobby().map(|lobby| Line::from(lobby.head_count()));
                let trouble =
                    self.visit.last_reply().map(|why| Line::styled(why, canvas.look.bad()));
                invitation::draw_qr_code(
                    canvas,
                    screen,
                    invitation,
                    trouble.into_iter().chain(here).collect(),
                );
                screen
            }
            (Some(Overlay::Terms(form)), _) => {
                let frame = middle(screen, 104, 34);
                canvas.header(frame, "");
                form.draw(canvas, middle(inset(frame, 0, 1), 80, 22));
                frame
            }
            _ => {
                let frame = self.draw_stage(canvas, screen, now);
                self.draw_overlay(canvas, inset(frame, 0, 1), now);
                frame
            }
        };
        canvas.key_bar(frame, &self.hints());
    }

    pub(super) fn table_screen<'a>(&'a self, table: &'a TableView, now: Time) -> TableScreen<'a> {
        let typed = Some(self.typed.value()).filter(|typed| !typed.starts_with('/'));
        TableScreen { table, contacts: self.visit.contacts(), typed: typed.unwrap_or(""), now }
    }

    /// Draws the lobby or the table, and returns the part of the screen that it takes.
    fn draw_stage(&self, canvas: &mut Canvas, screen: Rect, now: Time) -> Rect {
        let (look, frame) = (canvas.look, middle(screen, 104, 34));
        let (body, status) =
            (inset(frame, 0, 1), Line::from(look.span(&self.visit.reply_or_status(now))));
        match self.visit.stage() {
            Stage::Lobby(lobby) => {
                canvas.header(frame, lobby.title());
                let below = self.cursor.draw(canvas, body, &self.visit, lobby);
                self.draw_below(canvas, below, status, true);
            }
            Stage::Table(table) if table.is_over() => {
                canvas.header(frame, table.heading(now).rules);
                let below = self.table_screen(table, now).draw_ending(canvas, body);
                self.draw_below(canvas, below, status.centered(), true);
            }
            Stage::Table(table) => {
                let layout = self.table_screen(table, now).draw(canvas, screen);
                if let Some((_, side)) = layout.side {
                    let inner = canvas.box_of(side, t!("Table talk"));
                    talk::draw(&self.visit, canvas, inner);
                }
                self.draw_below(canvas, layout.below, status, layout.side.is_none());
                return layout.header.union(layout.keys);
            }
            _ => {
                canvas.header(frame, "");
                let area = middle(body, 76, 16);
                canvas.lines(
                    area,
                    beside([7, 11, 3].map(|steps| Die::Hidden(Colour::nth(steps)).large(look))),
                );
                canvas.centre(row(area, 6), Span::styled(&self.waiting, Style::new().bold()));
                talk::draw(&self.visit, canvas, rows(area, 8, 8));
            }
        }
        frame
    }

    /// The status, or what is being typed in its place; then the talk.
    fn draw_below(&self, canvas: &mut Canvas, outer: Rect, status: Line, with_talk: bool) {
        let (look, area) = (canvas.look, inset(outer, 1, 0));
        let prompt = |label: String, field: &Field| {
            let mut line = field.line(area.width - label.chars().count() as u16);
            line.spans.insert(0, Span::styled(label, look.gold()));
            vec![line]
        };
        let lines = match &self.chat {
            Some(chat) => prompt(format!("{} ", t!("Say:")), chat),
            _ if !self.typed.is_empty() => prompt("> ".into(), &self.typed),
            _ if status.width() <= area.width.into() => vec![status],
            _ => wrap(&status, area.width),
        };
        let rest = rows(outer, lines.len() as u16, area.height);
        if with_talk {
            let rest = if rest.height > 8 {
                canvas.box_of(rest, t!("Table talk"))
            } else {
                inset(rest, 1, 0)
            };
            talk::draw(&self.visit, canvas, rest);
        }
        canvas.lines(area, lines);
    }
}
