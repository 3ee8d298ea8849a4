//! Turns one picture after another into the bytes that bring a terminal up to date.

use std::io;

use crossterm::{
    queue,
    style::ResetColor,
    terminal::{self, Clear, ClearType},
};
use ratatui::{
    backend::{Backend, CrosstermBackend},
    buffer::{Buffer, Cell, CellWidth},
    layout::Rect,
};

use crate::flags::variable;

/// The size to assume of a terminal that does not know its own, as on a serial line.
const USUAL: (u16, u16) = (80, 24);
/// The most that is drawn on, whatever size a terminal claims.
const LARGEST: (u16, u16) = (512, 256);

/// What the terminal is believed to show.
#[derive(Default)]
pub(super) struct Frames {
    shown: Option<Buffer>,
}

impl Frames {
    /// Has the next picture drawn whole, on a cleared screen.
    pub fn forget(&mut self) {
        self.shown = None;
    }

    /// Has `draw` make the next picture, and returns the bytes that show it.
    pub fn next(&mut self, draw: impl FnOnce(&mut Buffer)) -> io::Result<Vec<u8>> {
        let (mut picture, mut bytes) = (Buffer::empty(area()), Vec::new());
        draw(&mut picture);
        let shown = match self.shown.take().filter(|shown| shown.area == picture.area) {
            Some(shown) => shown,
            None => {
                queue!(bytes, ResetColor, Clear(ClearType::All))?;
                Buffer::empty(picture.area)
            }
        };
        let width = usize::from(picture.area.width);
        let rows = (0..).zip(shown.content.chunks(width).zip(picture.content.chunks(width)));
        let changed = rows.filter(|(_, (old, new))| old != new);
        let cells: Vec<_> = changed.flat_map(|(y, (old, new))| row_changes(old, new, y)).collect();
        if !cells.is_empty() {
            CrosstermBackend::new(&mut bytes).draw(cells.into_iter())?;
        }
        self.shown = Some(picture);
        Ok(bytes)
    }
}

/// The cells to write for one row, in order. The backend moves the cursor to any cell that is not
/// just right of the last.
///
/// Terminals disagree about the width of emoji. So a row with a wide character is written whole, and
/// the cursor is placed afresh after each one. Its second column is blanked first, in case the
/// terminal gives it only one.
fn row_changes<'a>(old: &[Cell], new: &'a [Cell], y: u16) -> Vec<(u16, u16, &'a Cell)> {
    let whole = old.iter().chain(new).any(|cell| cell.cell_width() > 1);
    let (mut cells, mut x) = (Vec::new(), 0);
    while let Some(cell) = new.get(x) {
        let next = (x + usize::from(cell.cell_width().max(1))).min(new.len());
        if whole || *cell != old[x] {
            cells.extend((x..next).rev().map(|column| (column as u16, y, &new[column])));
        }
        x = next;
    }
    cells
}

fn area() -> Rect {
    let (columns, rows) = terminal::size().unwrap_or_default();
    let side = |reported: u16, name, usual, most: u16| {
        let named = variable(name).and_then(|value| value.parse().ok());
        [Some(reported), named]
            .into_iter()
            .flatten()
            .find(|&side| side > 0)
            .unwrap_or(usual)
            .min(most)
    };
    Rect::new(
        0,
        0,
        side(columns, "COLUMNS", USUAL.0, LARGEST.0),
        side(rows, "LINES", USUAL.1, LARGEST.1),
    )
}
