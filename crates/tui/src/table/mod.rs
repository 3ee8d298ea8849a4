//! A game on the screen, put together from its parts.

mod ending;
mod felt;
mod layout;
mod pages;
mod seats;
mod turn;

use liars_dice_language::t;
use liars_dice_protocol::Time;
use liars_dice_rules::{Move, Seat};
use liars_dice_view::{Contacts, TableView, Tone, page::label};
use ratatui::{layout::Rect, style::Style, text::Span};

use self::layout::TableLayout;
use crate::{
    Look,
    paint::{Canvas, dice::DieArt},
};

/// All that one picture of the table is drawn from.
pub(crate) struct TableScreen<'a> {
    pub table: &'a TableView,
    pub contacts: &'a Contacts,
    /// The move being typed.
    pub typed: &'a str,
    pub now: Time,
}

impl TableScreen<'_> {
    /// Draws all but the status line, the talk and the keys, for which it returns the layout.
    pub fn draw(&self, canvas: &mut Canvas, screen: Rect) -> TableLayout {
        let (seats, bottom) = (self.table.seat_count(), self.table.me().unwrap_or_default());
        let seat = |seat| self.table.seat(seat, self.contacts, self.now);
        let layout = TableLayout::new(screen, seats - 1, self.table.terms().rules.cup_size());
        self.draw_header(canvas, layout.header);
        for (other, &card) in bottom.clockwise(seats).skip(1).zip(&layout.cards) {
            self.draw_card(canvas, card, &seat(other));
        }
        self.draw_felt(canvas, layout.felt);
        if let Some(margin) = layout.margin {
            self.draw_ladder(canvas, margin);
        }
        self.draw_cup(canvas, layout.cup, &seat(bottom));
        self.draw_turn(canvas, layout.turn);
        if let Some((bids, _)) = layout.side {
            let inner = canvas.box_of(bids, t!("This round"));
            let lines = self.bids_page(canvas.look);
            let hidden = lines.len().saturating_sub(inner.height.into());
            canvas.lines(inner, lines.into_iter().skip(hidden));
        }
        layout
    }

    fn draw_header(&self, canvas: &mut Canvas, area: Rect) {
        let (look, heading) = (canvas.look, self.table.heading(self.now));
        let Some(round) = heading.round else { return canvas.header(area, heading.rules) };
        if let Some(banner) = heading.special {
            canvas.fill(area, look.badge());
            let ink = std::mem::replace(&mut canvas.ink, look.badge());
            canvas.line(area, format!(" {banner}"));
            if area.width > 96 {
                canvas.right(area, format!("{round} "));
            }
            canvas.ink = ink;
            return;
        }
        canvas.header(area, &format!("{} · {round}", heading.rules));
        let (tick, style) =
            if heading.is_fair { ('✓', look.good()) } else { ('·', look.faint()) };
        let mark = Span::styled(format!("{tick} {} ", label::fair()), style);
        canvas.right(area, vec![mark, Span::styled("(v) ", look.faint())]);
    }

    fn style_of(&self, look: Look, seat: Seat) -> Style {
        look.player(self.table.avatar(seat).colour)
    }

    /// A move in a few columns: "3×[5]".
    fn chip(&self, look: Look, mv: Move) -> Vec<Span<'static>> {
        match mv {
            Move::Bid(bid) => {
                let quantity = Span::styled(format!("{}×", bid.quantity), Style::new().bold());
                [vec![quantity], self.table.die(bid.face, Tone::Plain).small(look)].concat()
            }
            Move::Call(_) => vec![Span::styled(self.table.spoken(mv), Style::new().bold())],
            _ => vec![Span::styled(self.table.as_made(mv), look.gold())],
        }
    }
}
