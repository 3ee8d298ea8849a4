//! A page of text that scrolls.

use std::cell::Cell;

use ratatui::{crossterm::event::KeyCode, layout::Rect, text::Line};

use crate::paint::{Canvas, Hint, hang, inset, last_row, middle};

pub(crate) const KEYS: &[Hint] = &[("↑↓", "scroll"), ("esc", "back")];

/// How far a page is scrolled. Only drawing knows how far it can go, so drawing pulls it back.
#[derive(Clone, Debug, Default)]
pub(crate) struct Pager(Cell<usize>);

impl Pager {
    pub fn at_end() -> Self {
        Self(Cell::new(usize::MAX))
    }

    /// Scrolls, if `key` is one that does.
    pub fn scroll(&mut self, key: KeyCode) -> bool {
        let by = match key {
            KeyCode::Up => -1,
            KeyCode::Down => 1,
            KeyCode::PageUp => -15,
            KeyCode::PageDown => 15,
            KeyCode::Home => isize::MIN,
            KeyCode::End => isize::MAX,
            _ => return false,
        };
        self.0.set(self.0.get().saturating_add_signed(by));
        true
    }

    pub fn draw(&self, canvas: &mut Canvas, area: Rect, title: &str, lines: Vec<Line>) {
        let width = area.width.min(104);
        let lines: Vec<_> =
            lines.iter().flat_map(|line| hang(line, width - 4, indent(line))).collect();
        canvas.clear(area);
        let area = middle(area, width, lines.len().min(999) as u16 + 2);
        let inner = inset(canvas.panel(area, Line::styled(title, canvas.look.gold()), false), 1, 0);
        let hidden = lines.len().saturating_sub(inner.height.into());
        self.0.set(self.0.get().min(hidden));
        if self.0.get() < hidden {
            canvas.tag(last_row(area), Line::styled("↓ more", canvas.look.gold()));
        }
        if self.0.get() > 0 {
            canvas.tag(area, Line::styled("↑ more", canvas.look.gold()));
        }
        canvas.lines(inner, lines.into_iter().skip(self.0.get()));
    }
}

/// A line that begins with a space is an entry in a list, so its further rows are set in.
fn indent(line: &Line) -> u16 {
    if line.spans.first().is_some_and(|span| span.content.starts_with(' ')) { 6 } else { 0 }
}
