//! A sitting's screen: its stage, the lines under it, and whatever lies on top.

use liars_dice_protocol::Time;
use ratatui::{
    layout::Rect,
    style::Style,
    text::{Line, Span},
};

use super::{Overlay, Page, Sitting, Stage, hints::TABLE_KEYS};
use crate::{
    field::Field,
    paint::{Canvas, beside, cell, clip, dice::Die, fit, inset, middle, row, rows, wrap, wrap_all},
    table::{Around, Table},
    words,
};

impl Sitting {
    pub(super) fn draw_all(&self, canvas: &mut Canvas, screen: Rect, now: Time) {
        let (look, bold) = (canvas.look, Style::new().bold());
        if let (Some(Overlay::Invite), Some(invitation)) = (&self.overlay, &self.invitation) {
            canvas.header(screen, "Select the command below, and send it to a friend");
            let code = Line::styled(format!("The code is {}", invitation.code), look.faint());
            canvas.line(row(screen, screen.height - 2), code);
            let letters: Vec<char> = invitation.command.chars().collect();
            let pieces = letters.chunks(screen.width.into()).map(String::from_iter);
            canvas.lines(rows(screen, 2, screen.height - 4), pieces.map(Line::from));
            return canvas.key_bar(screen, &self.hints());
        }
        let mut frame = middle(screen, 104, 34);
        let body = inset(frame, 0, 1);
        match &self.stage {
            Stage::Outside(waiting) => {
                canvas.header(frame, "");
                let area = middle(body, 76, 16);
                canvas.lines(area, beside((0..3).map(|seat| Die::Hidden(seat).large(look))));
                canvas.centre(row(area, 6), Span::styled(waiting, bold));
                self.talk.draw(canvas, rows(area, 8, 8));
            }
            Stage::Lobby(lobby) => {
                canvas.header(frame, if lobby.room.rematch { "Rematch" } else { "Lobby" });
                let below = lobby.draw(canvas, body, self.invitation.as_ref(), &self.company);
                self.draw_below(canvas, below, Line::styled(lobby.status(), bold), true);
            }
            Stage::Table(table) if table.is_over() => {
                canvas.header(frame, table.rules().set.name());
                let below = table.draw_ending(canvas, body);
                let status = match table.rematch.filter(|_| table.offers_rematch()) {
                    Some(seat) => format!("{} wants a rematch: press r to play.", table.who(seat)),
                    None if table.offers_rematch() => "Press r for a rematch, or q to quit.".into(),
                    None => "Press q to quit.".to_owned(),
                };
                self.draw_below(canvas, below, Line::styled(status, bold).centered(), true);
            }
            Stage::Table(table) => {
                let typed = Some(self.typed.value()).filter(|typed| !typed.starts_with('/'));
                let around = Around { company: &self.company, typed: typed.unwrap_or(""), now };
                let plan = table.draw(canvas, screen, around);
                if let Some((_, side)) = plan.side {
                    let inner = canvas.box_of(side, "Table talk");
                    self.talk.draw(canvas, inner);
                }
                let status = match self.leaving {
                    true => Line::styled("Telling the table that you are leaving…", bold),
                    false => table.status(look, now),
                };
                self.draw_below(canvas, plan.below, status, plan.side.is_none());
                frame = plan.header.union(plan.keys);
            }
        }
        self.draw_overlay(canvas, inset(frame, 0, 1), now);
        canvas.key_bar(frame, &self.hints());
    }

