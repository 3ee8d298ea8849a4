//! The panel beside one's cup: the move being chosen, or the odds while waiting.

use liars_dice_language::t;
use liars_dice_rules::{Bid, Move, words};
use liars_dice_view::{Mood, MoveOffer, Picker, TableView, Tone};
use ratatui::{
    layout::Rect,
    style::Style,
    text::{Line, Span},
};

use super::TableScreen;
use crate::{
    Look,
    paint::{Canvas, dice::DieArt, inset, last_row, row, rows, wrap_all},
};

impl TableScreen<'_> {
    pub(super) fn draw_turn(&self, canvas: &mut Canvas, area: Rect) {
        let look = canvas.look;
        let Some(picker) = self.table.picker() else { return self.draw_aside(canvas, area) };
        let inner = inset(
            canvas.panel(area, Span::styled(format!(" {} ", t!("YOUR TURN")), look.badge()), true),
            1,
            0,
        );
        canvas.tag(area, look.span(&self.table.turn_clock(self.now)));
        let typed = picker.resolve(self.typed).ok();
        let pick = typed.filter(|mv| !mv.is_challenge()).or(picker.pick());
        let offers = self.table.moves(pick);
        if let Some(challenge) = offers.iter().find(|o| o.mv.is_challenge() && Some(o.mv) == typed)
        {
            return draw_challenge(canvas, inner, challenge);
        }
        canvas.lines(inner, self.dials(look, picker, pick));
        let first = if offers.len() > 2 { 2 } else { 3 };
        for (line, offer) in rows(inner, first, 3).rows().zip(&offers) {
            let key = Span::styled(format!("{:<6}", offer.offer.key()), look.gold());
            let style = if offer.mv.is_challenge() { Style::new() } else { Style::new().bold() };
            let fits = Span::raw(&offer.words).width() + 11 <= inner.width.into();
            let said = if fits { offer.words.clone() } else { words::written(offer.mv) };
            canvas.line(line, vec![key, Span::styled(said, style)]);
            if let Some(chance) = offer.chance {
                canvas.right(line, meter(look, chance, inner.width >= 38));
            }
        }
        if offers.iter().any(|offer| offer.chance.is_some()) {
            canvas.tag(last_row(area), Span::styled(TableView::odds_legend(), look.faint()));
        }
    }

    fn dials(&self, look: Look, picker: &Picker, pick: Option<Move>) -> Vec<Line<'static>> {
        let label = |keys, what| {
            vec![Span::styled(keys, look.gold()), Span::styled(format!(" {what:<8}"), look.faint())]
        };
        match pick {
            Some(Move::Bid(Bid { quantity, face })) => {
                let choice = |other: u8| match picker.on(other).next() {
                    _ if other == face => self.table.die(other, Tone::Lit).small(look),
                    Some(_) => {
                        let spans = self.table.die(other, Tone::Dull).small(look).into_iter();
                        spans.map(|span| span.style(Style::new())).collect()
                    }
                    None => vec![Span::styled(" · ", look.faint())],
                };
                let amount = vec![Span::styled(format!(" {quantity} "), look.badge())];
                let faces = (1..=6).flat_map(choice).collect();
                vec![
                    [label("↑↓", t!("7 columns" | "number")), amount].concat().into(),
                    [label("←→", t!("7 columns" | "face")), faces].concat().into(),
                ]
            }
            Some(call) => {
                let hand =
                    vec![Span::styled(format!(" {} ", self.table.spoken(call)), look.badge())];
                vec![[label("↑↓", t!("7 columns" | "hand")), hand].concat().into()]
            }
            None => vec![t!("No raise is left.").into()],
        }
    }

    fn draw_aside(&self, canvas: &mut Canvas, area: Rect) {
        let (look, aside) = (canvas.look, self.table.aside(self.now));
        let inner = canvas.box_of(area, aside.title);
        let mut lines: Vec<Line> = aside.lines.iter().map(|line| look.span(line).into()).collect();
        lines.push(Line::default());
        if let Some((label, chance)) = aside.odds {
            lines.extend([Line::styled(label, look.faint()), meter(look, chance, true)]);
        }
        lines.extend(aside.wager.map(|wager| Line::styled(wager, look.faint())));
        canvas.lines(inner, wrap_all(lines, inner.width));
    }
}

fn draw_challenge(canvas: &mut Canvas, area: Rect, challenge: &MoveOffer) {
    let look = canvas.look;
    let styles = [look.badge(), Style::new(), look.faint()];
    for ((line, words), style) in area.rows().zip(&challenge.question).zip(styles) {
        canvas.centre(line, Span::styled(format!(" {words} "), style));
    }
    let key = |key| Span::styled(key, look.gold());
    canvas.centre(
        row(area, 4),
        vec![
            key("enter"),
            format!(" {}   ", t!("confirms a challenge, 9 columns" | "call it")).into(),
            key("esc"),
            format!(" {}", t!("7 columns" | "back")).into(),
        ],
    );
}

fn meter(look: Look, chance: f64, bar: bool) -> Line<'static> {
    let (length, style) = (if bar { 10 } else { 0 }, look.mood(Mood::of_chance(chance)).not_bold());
    let full = (chance * length as f64).round() as usize;
    Line::from(vec![
        Span::styled("■".repeat(full), style),
        Span::styled("·".repeat(length - full), look.faint()),
        Span::styled(format!(" {:>4}", words::percent(chance)), style),
    ])
}
