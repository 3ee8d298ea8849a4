//! The start screen and its lists.

use liars_dice_language::t;
use liars_dice_protocol::Time;
use liars_dice_view::{Die, StartItem, Tone, Topic, motto};
use ratatui::{
    layout::Rect,
    style::Style,
    text::{Line, Span},
};

use super::{Menu, MenuPage};
use crate::paint::{
    Canvas, beside, big, cell, clip, column_width, dice::DieArt, inset, middle, row, rows, wrap_all,
};

impl Menu {
    pub(super) fn draw_all(&self, canvas: &mut Canvas, screen: Rect, now: Time) {
        let frame = middle(screen, 104, 34);
        let body = middle(inset(frame, 0, 1), 80, 22);
        let (title, hints) = match &self.screen {
            MenuPage::Lesson(lesson) => return lesson.draw(canvas, screen, now),
            MenuPage::Start => {
                self.draw_start(canvas, body);
                (
                    None,
                    vec![
                        ("↑↓", t!("action" | "choose")),
                        ("enter", t!("action" | "go")),
                        ("q", t!("action" | "quit")),
                    ],
                )
            }
            MenuPage::Form(form) => {
                form.draw(canvas, body);
                (Some(""), form.hints())
            }
            MenuPage::Join(join) => {
                join.draw(canvas, body, &self.setup, &self.nearby);
                (Some(t!("Join a table")), join.hints())
            }
            MenuPage::Resume(at) => {
                let area = rows(body, 1, (self.saved.len() as u16).min(16) + 2);
                draw_list(canvas, area, t!("Unfinished games"), &self.saved, Some(*at));
                (
                    Some(t!("Resume")),
                    vec![
                        ("↑↓", t!("action" | "choose")),
                        ("enter", t!("action" | "resume")),
                        ("esc", t!("action" | "back")),
                    ],
                )
            }
            MenuPage::Tables(at) => {
                let all = [&[t!("A new table").to_owned()], &self.tables[..]].concat();
                let area = rows(body, 1, all.len().min(16) as u16 + 2);
                draw_list(canvas, area, t!("Your tables"), &all, Some(*at));
                let keys = vec![
                    ("↑↓", t!("action" | "choose")),
                    ("enter", t!("action" | "open")),
                    ("n", t!("action" | "open with a new standing invite")),
                    ("esc", t!("action" | "back")),
                ];
                (Some(t!("Open a table")), keys)
            }
            MenuPage::Lessons(at) => {
                let width = column_width(Topic::ALL.iter().map(|topic| topic.describe().0), 18) + 2;
                let row = |(name, about)| format!("{}{about}", cell(name, width));
                let all: Vec<_> = Topic::ALL.iter().map(|topic| row(topic.describe())).collect();
                draw_list(
                    canvas,
                    rows(body, 1, all.len() as u16 + 2),
                    t!("Lessons"),
                    &all,
                    Some(*at),
                );
                (
                    Some(t!("Learn to play")),
                    vec![
                        ("↑↓", t!("action" | "choose")),
                        ("enter", t!("action" | "begin")),
                        ("esc", t!("action" | "back")),
                    ],
                )
            }
            MenuPage::History(history) => {
                history.draw(canvas, inset(frame, 0, 1));
                (Some(""), history.hints())
            }
        };
        if let Some(title) = title {
            canvas.header(frame, title);
        }
        let message = wrap_all(self.message.iter().map(String::as_str), body.width - 4);
        if !message.is_empty() {
            let height = message.len().min(12) as u16 + 2;
            // On the first screen it takes the logo's place, and leaves the choices in view.
            let start = matches!(self.screen, MenuPage::Start);
            let area = rows(
                body,
                if start { 10_u16.saturating_sub(height) } else { body.height - height },
                height,
            );
            canvas.clear(if start { rows(body, 0, 10).union(area) } else { area });
            let inner = canvas.panel(area, "", true);
            canvas.lines(inset(inner, 1, 0), message);
        }
        canvas.key_bar(frame, &hints);
    }

    fn draw_start(&self, canvas: &mut Canvas, area: Rect) {
        let look = canvas.look;
        canvas.lines(area, beside([big(look, t!("LIAR'S DICE"), look.gold())]));
        let plain = |face| Die::Face(face, Tone::Plain);
        let dice = [plain(3), plain(5), Die::Skull(Tone::Lit), plain(5), plain(6)];
        canvas.lines(rows(area, 4, 5), beside(dice.map(|die| die.large(look))));
        canvas.centre(row(area, 9), Span::styled(motto(), look.faint()));
        let described: Vec<_> =
            self.items.iter().map(|it| it.0.describe(self.saved.len())).collect();
        let width = column_width(described.iter().map(|it| it.0), 17) + 1;
        let whole = 7 + width + column_width(described.iter().map(|it| it.1.as_str()), 35);
        let list = middle(rows(area, 11, 8), whole as u16, 8);
        for ((at, &(item, key)), line) in self.items.iter().enumerate().zip(list.rows()) {
            let (name, about) = item.describe(self.saved.len());
            let waiting = item == StartItem::Resume && !self.saved.is_empty();
            let about = Span::styled(about, if waiting { look.good() } else { look.faint() });
            let (mark, style) =
                if at == self.cursor { ("▸", look.badge()) } else { (" ", Style::new()) };
            let key = Span::styled(format!("{mark} {key} "), look.gold());
            canvas.line(
                line,
                vec![
                    key,
                    Span::styled(format!(" {}", cell(name, width)), style),
                    "  ".into(),
                    about,
                ],
            );
        }
    }
}

pub(super) fn draw_list(
    canvas: &mut Canvas,
    area: Rect,
    title: &str,
    items: &[String],
    at: Option<usize>,
) {
    let look = canvas.look;
    let inner = canvas.panel(area, Span::styled(title, Style::new().bold()), false);
    let hidden = (at.unwrap_or_default() + 1).saturating_sub(inner.height.into());
    let line = |(place, item): (usize, &String)| match at == Some(place) {
        true => Line::styled(format!("▸ {item}"), look.gold()),
        false => Line::raw(format!("  {item}")),
    };
    let lines = items.iter().enumerate().skip(hidden).map(line);
    canvas.lines(inner, lines.map(|line| clip(line, inner.width)));
}
