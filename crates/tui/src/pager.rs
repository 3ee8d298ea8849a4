//! A page of text that scrolls.

use std::{cell::Cell, ops::Range};

use liars_dice_language::t;
use ratatui::{crossterm::event::KeyCode, layout::Rect, text::Line};

use crate::paint::{Canvas, Hint, hang, inset, last_row, middle};

pub(crate) fn keys() -> Vec<Hint> {
    vec![("↑↓", t!("action" | "scroll")), ("esc", t!("action" | "back"))]
}

/// How far a page is scrolled. Only drawing knows how far it can go, so drawing pulls it back.
#[derive(Clone, Debug, Default)]
pub(crate) struct Pager {
    top: Cell<usize>,
    /// When it was last drawn: how many rows it showed, and how many it hid.
    drawn: Cell<Option<(usize, usize)>>,
}

impl Pager {
    pub fn at_end() -> Self {
        Self { top: Cell::new(usize::MAX), ..Self::default() }
    }

    /// The rows that are in view.
    pub fn shown(&self) -> Range<usize> {
        let Some((height, hidden)) = self.drawn.get() else { return 0..usize::MAX };
        let top = self.top.get().min(hidden);
        top..top + height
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
        self.top.set(self.top.get().saturating_add_signed(by));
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
        self.drawn.set(Some((inner.height.into(), hidden)));
        self.top.set(self.top.get().min(hidden));
        if self.top.get() < hidden {
            canvas.tag(last_row(area), Line::styled(t!("↓ more"), canvas.look.gold()));
        }
        if self.top.get() > 0 {
            canvas.tag(area, Line::styled(t!("↑ more"), canvas.look.gold()));
        }
        canvas.lines(inner, lines.into_iter().skip(self.top.get()));
    }
}

/// A line that begins with a space is an entry in a list, so its further rows are set in.
fn indent(line: &Line) -> u16 {
    if line.spans.first().is_some_and(|span| span.content.starts_with(' ')) { 6 } else { 0 }
}
