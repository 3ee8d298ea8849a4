//! Pasted text, with the marks of chat programs and mail clients taken off.

use data_encoding::HEXLOWER_PERMISSIVE;

/// The longest HTML tag or entity that is recognised, in bytes.
const MAX_MARKUP: usize = 24;

/// The ASCII letters and digits of a text, in lower case, and what stood between them.
///
/// A line can be wrapped anywhere, so an invite is looked for in the letters alone. The gaps only
/// say where it may start and end.
pub(super) struct Letters {
    pub all: String,
    /// The gap before each letter, and the one after the last.
    gaps: Vec<Gap>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Gap {
    None,
    /// A gap that starts with a hyphen, as those within an invite do.
    Hyphen,
    Other,
}

impl Letters {
    pub(super) fn of(text: &str) -> Self {
        let (mut all, mut gaps, mut gap) = (String::new(), Vec::new(), Gap::Other);
        for character in text.chars().flat_map(char::to_lowercase).map(as_typed) {
            if character.is_ascii_alphanumeric() {
                all.push(character);
                gaps.push(std::mem::replace(&mut gap, Gap::None));
            } else if gap == Gap::None {
                gap = if is_hyphen(character) { Gap::Hyphen } else { Gap::Other };
            }
        }
        gaps.push(Gap::Other);
        Self { all, gaps }
    }

    pub(super) fn gap_before(&self, at: usize) -> Gap {
        self.gaps.get(at).copied().unwrap_or(Gap::Other)
    }

    /// The letters from `at` up to the next gap.
    pub(super) fn token(&self, at: usize) -> &str {
        let end = (at + 1..self.all.len()).find(|&end| self.gaps[end] != Gap::None);
        &self.all[at..end.unwrap_or(self.all.len())]
    }
}

pub(super) fn is_hyphen(character: char) -> bool {
    matches!(character, '-' | '\u{2010}'..='\u{2013}' | '\u{2212}')
}

/// Undoes what an editor or an input method does to a single character.
fn as_typed(character: char) -> char {
    match character {
        // Smart punctuation turns "2x4" into a multiplication.
        '\u{d7}' => 'x',
        // This is the lower case of "I" in Turkish.
        '\u{131}' => 'i',
        // These are the full-width forms of ASCII.
        '\u{ff01}'..='\u{ff5e}' => char::from((u32::from(character) - 0xfee0) as u8),
        _ => character,
    }
}

/// Decodes quoted-printable and percent escapes, and takes out the HTML and the terminal colours
/// that would otherwise leave letters in the middle of an invite.
pub(super) fn unescaped(text: &str) -> String {
    // A soft line break can fall inside a tag or an entity, so those go first.
    let text = text.replace("=\r\n", "").replace("=\n", "");
    let (mut rest, mut plain) = (text.as_bytes(), Vec::new());
    while let Some(&first) = rest.first() {
        let (length, byte) = escape(rest).unwrap_or((1, first));
        plain.push(byte);
        rest = &rest[length..];
    }
    String::from_utf8_lossy(&plain).into_owned()
}

/// The length of the escape that `text` starts with, and the byte that stands for it.
fn escape(text: &[u8]) -> Option<(usize, u8)> {
    let markup = |last: u8, is_inner: fn(&u8) -> bool| {
        let length = 1 + text[1..].iter().take(MAX_MARKUP).position(|byte| !is_inner(byte))?;
        (text[length] == last).then_some((length + 1, b' '))
    };
    match text {
        [b'=' | b'%', high, low, ..] => {
            Some((3, HEXLOWER_PERMISSIVE.decode(&[*high, *low]).ok()?[0]))
        }
        [b'\\', b'n' | b'r' | b't', ..] => Some((2, b' ')),
        [b'&', ..] => markup(b';', |byte| byte.is_ascii_alphanumeric() || *byte == b'#'),
        [b'<', ..] => markup(b'>', |byte| byte.is_ascii_alphabetic() || b"/ ".contains(byte)),
        [0x1b, ..] => markup(b'm', |byte| byte.is_ascii_digit() || b"[;".contains(byte)),
        _ => None,
    }
}
