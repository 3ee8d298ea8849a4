//! Text that players write.

use std::fmt;

use liars_dice_language::t;
use serde::{Deserialize, Serialize};

/// A name, a wager or a line of chat. It may come from a hostile peer, so it displays with every
/// character that could steer a terminal replaced. Only serialising gives the signed original.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Text(String);

/// Text that is empty or too long.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}", t!("{what} takes 1 to {limit} characters", what, limit))]
pub struct BadText {
    what: &'static str,
    limit: usize,
}

impl Text {
    /// The most characters in a name.
    pub const MAX_NAME: usize = 32;
    /// The most characters in a wager.
    pub const MAX_WAGER: usize = 200;
    /// The most characters in a line of chat.
    pub const MAX_CHAT: usize = 280;

    /// A player's name.
    pub fn name(typed: &str) -> Result<Self, BadText> {
        Self::new(typed, t!("a name"), Self::MAX_NAME)
    }

    /// A stake.
    pub fn wager(typed: &str) -> Result<Self, BadText> {
        Self::new(typed, t!("a wager"), Self::MAX_WAGER)
    }

    /// A line of chat.
    pub fn chat(typed: &str) -> Result<Self, BadText> {
        Self::new(typed, t!("a line of chat"), Self::MAX_CHAT)
    }

    /// Any string, made safe to print on one line of a terminal.
    pub fn harmless(raw: &str) -> String {
        let defuse = |c: char| match c {
            '\t' | '\n' | '\r' | '\u{2028}' | '\u{2029}' => ' ',
            // Direction marks, overrides and isolates, and invisible spaces.
            '\u{61c}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{feff}' => '\u{fffd}',
            '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{206f}' => '\u{fffd}',
            _ if c.is_control() => '\u{fffd}',
            _ => c,
        };
        raw.chars().map(defuse).collect()
    }

    fn new(typed: &str, what: &'static str, limit: usize) -> Result<Self, BadText> {
        let text = Self(Self::harmless(typed.trim()));
        if text.fits(limit) { Ok(text) } else { Err(BadText { what, limit }) }
    }

    /// Text exactly as it was signed.
    pub(crate) fn from_signed(raw: &str) -> Self {
        Self(raw.to_owned())
    }

    /// The signed original, which is not safe to print.
    pub(crate) fn as_signed(&self) -> &str {
        &self.0
    }

    /// Whether it has from 1 to `limit` characters. Text from a file or a peer may not.
    pub fn fits(&self, limit: usize) -> bool {
        (1..=limit).contains(&self.0.chars().count())
    }
}

impl fmt::Display for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&Self::harmless(&self.0))
    }
}
