//! What one log amounts to, and what can be wrong with it.

use std::fmt;

use liars_dice_language::t;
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
        let Self { line, round, fault } = self;
        f.write_str(&match round {
            Some(round) => t!("line {line}, round {round}: {fault}", line, round, fault),
            None => t!("line {line}: {fault}", line, fault),
        })
    }
}

/// What can be wrong with a log. Only a fork is any player's doing: anyone can edit a file.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message is the documentation")]
pub enum Fault {
    #[error("{}", t!("the file cannot be read: {why}", why = .0))]
    Unreadable(String),
    #[error("{}", t!("the file is empty"))]
    Empty,
    #[error("{}", t!("the file is larger than the limit of {mib} MiB", mib = MAX_LOG_BYTES >> 20))]
    TooLarge,
    #[error("{}", t!("the line is longer than the limit of {kib} KiB", kib = MAX_LINE_BYTES >> 10))]
    TooLong,
    #[error("{}", t!("the line nests deeper than the limit of {max_depth} levels", max_depth = MAX_DEPTH))]
    TooDeep,
    #[error("{}", t!("the line is not UTF-8 text"))]
    NotText,
    #[error("{}", t!("the line is not one whole JSON object (see column {column})", column = .0))]
    NotJson(usize),
    #[error("{}", t!("the file does not begin with the header of a liars-dice log"))]
    NoHeader,
    #[error("{}", t!("a second log begins here, and a file holds only one"))]
    SecondHeader,
    #[error(
        "{}", t!("the log has a newer format, version {version}, and this liars-dice reads up to \
         {newest_version}", version = .0, newest_version = NEWEST_VERSION))]
    Newer(u64),
    #[error("{}", t!("the field \"{field}\" is missing", field = .0))]
    Missing(&'static str),
    #[error("{}", t!("the field \"{field}\" is repeated", field = .0))]
    Repeated(&'static str),
    #[error("{}", t!("the field \"{field}\" is unknown", field = .0))]
    Unknown(String),
    #[error("{}", t!("the field \"{key}\" must be {what}", key, what))]
    Value { key: &'static str, what: &'static str },
    #[error("{}", t!("the terms and the players do not match the game's id"))]
    GameId,
    #[error(transparent)]
    Genesis(#[from] BadGenesis),
    #[error(transparent)]
    Message(#[from] BadMessage),
    #[error("{}", t!("the game forked: round {round} has two final endings", round = .0))]
    Fork(u32),
    #[error("{}", t!("the terms belong in a log of version {version}", version = .0))]
    Version(u16),
}
