//! What one log amounts to, and what can be wrong with it.

use std::fmt;

use liars_dice_protocol::{BadGenesis, BadMessage};

use crate::limits::{MAX_DEPTH, MAX_LINE_BYTES, MAX_LOG_BYTES, NEWEST_VERSION};

/// What a log amounts to.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict {
    /// Every line holds, and the game is over. A cheater may have been caught along the way.
    Valid,
    /// Every whole line holds, but the game is not over or the last line is cut off.
    Unfinished,
    /// The file is damaged, or the game has forked.
    Invalid(Problem),
}

impl Verdict {
    /// `valid`, `unfinished` or `invalid`.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Valid => "valid",
            Self::Unfinished => "unfinished",
            Self::Invalid(_) => "invalid",
        }
    }
}

/// Where a log is invalid, and why.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Problem {
    /// The line, from 1.
    pub line: usize,
    /// The round that the line names or, if that cannot be read, that of the line before.
    pub round: Option<u32>,
    /// What is wrong.
    pub fault: Fault,
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}", self.line)?;
        if let Some(round) = self.round {
            write!(f, ", round {round}")?;
        }
        write!(f, ": {}", self.fault)
    }
}

/// What can be wrong with a log. Only a fork is any player's doing: anyone can edit a file.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message is the documentation")]
pub enum Fault {
    #[error("the file cannot be read: {0}")]
    Unreadable(String),
    #[error("the file is empty")]
    Empty,
    #[error("the file is larger than the limit of {} MiB", MAX_LOG_BYTES >> 20)]
    TooLarge,
    #[error("the line is longer than the limit of {} KiB", MAX_LINE_BYTES >> 10)]
    TooLong,
    #[error("the line nests deeper than the limit of {MAX_DEPTH} levels")]
    TooDeep,
    #[error("the line is not UTF-8 text")]
    NotText,
    #[error("the line is not one whole JSON object (see column {0})")]
    NotJson(usize),
    #[error("the file does not begin with the header of a liars-dice log")]
    NoHeader,
    #[error("a second log begins here, and a file holds only one")]
    SecondHeader,
    #[error(
        "the log has a newer format, version {0}, and this liars-dice reads up to {NEWEST_VERSION}"
    )]
    Newer(u64),
    #[error("the field \"{0}\" is missing")]
    Missing(&'static str),
    #[error("the field \"{0}\" is repeated")]
    Repeated(&'static str),
    #[error("the field \"{0}\" is unknown")]
    Unknown(String),
    #[error("the field \"{key}\" must be {what}")]
    Value { key: &'static str, what: &'static str },
    #[error("the terms and the players do not match the game's id")]
    GameId,
    #[error(transparent)]
    Genesis(#[from] BadGenesis),
    #[error(transparent)]
    Message(#[from] BadMessage),
    #[error("the game forked: round {0} has two final endings")]
    Fork(u32),
    #[error("the terms belong in a log of version {0}")]
    Version(u16),
}
