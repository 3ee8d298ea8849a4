//! The table's screen, put together.

use liars_dice_protocol::Time;
use liars_dice_rules::{Move, Seat};
use ratatui::{layout::Rect, style::Style, text::Span};

use super::{Plan, Table};
use crate::{
    Look,
    company::Company,
    paint::{Canvas, dice::Tone},
    words,
};

/// What the table's picture takes from outside the game.
#[derive(Clone, Copy)]
pub(crate) struct Around<'a> {
    pub company: &'a Company,
    /// The move being typed.
    pub typed: &'a str,
    pub now: Time,
}

impl Table {
    /// The seat at the bottom of the screen.
    fn home(&self) -> Seat {
        self.me.unwrap_or_default()
    }

    /// Draws all but the status line, the talk and the keys, for which it returns the plan.
    pub fn draw(&self, canvas: &mut Canvas, screen: Rect, around: Around) -> Plan {
        let seats = self.names.len();
        let plan = Plan::new(screen, seats - 1);
        self.draw_header(canvas, plan.header, around.now);
        for (place, &card) in plan.cards.iter().enumerate() {
            self.draw_card(canvas, card, (self.home() + 1 + place) % seats, around);
        }
        self.draw_felt(canvas, plan.felt, around.now);
        if let Some(margin) = plan.margin.filter(|_| self.calls_hands()) {
            self.draw_ladder(canvas, margin);
        }
        self.draw_cup(canvas, plan.cup, self.home(), around);
        self.draw_turn(canvas, plan.turn, around);
        if let Some((bids, _)) = plan.side {
            let inner = canvas.box_of(bids, "This round");
            let lines = self.bids_page(canvas.look, around.now);
            let hidden = lines.len().saturating_sub(inner.height.into());
            canvas.lines(inner, lines.into_iter().skip(hidden));
        }
        plan
    }

    fn draw_header(&self, canvas: &mut Canvas, area: Rect, now: Time) {
        let (look, rules) = (canvas.look, self.rules());
        let Some(round) = self.shown() else { return canvas.header(area, rules.set.name()) };
        let number = round.number;
        if round.bidding.is_special() {
            let (name, rule) = words::special(rules);
            canvas.fill(area, look.badge());
            let ink = std::mem::replace(&mut canvas.ink, look.badge());
            canvas.line(area, format!(" {name}: nothing is wild; {rule}"));
            if area.width > 96 {
                canvas.right(area, format!("round {number} "));
            }
            canvas.ink = ink;
            return;
        }
        canvas.header(area, &format!("{} · round {number}", rules.set));
        let settled = self.show.as_ref().is_none_or(|show| show.is_decided(now));
        if let Some((checked, ..)) = self.proof.as_ref().filter(|_| settled) {
            let mark = Span::styled(format!("✓ round {checked} verified "), look.good());
            canvas.right(area, vec![mark, Span::styled("(v) ", look.faint())]);
        }
    }

    /// A move in a few columns: "3×[5]".
    pub(super) fn chip(&self, look: Look, mv: Move) -> Vec<Span<'static>> {
        match mv {
            Move::Bid(bid) => {
                let quantity = Span::styled(format!("{}×", bid.quantity), Style::new().bold());
                [vec![quantity], self.die(bid.face, Tone::Plain).small(look)].concat()
            }
            Move::Call(_) => vec![Span::styled(self.spoken(mv), Style::new().bold())],
            _ => vec![Span::styled(format!("{mv}!").to_uppercase(), look.bad())],
        }
    }
}
