//! Each seat's place at the table: the other players' cards, and the cup at the bottom.

use liars_dice_language::t;
use liars_dice_rules::USUAL_DICE;
use liars_dice_view::{LastAction, Mood, SeatView};
use ratatui::{
    layout::Rect,
    text::{Line, Span},
};

use super::TableScreen;
use crate::{
    Look,
    paint::{Canvas, beside, clip, dice::DieArt, face, fit, inset, last_row},
};

impl TableScreen<'_> {
    pub(super) fn draw_card(&self, canvas: &mut Canvas, area: Rect, seat: &SeatView) {
        let (look, inner) = (canvas.look, draw_frame(canvas, area, seat));
        let (last_action, mut aside) =
            (self.last_action(look, seat), Line::from(look.span(&seat.standing)));
        if inner.height > 2 {
            canvas.lines(inner, beside(seat.dice.iter().map(|die| die.medium(look))));
            match seat.standing.is_empty() {
                true => aside.push_span(look.span(&seat.count)),
                false => aside.spans.extend(["  ".into(), look.span(&seat.short_count)]),
            }
        } else {
            canvas.line(inner, seat.dice.iter().flat_map(|die| die.small(look)).collect::<Line>());
            // Six dice fill the row, so their count moves down to the next.
            match seat.dice.len() > USUAL_DICE.into() {
                true => aside.spans.extend([" ".into(), look.span(&seat.short_count)]),
                false => canvas.right(inset(inner, 1, 0), look.span(&seat.short_count)),
            }
        }
        let foot = inset(last_row(inner), 1, 0);
        if last_action.width() + aside.width() < foot.width.into() {
            canvas.right(foot, aside);
        }
        canvas.line(foot, last_action);
    }

    pub(super) fn draw_cup(&self, canvas: &mut Canvas, area: Rect, seat: &SeatView) {
        let (look, inner) = (canvas.look, draw_frame(canvas, area, seat));
        let is_crowded = seat.dice.len() * 9 > inner.width.into();
        let art = if is_crowded { DieArt::slim } else { DieArt::large };
        canvas.lines(inner, beside(seat.dice.iter().map(|&die| art(die, look))));
        let line = |phrase| Line::from(look.span(phrase));
        let room = usize::from(area.width) - if seat.link.is_empty() { 14 } else { 28 };
        let mut foot = Line::default();
        for part in [
            line(&seat.count),
            line(&seat.hand),
            self.last_action(look, seat),
            line(&seat.standing),
        ] {
            if part.width() > 0 && foot.width() + part.width() < room {
                foot.push_span(Span::styled(
                    if foot.width() > 0 { "· " } else { " " },
                    look.faint(),
                ));
                foot.spans.extend(part.spans);
                foot.push_span(" ");
            }
        }
        if seat.saying.is_none() {
            canvas.line(inset(last_row(area), 1, 0), foot);
        }
    }

    fn last_action(&self, look: Look, seat: &SeatView) -> Line<'static> {
        match &seat.last_action {
            LastAction::Move(mv) => self.chip(look, *mv).into(),
            LastAction::Words(words) if words.mood == Mood::Notable => {
                Span::styled(words.text.clone(), look.gold().not_bold()).into()
            }
            LastAction::Words(words) => look.span(words).into(),
        }
    }
}

/// Draws the frame of a seat, with its name, clock and connection, and returns the room inside.
fn draw_frame(canvas: &mut Canvas, area: Rect, seat: &SeatView) -> Rect {
    let (look, tag) = (canvas.look, canvas.look.span(&seat.tag));
    let (mark, you) = (
        if seat.to_move { "▸ " } else { "" },
        if seat.is_you { format!(" ({})", t!("a note" | "you")) } else { String::new() },
    );
    let taken =
        4 + mark.chars().count() + you.chars().count() + tag.width() + 2 * tag.width().min(1);
    let name = fit(&seat.name, usize::from(area.width).saturating_sub(taken));
    let title = Line::styled(format!("{mark}{name}{you}"), look.player(seat.avatar.colour));
    let inner = canvas.panel(area, title, seat.in_focus);
    canvas.tag(area, tag);
    let words = match &seat.saying {
        Some(saying) => Span::styled(format!("“{}”", saying.text), look.badge()),
        None => look.span(&seat.link),
    };
    let mut foot = Line::from(face(look, seat.avatar));
    match words.width() {
        0 => {}
        wide if seat.saying.is_none() && wide + 10 > area.width.into() => foot = words.into(),
        _ => foot.spans.extend([" ".into(), words]),
    }
    canvas.tag(last_row(area), clip(foot, area.width - 4));
    inner
}
