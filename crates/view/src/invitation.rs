//! What to send a friend.

use qrcode::{Color, EcLevel, QrCode};

use crate::Phrase;

/// The blank margin that scanners expect round a QR code, in modules.
const QUIET_ZONE: usize = 4;

/// The ways to tell a friend of this table.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Invitation {
    /// The short code, in words.
    pub code: String,
    /// The whole command that a friend with a terminal must run.
    pub command: String,
    /// The URL for a browser, if someone serves the page.
    pub url: Option<String>,
    /// Whether friends elsewhere can reach the table yet; empty while nothing is known.
    pub reach: Phrase,
}

impl Invitation {
    /// The URL as the rows of a QR code with its margin. `true` is a dark module.
    pub fn qr_code(&self) -> Option<Vec<Vec<bool>>> {
        let code = QrCode::with_error_correction_level(self.url.as_ref()?, EcLevel::L).ok()?;
        let inside = |at: usize| at.checked_sub(QUIET_ZONE).filter(|&at| at < code.width());
        let dark = |x, y| inside(x).zip(inside(y)).is_some_and(|at| code[at] == Color::Dark);
        let side = code.width() + 2 * QUIET_ZONE;
        Some((0..side).map(|y| (0..side).map(|x| dark(x, y)).collect()).collect())
    }

    /// The same code as lines of half blocks, to be shown in light ink on a dark ground.
    pub fn qr_lines(&self) -> Option<Vec<String>> {
        let line = |pair: &[Vec<bool>]| {
            let block = |x: usize| match (pair[0][x], pair.get(1).is_none_or(|row| row[x])) {
                (false, false) => '█',
                (false, true) => '▀',
                (true, false) => '▄',
                (true, true) => ' ',
            };
            (0..pair[0].len()).map(block).collect()
        };
        Some(self.qr_code()?.chunks(2).map(line).collect())
    }
}
