//! A screen with one question on it.

use liars_dice_language::t;
use liars_dice_protocol::Time;
use ratatui::{
    buffer::Buffer,
    crossterm::event::{Event, KeyCode},
    style::Style,
    text::Line,
};

use crate::{
    Look, View,
    keys::{interrupts, pressed},
    paint::{self, inset, middle, wrap_all},
};

/// A question to be answered yes or no. Enter is no answer, so it cannot be agreed to by habit.
pub struct Confirm {
    look: Look,
    paragraphs: Vec<String>,
}

impl Confirm {
    /// The question, and then any paragraphs that explain it.
    pub fn new(look: Look, paragraphs: &[&str]) -> Self {
        Self { look, paragraphs: paragraphs.iter().map(|&text| text.to_owned()).collect() }
    }
}

impl View for Confirm {
    type Action = bool;

    fn input(&mut self, event: &Event, _now: Time) -> Option<bool> {
        match pressed(event) {
            Some(KeyCode::Char('y')) => Some(true),
            Some(KeyCode::Char('n' | 'q') | KeyCode::Esc) => Some(false),
            _ => interrupts(event).then_some(false),
        }
    }

    fn tick(&mut self, _now: Time) -> Option<bool> {
        None
    }

    fn deadline(&self, _now: Time) -> Option<Time> {
        None
    }

    fn draw(&self, buffer: &mut Buffer, _now: Time) {
        paint::screen(buffer, self.look, |canvas, screen| {
            let styles =
                std::iter::once(Style::new().bold()).chain(std::iter::repeat(self.look.faint()));
            let paragraphs = self.paragraphs.iter().zip(styles);
            let lines =
                paragraphs.flat_map(|(text, style)| [Line::default(), Line::styled(text, style)]);
            let (frame, lines) = (middle(screen, 104, 34), wrap_all(lines, 72));
            canvas.header(frame, "");
            let inner = canvas.panel(middle(frame, 76, lines.len() as u16 + 3), "", true);
            canvas.lines(inset(inner, 1, 0), lines);
            canvas.key_bar(frame, &[("y", t!("action" | "yes")), ("n", t!("action" | "no"))]);
        });
    }
}