    /// The status, or what is being typed in its place; then the talk.
    fn draw_below(&self, canvas: &mut Canvas, outer: Rect, status: Line, talk: bool) {
        let (look, area) = (canvas.look, inset(outer, 1, 0));
        let prompt = |label: &'static str, field: &Field| {
            let mut line = field.line(area.width - label.len() as u16);
            line.spans.insert(0, Span::styled(label, look.gold()));
            vec![line]
        };
        let lines = match (&self.chat, &self.flash) {
            (Some(chat), _) => prompt("Say: ", chat),
            _ if !self.typed.is_empty() => prompt("> ", &self.typed),
            (_, Some(flash)) => wrap(&Line::styled(flash, look.gold()), area.width),
            _ if status.width() <= area.width.into() => vec![status],
            _ => wrap(&status, area.width),
        };
        let rest = rows(outer, lines.len() as u16, area.height);
        if talk {
            let rest =
                if rest.height > 8 { canvas.box_of(rest, "Table talk") } else { inset(rest, 1, 0) };
            self.talk.draw(canvas, rest);
        }
        canvas.lines(area, lines);
    }

    fn draw_overlay(&self, canvas: &mut Canvas, area: Rect, now: Time) {
        let look = canvas.look;
        let key = |key: &str, what: &'static str| {
            Line::from(vec![Span::styled(cell(key, 5), look.gold()), what.into()])
        };
        match (&self.overlay, self.table()) {
            (Some(Overlay::Page(page, reader)), table) => {
                let (title, lines) = match (page, table) {
                    (Page::Proof, Some(table)) => ("What was checked", table.proof_page(look)),
                    (Page::Bids, Some(table)) => ("This round", table.bids_page(look, now)),
                    (Page::Talk, _) => ("Table talk", self.talk.page(look)),
                    _ => ("How to play", self.help_page()),
                };
                reader.draw(canvas, area, title, lines);
                // The game goes on under the page.
                if let Some(table) = table.filter(|table| table.prompts()) {
                    let status = table.status(look, now).style(look.badge());
                    canvas.right(Rect { y: area.bottom(), ..area }, clip(status, 56));
                }
            }
            (Some(Overlay::Leave), Some(table)) => {
                let (leave, away) = leaving(table);
                ask(
                    canvas,
                    area,
                    "Quit this game?",
                    [key("y", leave), key("s", away), key("esc", "Keep playing")],
                );
            }
            (Some(Overlay::Leave), None) => {
                ask(canvas, area, "Leave this table?", [key("y", "Leave"), key("esc", "Stay")]);
            }
            (Some(Overlay::Remove(_, name)), _) => {
                let question = format!("Remove {}?", fit(name, 32));
                ask(
                    canvas,
                    area,
                    &question,
                    [key("y", "Remove them, with any bots of theirs"), key("esc", "Let them stay")],
                );
            }
            _ => {}
        }
    }

    fn help_page(&self) -> Vec<Line<'static>> {
        let look = self.look;
        let terms = match &self.stage {
            Stage::Outside(_) => return vec!["There is no table yet.".into()],
            Stage::Lobby(lobby) => &lobby.room.terms,
            Stage::Table(table) => table.terms(),
        };
        let heading = |text| [Line::default(), Line::styled(text, Style::new().bold())];
        let mut lines: Vec<Line> =
            words::how_to_play(terms.rules).into_iter().map(Line::from).collect();
        if self.table().is_some() {
            lines.extend(heading("Keys"));
            lines.extend(TABLE_KEYS.map(|((key, _), what)| {
                Line::from(vec![Span::styled(cell(key, 7), look.gold()), what.into()])
            }));
        }
        lines.extend(heading("Terms"));
        lines.extend(terms.describe().into_iter().map(Line::from));
        if let Some(table) = self.table() {
            lines.extend(heading("Players"));
            lines.extend(table.players_page(look, &self.company));
        }
        lines
    }
}

/// What it means to leave, and to step away.
fn leaving(table: &Table) -> (&'static str, &'static str) {
    match (table.in_play(), table.terms().clock()) {
        (true, Some(_)) => {
            ("Leave for good, and lose", "Step away: resume before your time runs out")
        }
        (true, None) => ("Leave for good, and lose", "Step away, and resume later"),
        (false, _) => ("Leave; the others play on", "Step away, and resume later"),
    }
}

fn ask<const N: usize>(canvas: &mut Canvas, area: Rect, question: &str, answers: [Line; N]) {
    let area = middle(area, 58, N as u16 + 4);
    canvas.clear(area);
    let inner = canvas.panel(area, Span::styled(question, canvas.look.gold()), true);
    canvas.lines(inset(inner, 2, 1), wrap_all(answers, 52));
}
