//! From a file to a verdict.

use std::{
    io::{self, BufRead, Read},
    sync::Arc,
};

use liars_dice_protocol::{
    Dropped, Ending, Genesis, Hash, Ledger, Seats, Status, Verified, round::Round,
};
use liars_dice_rules::Seat;

use crate::{
    evidence::{LineIndex, both_sides_in, in_order},
    format::{JsonObject, header, message},
    limits::{MAX_DEPTH, MAX_LINE_BYTES, MAX_LOG_BYTES},
    verdict::{Fault, Problem, Verdict},
};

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
    pub(crate) lines: LineIndex,
}

/// Checks every signature, commitment, die and move of a log.
pub fn audit(from: impl BufRead) -> Audit {
    // The whole stream is read first, so that one that is too large costs no signature checks.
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

/// The game that a log says it is of, from its header alone. No signature is checked, so this
/// serves only to sort logs before they are audited.
pub fn game_of(from: impl BufRead) -> Option<Hash> {
    genesis_of(from).map(|genesis| genesis.id())
}

/// The terms and the players of that game, which are just as unchecked.
pub fn genesis_of(from: impl BufRead) -> Option<Genesis> {
    let mut read = from.take(MAX_LOG_BYTES as u64).split(b'\n').map_while(Result::ok);
    let first = read.find(|line| lines(line).next().is_some())?;
    let (_, text) = lines(&first).next().filter(|(_, text)| within_limits(text).is_ok())?;
    Some(JsonObject::parse(text).and_then(header::read).ok()?.genesis)
}

impl Audit {
    /// The audit of a file that cannot be read.
    pub fn unreadable(cause: &io::Error) -> Self {
        let fault = Fault::Unreadable(cause.to_string());
        Self::bare(Verdict::Invalid(Problem { line: 1, round: None, fault }))
    }

    fn bare(verdict: Verdict) -> Self {
        Self { verdict, game: None, ledger: None, cut_off: None, lines: LineIndex::default() }
    }

    /// The winner of a valid game. There is none if the last two both left, or if the last player
    /// standing is a proven cheat.
    pub fn winner(&self) -> Option<Seat> {
        match (&self.verdict, self.ledger.as_ref()?.status()) {
            (Verdict::Valid, Status::Over(winner)) => winner,
            _ => None,
        }
    }

    /// The seats that were evicted on a timeout on the way to the win, if there is a winner. A log
    /// has no clock, so such a win rests on the word of those who accused them.
    pub fn timed_out(&self) -> Vec<Seat> {
        let Some(ledger) = self.ledger.as_ref().filter(|_| self.winner().is_some()) else {
            return Vec::new();
        };
        let evicted = |round: &Round| {
            let Ending::Drop(seat) = round.ending()? else { return None };
            matches!(ledger.grounds(round, seat)?, Dropped::TimedOut(..)).then_some(seat)
        };
        ledger.rounds().iter().filter_map(evicted).collect::<Seats>().iter().collect()
    }

    /// How many rounds have a final ending.
    pub fn rounds(&self) -> usize {
        let rounds = self.ledger.iter().flat_map(Ledger::rounds);
        rounds.filter(|round| round.ending().is_some()).count()
    }

    /// How many distinct messages the log holds.
    pub fn messages(&self) -> usize {
        self.lines.len()
    }

    /// The seats that their own signatures prove to have cheated.
    pub fn cheaters(&self) -> Vec<Seat> {
        self.ledger.iter().flat_map(Ledger::frauds).map(|fraud| fraud.seat).collect()
    }

    /// The game, unless the log is invalid. A log that forks has a ledger, but it is invalid.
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
        let founding = JsonObject::parse(text).and_then(header::read).map_err(at(first, None))?;
        let mut ledger = Ledger::new(founding).map_err(|bad| at(first, None)(bad.into()))?;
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
        self.lines = LineIndex::new(ids);
        ledger.extend(in_order(messages));
        Ok(ledger)
    }

    fn judge(&self, ledger: &Ledger) -> Verdict {
        match ledger.status() {
            Status::Forked(fork) => {
                Verdict::Invalid(self.lines.fork(fork.round, &both_sides_in(ledger, fork.round)))
            }
            Status::Over(_) if self.cut_off.is_none() => Verdict::Valid,
            Status::Playing | Status::Over(_) => Verdict::Unfinished,
        }
    }
}

/// The lines that are not blank, with their numbers.
fn lines(bytes: &[u8]) -> impl Iterator<Item = (usize, &[u8])> {
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    let lines = bytes.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii);
    (1..).zip(lines).filter(|(_, text)| !text.is_empty())
}

/// This runs on every line before the first signature is checked, so that a refusal is quick.
fn within_limits(text: &[u8]) -> Result<(), Fault> {
    let brackets = || text.iter().filter(|byte| matches!(byte, b'[' | b'{')).count();
    if text.len() > MAX_LINE_BYTES {
        Err(Fault::TooLong)
    } else if brackets() > MAX_DEPTH && matches!(JsonObject::parse(text), Err(Fault::TooDeep)) {
        Err(Fault::TooDeep)
    } else {
        Ok(())
    }
}

fn check(ledger: &Ledger, text: &[u8], round: &mut Option<u32>) -> Result<Arc<Verified>, Fault> {
    let mut object = JsonObject::parse(text)?;
    let number = object.number("round").map_err(|fault| match object.number::<u64>("version") {
        Ok(_) => Fault::SecondHeader,
        Err(_) => fault,
    })?;
    *round = Some(number);
    Ok(ledger.verify(message::read(number, object)?)?)
}
