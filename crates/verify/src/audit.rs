//! From a file to a verdict.

use std::{
    io::{self, BufRead, Read},
    sync::Arc,
};

use liars_dice_protocol::{BadGenesis, BadMessage, Hash, Ledger, Status, Verified};
use liars_dice_rules::Seat;

use crate::{
    MAX_DEPTH, MAX_LINE_BYTES, MAX_LOG_BYTES, VERSION,
    compare::both_sides,
    format::{Object, header, message},
};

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
    #[error("the log has a newer format, version {0}, and this liars-dice reads up to {VERSION}")]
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
}

/// A log, judged.
#[non_exhaustive]
pub struct Audit {
    /// What the log amounts to.
    pub verdict: Verdict,
    /// The game's id, if the header holds.
    pub game: Option<Hash>,
    /// The game, unless the file is damaged. Nothing is concluded from part of a damaged file.
    pub ledger: Option<Ledger>,
    /// The last line, if the file ends in the middle of it.
    pub cut_off: Option<usize>,
    pub(crate) lines: Lines,
}

/// Each distinct message's id and first line, sorted.
#[derive(Default)]
pub(crate) struct Lines(Vec<(Hash, usize)>);

impl Lines {
    pub fn of(&self, message: &Verified) -> Option<usize> {
        let at = self.0.binary_search_by_key(&message.id(), |&(id, _)| id).ok()?;
        Some(self.0[at].1)
    }

    /// A fork, placed at the last line that holds part of its proof.
    pub fn fork(&self, round: u32, proofs: &[[Arc<Verified>; 2]]) -> Problem {
        let line = proofs.iter().flatten().filter_map(|message| self.of(message)).max();
        Problem { line: line.unwrap_or(1), round: Some(round), fault: Fault::Fork(round) }
    }
}

/// Checks every signature, commitment, die and move of a log.
pub fn audit(from: impl BufRead) -> Audit {
    // All of it first, so that an oversized stream is refused before any signature is checked.
    let mut bytes = Vec::new();
    if let Err(cause) = from.take(MAX_LOG_BYTES as u64 + 1).read_to_end(&mut bytes) {
        return Audit::unreadable(&cause);
    }
    let mut audit = Audit::bare(Verdict::Unfinished);
    match audit.read(&bytes) {
        Ok(ledger) => {
            audit.verdict = audit.judge(&ledger);
            audit.ledger = Some(ledger);
        }
        Err(problem) => audit.verdict = Verdict::Invalid(problem),
    }
    audit
}

impl Audit {
    /// The audit of a file that cannot be read.
    pub fn unreadable(cause: &io::Error) -> Self {
        let fault = Fault::Unreadable(cause.to_string());
        Self::bare(Verdict::Invalid(Problem { line: 1, round: None, fault }))
    }

    fn bare(verdict: Verdict) -> Self {
        Self { verdict, game: None, ledger: None, cut_off: None, lines: Lines::default() }
    }

    /// The winner of a valid game. There is none if the last two both left, or if the last player
    /// standing is a proven cheat.
    pub fn winner(&self) -> Option<Seat> {
        match (&self.verdict, self.ledger.as_ref()?.status()) {
            (Verdict::Valid, Status::Over(winner)) => winner,
            _ => None,
        }
    }

    /// How many rounds have a final ending.
    pub fn rounds(&self) -> usize {
        let rounds = self.ledger.iter().flat_map(Ledger::rounds);
        rounds.filter(|round| round.ending().is_some()).count()
    }

    /// How many distinct messages the log holds.
    pub fn messages(&self) -> usize {
        self.lines.0.len()
    }

    /// The seats that their own signatures prove to have cheated.
    pub fn cheaters(&self) -> Vec<Seat> {
        self.ledger.iter().flat_map(Ledger::frauds).map(|fraud| fraud.seat).collect()
    }

    /// The game, unless the log is invalid. A fork has a ledger, but no one story to tell.
    pub(crate) fn sound_ledger(&self) -> Option<&Ledger> {
        self.ledger.as_ref().filter(|_| !matches!(self.verdict, Verdict::Invalid(_)))
    }

    fn read(&mut self, bytes: &[u8]) -> Result<Ledger, Problem> {
        let at = |line, round| move |fault| Problem { line, round, fault };
        if bytes.len() > MAX_LOG_BYTES {
            return Err(at(1, None)(Fault::TooLarge));
        }
        lines(bytes).try_for_each(|(line, text)| within_limits(text).map_err(at(line, None)))?;
        let mut lines = lines(bytes).peekable();
        let (first, text) = lines.next().ok_or(at(1, None)(Fault::Empty))?;
        let mut ledger = Object::parse(text).and_then(header::read).map_err(at(first, None))?;
        self.game = Some(ledger.id());

        let (mut messages, mut ids, mut round) = (Vec::new(), Vec::new(), None);
        while let Some((line, text)) = lines.next() {
            // A message is a flat object, so its only closing brace is its last byte.
            if lines.peek().is_none() && text.starts_with(b"{") && !text.contains(&b'}') {
                self.cut_off = Some(line);
                break;
            }
            let message = check(&ledger, text, &mut round).map_err(at(line, round))?;
            ids.push((message.id(), line));
            messages.push(message);
        }
        ids.sort_unstable();
        ids.dedup_by_key(|&mut (id, _)| id);
        self.lines = Lines(ids);
        extend(&mut ledger, messages);
        Ok(ledger)
    }

    fn judge(&self, ledger: &Ledger) -> Verdict {
        match ledger.status() {
            Status::Forked(fork) => {
                Verdict::Invalid(self.lines.fork(fork.round, &both_sides(ledger, fork.round)))
            }
            Status::Over(_) if self.cut_off.is_none() => Verdict::Valid,
            _ => Verdict::Unfinished,
        }
    }
}

/// Adds messages all at once and in one order, so that the order of lines decides nothing.
pub(crate) fn extend(ledger: &mut Ledger, mut messages: Vec<Arc<Verified>>) {
    messages.sort_by_key(|m| (m.round, m.body.slot(), m.seat, m.id()));
    ledger.extend(messages);
}

/// The lines that are not blank, with their numbers.
fn lines(bytes: &[u8]) -> impl Iterator<Item = (usize, &[u8])> {
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    let lines = bytes.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii);
    (1..).zip(lines).filter(|(_, text)| !text.is_empty())
}

/// Cheap enough to run on every line before the first signature, so that a refusal is quick.
fn within_limits(text: &[u8]) -> Result<(), Fault> {
    let brackets = || text.iter().filter(|byte| matches!(byte, b'[' | b'{')).count();
    if text.len() > MAX_LINE_BYTES {
        Err(Fault::TooLong)
    } else if brackets() > MAX_DEPTH && matches!(Object::parse(text), Err(Fault::TooDeep)) {
        Err(Fault::TooDeep)
    } else {
        Ok(())
    }
}

fn check(ledger: &Ledger, text: &[u8], round: &mut Option<u32>) -> Result<Arc<Verified>, Fault> {
    let mut object = Object::parse(text)?;
    let number = object.number("round").map_err(|fault| match object.number::<u64>("version") {
        Ok(_) => Fault::SecondHeader,
        Err(_) => fault,
    })?;
    *round = Some(number);
    Ok(ledger.verify(message::read(number, object)?)?)
}
