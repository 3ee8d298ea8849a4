//! The middle of the table: the standing bid, and then the count.

use liars_dice_rules::Move;
use liars_dice_view::{Die, Figure, Mood, Phrase};
use ratatui::{
    layout::Rect,
    style::{Color, Style},
    text::{Line, Span},
};

use super::TableScreen;
use crate::{
    Look,
    paint::{
        Canvas, Picture, beside, big, dice::DieArt, inset, last_row, middle, padded, row, rows,
    },
};

impl TableScreen<'_> {
    pub(super) fn draw_felt(&self, canvas: &mut Canvas, area: Rect) {
        let (look, area) = (canvas.look.on_felt(), inset(area, area.width / 40, 0));
        let felt = self.table.felt(self.now);
        let foot = match felt.price {
            Some(price) => Line::styled(format!(" {price} "), look.badge()),
            None => self.trail(look, &felt.trail, area.width - 4),
        };
        lay_cloth(canvas, area, look.felt(felt.special));
        let ink = std::mem::replace(
            &mut canvas.ink,
            if look.solid() { Style::new().fg(Color::Indexed(231)) } else { look.text() },
        );
        let gap = u16::from(area.height >= 12);
        let inner = inset(middle(area, area.width, 8 + 2 * gap), 1, 0);
        canvas.centre(row(inner, 0), padded(look.span(&felt.caption).into()));
        canvas.lines(rows(inner, 1 + gap, 5), picture(look, felt.figure));
        canvas.centre(row(inner, 6 + gap), look.span(&felt.note));
        canvas.centre(last_row(inner), padded(foot));
        canvas.ink = ink;
    }

    /// The latest of this round's bids, as many as fit.
    fn trail(&self, look: Look, moves: &[Move], width: u16) -> Line<'static> {
        let mut spans: Vec<Span> = Vec::new();
        for &mv in moves.iter().rev() {
            let mut more = self.chip(look, mv);
            more.extend((!spans.is_empty()).then(|| Span::raw("› ")));
            if !matches!(mv, Move::Bid(_)) && !spans.is_empty() {
                more.insert(1, " ".into());
            }
            if more.iter().chain(&spans).map(Span::width).sum::<usize>() + 2 > width.into() {
                spans.insert(0, "… ".into());
                break;
            }
            spans.splice(0..0, more);
        }
        spans.into()
    }

    pub(super) fn draw_ladder(&self, canvas: &mut Canvas, area: Rect) {
        let look = canvas.look;
        let rung = |hand: Phrase| {
            let mark = if hand.mood == Mood::Notable { '▸' } else { ' ' };
            Line::styled(format!(" {mark} {}", hand.text), look.mood(hand.mood))
        };
        canvas.lines(middle(area, 20, 8), self.table.ladder().into_iter().map(rung));
    }
}

fn picture(look: Look, figure: Figure) -> Picture {
    let (plain, gold) = (Style::new(), look.gold());
    match figure {
        Figure::InPlay(dice, die) => {
            beside([big(look, &format!("{dice}x"), plain), die.large(look)])
        }
        Figure::Bid(quantity, die) => {
            beside([big(look, &format!("{quantity}x"), gold), die.large(look)])
        }
        Figure::Hand(label, dice) => hand_picture(look, label, dice),
        Figure::Shout(word) => beside([big(look, &format!(" {word}"), gold)]),
        Figure::Count(found, bid, die) => beside([
            big(look, &found.to_string(), gold),
            big(look, &format!("/{bid}"), plain),
            die.large(look),
        ]),
        _ => Picture::new(),
    }
}

fn lay_cloth(canvas: &mut Canvas, area: Rect, colour: Color) {
    if !canvas.look.solid() {
        canvas.panel(area, "", false);
        return;
    }
    let edge = Style::new().fg(colour);
    canvas.fill(inset(area, 1, 0), Style::new().bg(colour));
    for (index, line) in area.rows().enumerate() {
        let (left, right) = match index {
            0 => ("▗", "▖"),
            _ if line == last_row(area) => ("▝", "▘"),
            _ => ("▐", "▌"),
        };
        canvas.line(line, Span::styled(left, edge));
        canvas.right(line, Span::styled(right, edge));
    }
}

fn hand_picture(look: Look, label: String, dice: impl IntoIterator<Item = Die>) -> Picture {
    let mut picture = beside(dice.into_iter().map(|die| die.medium(look)));
    picture.insert(0, Line::from(label).centered());
    picture
}
