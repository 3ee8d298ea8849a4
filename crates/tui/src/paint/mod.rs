//! The strokes that every screen is drawn with.

mod avatar;
pub(crate) mod dice;
mod font;
mod text;

use liars_dice_language::t;
use ratatui::{
    buffer::Buffer,
    layout::{Constraint, Margin, Rect},
    style::Style,
    text::{Line, Span},
    widgets::{Block, BorderType, Clear, Widget},
};
use unicode_width::UnicodeWidthStr;

pub(crate) use self::{
    avatar::face,
    font::big,
    text::{cell, clip, column_width, fit, hang, head, padded, tail, wrap, wrap_all},
};
use crate::Look;

/// The smallest terminal that holds a table of eight.
const SMALLEST: (u16, u16) = (80, 24);

/// A key, and what it does.
pub(crate) type Hint = (&'static str, &'static str);

pub(crate) struct Canvas<'a> {
    buffer: &'a mut Buffer,
    pub look: Look,
    /// The style of text that has none of its own, whatever it is written over.
    pub ink: Style,
}

/// Draws a whole screen with `draw`, which may count on 80x24.
pub(crate) fn screen(buffer: &mut Buffer, look: Look, draw: impl FnOnce(&mut Canvas, Rect)) {
    let area = buffer.area;
    buffer.set_style(area, look.page());
    let canvas = &mut Canvas { buffer, look, ink: look.text() };
    if area.width < SMALLEST.0 || area.height < SMALLEST.1 {
        let plea = t!(
            "This window is {width}x{height}. Make it {least_width}x{least_height} or more, or \
             play with --ui plain.",
            width = area.width,
            height = area.height,
            least_width = SMALLEST.0,
            least_height = SMALLEST.1
        );
        canvas.lines(area, wrap(&plea.into(), area.width));
    } else {
        draw(canvas, area);
    }
    if look.ascii {
        for cell in buffer.content.iter_mut().filter(|cell| !cell.symbol().is_ascii()) {
            cell.set_char(to_ascii(cell.symbol()));
        }
    }
}

fn to_ascii(symbol: &str) -> char {
    match symbol {
        "─" | "·" => '-',
        "━" => '=',
        "│" | "┃" => '|',
        "●" | "■" => '#',
        "╭" | "╮" => '.',
        "╰" | "╯" => '\'',
        "┏" | "┓" | "┗" | "┛" | "✓" => '+',
        "×" | "✗" => 'x',
        "▸" | "›" | "→" => '>',
        "‹" | "←" => '<',
        "±" => '~',
        "↑" => '^',
        "↓" => 'v',
        "…" | "○" => '.',
        "☠" | "★" => '*',
        "¡" => '!',
        "«" | "»" | "„" | "“" | "”" => '"',
        "’" => '\'',
        "\u{a0}" | "\u{202f}" => ' ',
        "ß" => 's',
        _ => symbol
            .chars()
            .next()
            .map(liars_dice_language::unaccented)
            .filter(char::is_ascii)
            .unwrap_or('?'),
    }
}

impl Canvas<'_> {
    /// Draws on the first row of `area`.
    pub fn line<'a>(&mut self, area: Rect, line: impl Into<Line<'a>>) {
        let mut line = line.into();
        // A line's own style would otherwise fill the whole row.
        let style = self.ink.patch(std::mem::take(&mut line.style));
        line.spans.iter_mut().for_each(|span| span.style = style.patch(span.style));
        line.render(Rect { height: area.height.min(1), ..area }, self.buffer);
    }

    pub fn centre<'a>(&mut self, area: Rect, line: impl Into<Line<'a>>) {
        self.line(area, clip(line.into(), area.width).centered());
    }

    /// Draws a frame with a plain title, and returns the room for text inside.
    pub fn box_of(&mut self, area: Rect, title: &str) -> Rect {
        inset(self.panel(area, Span::styled(title, Style::new().bold()), false), 1, 0)
    }

    pub fn right<'a>(&mut self, area: Rect, line: impl Into<Line<'a>>) {
        self.line(area, line.into().right_aligned());
    }

    pub fn lines<'a>(&mut self, area: Rect, lines: impl IntoIterator<Item = Line<'a>>) {
        area.rows().zip(lines).for_each(|(row, line)| self.line(row, line));
    }

    pub fn fill(&mut self, area: Rect, style: Style) {
        self.buffer.set_style(area, style);
    }

    pub fn clear(&mut self, area: Rect) {
        Clear.render(area, self.buffer);
        self.fill(area, self.look.page());
    }

    /// Draws a frame, heavy and gold if it has the focus, and returns the room inside.
    pub fn panel<'a>(&mut self, area: Rect, title: impl Into<Line<'a>>, focus: bool) -> Rect {
        let (kind, style) = match focus {
            true => (BorderType::Thick, self.look.gold().not_bold()),
            false => (BorderType::Rounded, self.look.rule()),
        };
        Block::bordered().border_type(kind).border_style(style).render(area, self.buffer);
        self.line(inset(area, 1, 0), padded(title.into()));
        inset(area, 1, 1)
    }

    /// Writes into the right end of a panel's top or bottom edge.
    pub fn tag<'a>(&mut self, edge: Rect, tag: impl Into<Line<'a>>) {
        self.right(inset(edge, 1, 0), padded(tag.into()));
    }

    /// The top row: the game's name, then `title`.
    pub fn header(&mut self, area: Rect, title: &str) {
        let brand = Span::styled(format!(" ☠ {}  ", t!("Liar's Dice")), self.look.gold());
        self.line(area, vec![brand, Span::raw(title)]);
    }

    /// The bottom row: as many keys as fit, and always the last.
    pub fn key_bar(&mut self, area: Rect, hints: &[Hint]) {
        let width = |(key, what): &Hint| key.width() + what.width() + 3;
        let mut shown = hints.to_vec();
        while shown.len() > 1 && shown.iter().map(width).sum::<usize>() > area.width.into() {
            shown.remove(shown.len() - 2);
        }
        let spans = shown.iter().flat_map(|(key, what)| {
            [
                Span::styled(format!(" {key}"), self.look.gold()),
                Span::styled(format!(" {what} "), self.look.faint()),
            ]
        });
        self.line(last_row(area), spans.collect::<Line>());
    }
}

pub(crate) fn row(area: Rect, index: u16) -> Rect {
    rows(area, index, 1)
}

pub(crate) fn rows(area: Rect, from: u16, count: u16) -> Rect {
    let from = from.min(area.height);
    Rect { y: area.y + from, height: count.min(area.height - from), ..area }
}

pub(crate) fn last_row(area: Rect) -> Rect {
    row(area, area.height.saturating_sub(1))
}

pub(crate) fn inset(area: Rect, across: u16, down: u16) -> Rect {
    area.inner(Margin::new(across, down))
}

/// The middle of `area`, no larger than this.
pub(crate) fn middle(area: Rect, width: u16, height: u16) -> Rect {
    area.centered(Constraint::Length(width), Constraint::Length(height))
}

/// Sets pictures of equal height side by side.
pub(crate) fn beside(pictures: impl IntoIterator<Item = Picture>) -> Picture {
    let joined = pictures.into_iter().reduce(|mut left, right| {
        left.iter_mut().zip(right).for_each(|(line, more)| line.spans.extend(more.spans));
        left
    });
    joined.unwrap_or_default().into_iter().map(Line::centered).collect()
}

/// Rows of equal width.
pub(crate) type Picture = Vec<Line<'static>>;
