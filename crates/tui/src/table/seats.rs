//! Each seat's place at the table: the other players' cards, and the cup at the bottom.

use liars_dice_rules::MAX_DICE;
use liars_dice_view::{Deed, Mood, SeatView};
use ratatui::{
    layout::Rect,
    text::{Line, Span},
};

use super::TableScreen;
use crate::{
    Look,
    paint::{Canvas, beside, clip, dice::DieArt, fit, inset, last_row},
};

impl TableScreen<'_> {
    pub(super) fn draw_card(&self, canvas: &mut Canvas, area: Rect, seat: &SeatView) {
        let (look, inner) = (canvas.look, draw_frame(canvas, area, seat));
        let (deed, mut aside) = (self.deed(look, seat), Line::from(look.span(&seat.standing)));
        if inner.height > 2 {
            canvas.lines(inner, beside(seat.dice.iter().map(|die| die.medium(look))));
            match seat.standing.is_empty() {
                true => aside.push_span(look.span(&seat.count)),
                false => aside.spans.extend(["  ".into(), look.span(&seat.short_count)]),
            }
        } else {
            canvas.line(inner, seat.dice.iter().flat_map(|die| die.small(look)).collect::<Line>());
            // Six dice fill the row, so their count moves down to the next.
            match seat.dice.len() > MAX_DICE.into() {
                true => aside.spans.extend([" ".into(), look.span(&seat.short_count)]),
                false => canvas.right(inset(inner, 1, 0), look.span(&seat.short_count)),
            }
        }
        let foot = inset(last_row(inner), 1, 0);
        if deed.width() + aside.width() < foot.width.into() {
            canvas.right(foot, aside);
        }
        canvas.line(foot, deed);
    }

    pub(super) fn draw_cup(&self, canvas: &mut Canvas, area: Rect, seat: &SeatView) {
        let (look, inner) = (canvas.look, draw_frame(canvas, area, seat));
        let is_crowded = seat.dice.len() * 9 > inner.width.into();
        let art = if is_crowded { DieArt::slim } else { DieArt::large };
        canvas.lines(inner, beside(seat.dice.iter().map(|&die| art(die, look))));
        let line = |phrase| Line::from(look.span(phrase));
        let room = usize::from(area.width) - if seat.link.is_empty() { 6 } else { 22 };
        let mut foot = Line::default();
        for part in
            [line(&seat.count), line(&seat.hand), self.deed(look, seat), line(&seat.standing)]
        {
            if part.width() > 0 && foot.width() + part.width() < room {
                foot.push_span(Span::styled(
                    if foot.width() > 0 { "· " } else { " " },
                    look.faint(),
                ));
                foot.spans.extend(part.spans);
                foot.push_span(" ");
            }
        }
        canvas.line(inset(last_row(area), 1, 0), foot);
    }

    fn deed(&self, look: Look, seat: &SeatView) -> Line<'static> {
        match &seat.deed {
            Deed::Move(mv) => self.chip(look, *mv).into(),
            Deed::Words(words) if words.mood == Mood::Notable => {
                Span::styled(words.text.clone(), look.gold().not_bold()).into()
            }
            Deed::Words(words) => look.span(words).into(),
            _ => Line::default(),
        }
    }
}

/// Draws the frame of a seat, with its name, clock and connection, and returns the room inside.
fn draw_frame(canvas: &mut Canvas, area: Rect, seat: &SeatView) -> Rect {
    let (look, tag) = (canvas.look, canvas.look.span(&seat.tag));
    let (mark, you) =
        (if seat.to_move { "▸ " } else { "" }, if seat.is_you { " (you)" } else { "" });
    let taken = 4 + mark.chars().count() + you.len() + tag.width() + 2 * tag.width().min(1);
    let name = fit(&seat.name, usize::from(area.width).saturating_sub(taken));
    let title = Line::styled(format!("{mark}{name}{you}"), look.seat(seat.seat));
    let inner = canvas.panel(area, title, seat.in_focus);
    canvas.tag(area, tag);
    canvas.tag(last_row(area), clip(look.span(&seat.link).into(), area.width - 4));
    inner
}
