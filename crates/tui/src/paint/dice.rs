//! Dice in three sizes. One that counts differs from one that does not in shape as well as colour.

use liars_dice_rules::Seat;
use ratatui::{
    style::{Color, Style},
    text::{Line, Span},
};

use super::Picture;
use crate::{Look, Theme};

/// What a die shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Die {
    /// A face from 1 to 6.
    Face(u8, Tone),
    /// The ace in `pirates`.
    Skull(Tone),
    /// Under this seat's cup.
    Hidden(Seat),
    /// Being taken away.
    Going,
    /// The place where one was.
    Gone,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tone {
    Plain,
    /// It counts towards the bid.
    Lit,
    /// It does not.
    Dull,
}

const BLACK: Color = Color::Indexed(16);
const WHITE: Color = Color::Indexed(231);
const RED: Color = Color::Indexed(124);

impl Die {
    fn tone(self) -> Tone {
        match self {
            Self::Face(_, tone) | Self::Skull(tone) => tone,
            _ => Tone::Plain,
        }
    }

    fn mark(self, look: Look) -> char {
        match self {
            Self::Face(face, _) => char::from_digit(face.into(), 10).unwrap_or('?'),
            Self::Skull(_) if look.ascii => '1',
            Self::Skull(_) => '☠',
            Self::Hidden(_) => '?',
            Self::Going => '✗',
            Self::Gone => '·',
        }
    }

    /// The styles of the edge and of the face.
    fn styles(self, look: Look) -> (Style, Style) {
        if !look.solid() || self.tone() == Tone::Dull {
            let style = match (self, self.tone()) {
                (Self::Hidden(seat), _) => look.seat(seat).not_bold(),
                (Self::Going, _) => look.bad(),
                (_, Tone::Lit) => look.gold(),
                (_, Tone::Dull) => look.faint(),
                (_, Tone::Plain) => Style::new(),
            };
            return (style, style);
        }
        let (ink, body) = match (self, self.tone()) {
            (Self::Hidden(seat), _) if look.theme == Theme::Dark => (BLACK, look.seat_colour(seat)),
            (Self::Hidden(seat), _) => (WHITE, look.seat_colour(seat)),
            (Self::Going, _) => (WHITE, RED),
            (_, tone) => (
                if matches!(self, Self::Skull(_)) { RED } else { BLACK },
                if tone == Tone::Lit { look.lit() } else { look.bone() },
            ),
        };
        (Style::new().fg(body).not_bold(), Style::new().fg(ink).bg(body))
    }

    /// Three columns of one row.
    pub fn small(self, look: Look) -> Vec<Span<'static>> {
        let (mark, (edge, face)) = (self.mark(look), self.styles(look));
        if self == Self::Gone || self.tone() == Tone::Dull {
            return vec![Span::styled(format!(" {mark} "), look.faint())];
        }
        let (left, right) = if look.solid() { ("▐", "▌") } else { ("[", "]") };
        let mark = Span::styled(mark.to_string(), face.bold());
        vec![Span::styled(left, edge), mark, Span::styled(right, edge)]
    }

    /// Five columns of three rows.
    pub fn medium(self, look: Look) -> Picture {
        self.framed(look, &[&format!(" {} ", self.mark(look))])
    }

    /// Nine columns of five rows, with pips.
    pub fn large(self, look: Look) -> Picture {
        let (none, centre, both) = ("       ", "   ●   ", " ●   ● ");
        let (left, right) = (" ●     ", "     ● ");
        let rows = match self {
            Self::Face(1, _) => [none, centre, none],
            Self::Face(2, _) => [right, none, left],
            Self::Face(3, _) => [right, centre, left],
            Self::Face(4, _) => [both, none, both],
            Self::Face(5, _) => [both, centre, both],
            Self::Face(..) => [both, both, both],
            Self::Skull(_) if look.ascii => ["  .-.  ", " (o.o) ", "  |=|  "],
            Self::Skull(_) => ["▗▟███▙▖", "▐▄▟▀▙▄▌", " ▐▜▀▛▌ "],
            Self::Hidden(_) => [none, "   ?   ", none],
            Self::Going => ["  \\ /  ", "   ✗   ", "  / \\  "],
            Self::Gone => [none, "   ·   ", none],
        };
        let pip = if look.ascii { "O" } else { "●" };
        self.framed(look, &rows.map(|row| row.replace('●', pip)).each_ref().map(String::as_str))
    }

    fn framed(self, look: Look, rows: &[&str]) -> Picture {
        let (mut edge, mut face) = self.styles(look);
        let frame = match (self, look.solid(), self.tone()) {
            (Self::Gone, ..) => {
                (edge, face) = (Style::new(), look.faint());
                [" "; 8]
            }
            (_, true, Tone::Plain | Tone::Lit) => ["▗", "▄", "▖", "▐", "▌", "▝", "▀", "▘"],
            (_, false, Tone::Lit) => ["┏", "━", "┓", "┃", "┃", "┗", "━", "┛"],
            _ => ["╭", "─", "╮", "│", "│", "╰", "─", "╯"],
        };
        let width = rows[0].chars().count();
        let rim = |parts: &[&str]| {
            Line::from(Span::styled([parts[0], &parts[1].repeat(width), parts[2]].concat(), edge))
        };
        let inside = rows.iter().map(|&row| {
            let row = Span::styled(row.to_owned(), face);
            Line::from(vec![Span::styled(frame[3], edge), row, Span::styled(frame[4], edge)])
        });
        std::iter::once(rim(&frame[..3])).chain(inside).chain([rim(&frame[5..])]).collect()
    }
}
