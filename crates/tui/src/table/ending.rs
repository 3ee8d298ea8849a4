//! The end of a game: the banner, the result and the placings.

use liars_dice_language::t;
use liars_dice_view::Placing;
use ratatui::{
    layout::Rect,
    style::Style,
    text::{Line, Span},
};

use super::TableScreen;
use crate::{
    Look,
    paint::{Canvas, beside, big, cell, clip, dice::DieArt, face, middle, row, rows, wrap_all},
};

impl TableScreen<'_> {
    /// Draws the end of the game, and returns the rows left below it.
    pub fn draw_ending(&self, canvas: &mut Canvas, area: Rect) -> Rect {
        let (look, banner) = (canvas.look, self.table.banner());
        canvas.lines(area, beside([big(look, &banner.text, look.mood(banner.mood))]));
        let (mut result, placings) =
            (wrap_all(self.table.result(), area.width - 2), self.placings(look));
        // The placings, the status and a line of talk come before an award.
        let room = usize::from(area.height).saturating_sub(placings.len() + 8);
        for award in self.table.awards() {
            let lines = wrap_all([award.line()], area.width - 2);
            if result.len() + lines.len() <= room {
                result.extend(lines);
            }
        }
        let told = result.len() as u16;
        for (index, line) in (0..).zip(result) {
            let style = if index == 0 { Style::new().bold() } else { look.gold().not_bold() };
            canvas.centre(row(area, 4 + index), line.style(style));
        }
        let height = placings.len() as u16 + 2;
        let width = placings.iter().map(Line::width).max().unwrap_or_default() as u16 + 3;
        let top = 4 + told + u16::from(told + height < 12);
        let panel = middle(rows(area, top, height), width.max(44), height);
        let inner = canvas.panel(panel, Span::styled(t!("Placings"), Style::new().bold()), false);
        canvas.lines(inner, placings);
        rows(area, top + height, area.height)
    }

    fn placings(&self, look: Look) -> Vec<Line<'static>> {
        let placings = self.table.placings();
        let widest =
            placings.iter().map(|row| Span::raw(&row.name).width()).max().unwrap_or_default();
        let line = |row: &Placing| {
            let place = match row.place.as_deref().unwrap_or("   ") {
                place if row.won => Span::styled(format!(" ★ {place}  "), look.gold()),
                place => Span::raw(format!("   {place}  ")),
            };
            let name = Span::styled(
                format!(" {}  ", cell(&row.name, widest.min(16))),
                self.style_of(look, row.seat),
            );
            let mut line = Line::from(vec![place, face(look, self.table.avatar(row.seat)), name]);
            line.spans.extend(row.drinks.iter().map(|drinks| format!("{drinks:<10}").into()));
            line.spans.extend(row.gain.iter().map(|gain| format!("{gain:<24}").into()));
            line.push_span(look.span(&row.fate));
            line.spans.extend((row.dice_left > 0).then(|| " ".into()));
            line.spans.extend(
                (0..row.dice_left).flat_map(|_| self.table.hidden_die(row.seat).small(look)),
            );
            line.spans.extend(row.side_score.iter().map(|score| format!(" · {score}").into()));
            clip(line, 76)
        };
        placings.iter().map(line).collect()
    }
}
