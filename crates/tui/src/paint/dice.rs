//! Dice in four sizes. One that counts differs from one that does not in shape as well as colour.

use liars_dice_view::{Die, Tone};
use ratatui::{
    style::{Color, Style},
    text::{Line, Span},
};

use super::Picture;
use crate::{Look, Theme};

const BLACK: Color = Color::Indexed(16);
const WHITE: Color = Color::Indexed(231);
const RED: Color = Color::Indexed(124);

/// The ways to draw a die.
pub(crate) trait DieArt {
    /// Three columns of one row.
    fn small(self, look: Look) -> Vec<Span<'static>>;
    /// Five columns of three rows.
    fn medium(self, look: Look) -> Picture;
    /// Nine columns of five rows, with pips.
    fn large(self, look: Look) -> Picture;
    /// The same in seven columns, so that six fit where five large ones do.
    fn slim(self, look: Look) -> Picture;
}

impl DieArt for Die {
    fn small(self, look: Look) -> Vec<Span<'static>> {
        let (mark, (edge, face)) = (mark(self, look), styles(self, look));
        if self == Self::Gone || tone(self) == Tone::Dull {
            return vec![Span::styled(format!(" {mark} "), look.faint())];
        }
        let (left, right) = if look.solid() { ("▐", "▌") } else { ("[", "]") };
        let mark = Span::styled(mark.to_string(), face.bold());
        vec![Span::styled(left, edge), mark, Span::styled(right, edge)]
    }

    fn medium(self, look: Look) -> Picture {
        framed(self, look, &[&format!(" {} ", mark(self, look))])
    }

    fn large(self, look: Look) -> Picture {
        framed(self, look, &pips(self, look).each_ref().map(String::as_str))
    }

    fn slim(self, look: Look) -> Picture {
        // Pips move closer together, and any other picture loses its edges.
        let cut = if matches!(self, Self::Face(..)) { [2, 4] } else { [0, 6] };
        let narrow = |row: String| {
            (0..).zip(row.chars()).filter(|(at, _)| !cut.contains(at)).map(|(_, c)| c).collect()
        };
        framed(self, look, &pips(self, look).map(narrow).each_ref().map(String::as_str))
    }
}

/// The inside of a large die.
fn pips(die: Die, look: Look) -> [String; 3] {
    let (none, centre, both) = ("       ", "   ●   ", " ●   ● ");
    let (left, right) = (" ●     ", "     ● ");
    let rows = match die {
        Die::Face(1, _) => [none, centre, none],
        Die::Face(2, _) => [right, none, left],
        Die::Face(3, _) => [right, centre, left],
        Die::Face(4, _) => [both, none, both],
        Die::Face(5, _) => [both, centre, both],
        Die::Face(..) => [both, both, both],
        Die::Skull(_) if look.ascii => ["  .-.  ", " (o.o) ", "  |=|  "],
        Die::Skull(_) => ["▗▟███▙▖", "▐▄▟▀▙▄▌", " ▐▜▀▛▌ "],
        Die::Hidden(_) => [none, "   ?   ", none],
        Die::Going => ["  \\ /  ", "   ✗   ", "  / \\  "],
        _ => [none, "   ·   ", none],
    };
    let pip = if look.ascii { "O" } else { "●" };
    rows.map(|row| row.replace('●', pip))
}

fn tone(die: Die) -> Tone {
    match die {
        Die::Face(_, tone) | Die::Skull(tone) => tone,
        Die::Hidden(_) | Die::Going | Die::Gone => Tone::Plain,
    }
}

fn mark(die: Die, look: Look) -> char {
    match die {
        Die::Face(face, _) => char::from_digit(face.into(), 10).unwrap_or('?'),
        Die::Skull(_) if look.ascii => '1',
        Die::Skull(_) => '☠',
        Die::Hidden(_) => '?',
        Die::Going => '✗',
        _ => '·',
    }
}

/// The styles of the edge and of the face.
fn styles(die: Die, look: Look) -> (Style, Style) {
    if !look.solid() || tone(die) == Tone::Dull {
        let style = match (die, tone(die)) {
            (Die::Hidden(colour), _) => look.player(colour).not_bold(),
            (Die::Going, _) => look.bad(),
            (_, Tone::Lit) => look.gold(),
            (_, Tone::Dull) => look.faint(),
            _ => Style::new(),
        };
        return (style, style);
    }
    let (ink, body) = match (die, tone(die)) {
        (Die::Hidden(colour), _) if look.theme == Theme::Dark => (BLACK, look.tone(colour)),
        (Die::Hidden(colour), _) => (WHITE, look.tone(colour)),
        (Die::Going, _) => (WHITE, RED),
        (_, tone) => (
            if matches!(die, Die::Skull(_)) { RED } else { BLACK },
            if tone == Tone::Lit { look.lit() } else { look.bone() },
        ),
    };
    (Style::new().fg(body).not_bold(), Style::new().fg(ink).bg(body))
}

fn framed(die: Die, look: Look, rows: &[&str]) -> Picture {
    let (mut edge, mut face) = styles(die, look);
    let frame = match (die, look.solid(), tone(die)) {
        (Die::Gone, ..) => {
            edge = Style::new();
            face = look.faint();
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
