//! Numbers and a few words, three rows tall.

use liars_dice_language::t;
use ratatui::{
    style::Style,
    text::{Line, Span},
};
use unicode_width::UnicodeWidthStr;

use super::Picture;
use crate::Look;

/// `text` in large type, five rows tall with its margins so that it stands beside a large die.
pub(crate) fn big(look: Look, text: &str, style: Style) -> Picture {
    // Digits made of ASCII strokes are harder to read than small ones, and some letters are missing.
    let of = t!("3 of 5" | "of");
    let font = if look.ascii { strokes } else { blocks };
    let is_small = text.chars().any(|c| !" /".contains(c) && font(c) == [" "; 3]);
    let row = |index: usize| -> String {
        if is_small {
            let plain = text.replace('/', &format!("{of} ")).replace('x', " x") + " ";
            return if index == 1 { plain } else { " ".repeat(plain.width()) };
        }
        let glyph = |c| match (c, index) {
            ('/', 1) => format!(" {of}  "),
            ('/', _) => " ".repeat(of.width() + 3),
            _ => format!("{} ", font(c)[index]),
        };
        text.chars().map(glyph).collect()
    };
    let margin = " ".repeat(row(0).chars().count());
    [margin.clone(), row(0), row(1), row(2), margin]
        .map(|row| Line::from(Span::styled(row, style)))
        .into()
}

fn blocks(c: char) -> [&'static str; 3] {
    match c {
        '0' | 'O' => ["█▀█", "█ █", "▀▀▀"],
        '1' => ["▄█ ", " █ ", "▀▀▀"],
        '2' => ["▀▀█", "█▀▀", "▀▀▀"],
        '3' => ["▀▀█", " ▀█", "▀▀▀"],
        '4' => ["█ █", "▀▀█", "  ▀"],
        '5' => ["█▀▀", "▀▀█", "▀▀▀"],
        '6' => ["█▀▀", "█▀█", "▀▀▀"],
        '7' => ["▀▀█", "  █", "  ▀"],
        '8' => ["█▀█", "█▀█", "▀▀▀"],
        '9' => ["█▀█", "▀▀█", "▀▀▀"],
        'A' => ["▄▀▄", "█▀█", "▀ ▀"],
        'B' => ["█▀▄", "█▀▄", "▀▀ "],
        'F' => ["█▀▀", "█▀ ", "▀  "],
        'H' => ["█ █", "█▀█", "▀ ▀"],
        'J' => ["  █", "  █", "▀▀ "],
        'P' => ["█▀▄", "█▀ ", "▀  "],
        'Z' => ["▀▀█", "▄▀ ", "▀▀▀"],
        'Ü' => ["▀ ▀", "█ █", "▀▀▀"],
        '¡' => ["▀", "█", "▀"],
        'C' => ["▄▀▀", "█  ", " ▀▀"],
        'D' => ["█▀▄", "█ █", "▀▀ "],
        'E' => ["█▀▀", "█▀ ", "▀▀▀"],
        'G' => ["▄▀▀", "█ █", " ▀▀"],
        'I' => ["▀█▀", " █ ", "▀▀▀"],
        'L' => ["█  ", "█  ", "▀▀▀"],
        'M' => ["█▄ ▄█", "█ ▀ █", "▀   ▀"],
        'N' => ["█▄ █", "█ ▀█", "▀  ▀"],
        'R' => ["█▀▄", "█▀▄", "▀ ▀"],
        'S' => ["▄▀▀", " ▀▄", "▀▀ "],
        'T' => ["▀█▀", " █ ", " ▀ "],
        'U' => ["█ █", "█ █", "▀▀▀"],
        'V' => ["█ █", "█ █", " ▀ "],
        'W' => ["█   █", "█ █ █", " ▀ ▀ "],
        'X' => ["█ █", "▄▀▄", "▀ ▀"],
        'Y' => ["█ █", " █ ", " ▀ "],
        '!' => ["█", "▀", "▀"],
        '\'' => ["█", " ", " "],
        'x' => ["  ", " ×", "  "],
        _ => [" ", " ", " "],
    }
}

fn strokes(c: char) -> [&'static str; 3] {
    match c {
        'O' => [" _ ", "| |", "|_|"],
        'S' => [" _ ", "|_ ", " _|"],
        'A' => [" _ ", "|_|", "| |"],
        'C' => [" _", "| ", "|_"],
        'D' => [" _ ", "| \\", "|_/"],
        'E' => [" _", "|_", "|_"],
        'G' => [" __", "| _", "|_|"],
        'I' => ["___", " | ", "_|_"],
        'L' => ["  ", "| ", "|_"],
        'M' => ["    ", "|\\/|", "|  |"],
        'N' => ["    ", "|\\ |", "| \\|"],
        'R' => [" _ ", "|_)", "| \\"],
        'T' => ["___", " | ", " | "],
        'U' => ["   ", "| |", "|_|"],
        'V' => ["    ", "\\  /", " \\/ "],
        'W' => ["    ", "|  |", "|/\\|"],
        'X' => ["  ", "\\/", "/\\"],
        'Y' => ["   ", "\\_/", " | "],
        '!' => [" ", "|", "o"],
        '\'' => [",", " ", " "],
        _ => [" "; 3],
    }
}
