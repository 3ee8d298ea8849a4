//! A whole club in one file: a header line, a line for each record, the logs, and a last line.

use std::io::{self, BufRead, Read, Write};

use liars_dice_language::{t, tn};
use liars_dice_protocol::Hash;
use liars_dice_rules::words::list;
use liars_dice_verify::genesis_of;
use serde::{Deserialize, Serialize};

use crate::{BadRecord, Club, ClubRecord, Evidence, VERSION, club::MAX_OFFERED};

const FORMAT: &str = "liars-dice-club";

/// The most bytes in all the records, which are held together.
const MAX_RECORD_BYTES: usize = 32 << 20;

/// The last line. A log that is cut short is still a log, so only this shows that none was.
const END: &str = "{\"end\":\"liars-dice-club\"}\n";

#[derive(Serialize, Deserialize)]
struct Header {
    format: String,
    version: u64,
    #[serde(default)]
    club: Hash,
    #[serde(default)]
    records: usize,
    #[serde(default)]
    logs: usize,
    /// The lines of all the logs. Version 1 does not give them.
    #[serde(default)]
    lines: usize,
}

/// Why a file, or the rest of one, cannot be read. It displays as cause and next step.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "each message is the documentation")]
pub enum BadArchive {
    #[error("{0}")]
    Unreadable(#[from] io::Error),
    #[error(
        "{}", t!("it is neither a club's export nor the log of a club's game; ask a member for an export"))]
    Unknown,
    #[error("{}", t!("it is from a newer liars-dice; install the latest version"))]
    Newer,
    #[error("{}", t!("line {line} is longer than the limit of {kib} KiB; ask for a new export", line = .0, kib = ClubRecord::MAX_BYTES >> 10))]
    LongLine(usize),
    #[error("{}", t!("it has more than the limit of {max_offered} records, or {mib} MiB of them; ask for a \
         new export", max_offered = MAX_OFFERED, mib = MAX_RECORD_BYTES >> 20))]
    TooManyRecords,
    #[error("{}", t!("the file is cut off after line {line}", line = .0))]
    CutOff(usize),
    #[error("{}", t!("the export ends before line {line}; import what follows as a file of its own", line = .0))]
    Trailing(usize),
    #[error("{}", t!("the file lacks {parts} that its first line promises", parts = .0))]
    Missing(String),
}

/// How much the logs of an archive come to. Its first line says so, which shows if any are lost.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Extent {
    logs: usize,
    lines: usize,
}

impl Extent {
    /// Counts one more log.
    pub fn add(&mut self, log: &[u8]) {
        self.logs += 1;
        self.lines += lines_of(log).count();
    }
}

/// An archive that is being written, one log at a time.
pub struct Writer<W> {
    to: W,
    promised: Extent,
    written: Extent,
}

impl<W: Write> Writer<W> {
    /// Writes the header and the records of `club`.
    pub fn start(club: &Club, promised: Extent, mut to: W) -> io::Result<Self> {
        let header = Header {
            format: FORMAT.to_owned(),
            version: VERSION.into(),
            club: club.id(),
            records: club.records().len(),
            logs: promised.logs,
            lines: promised.lines,
        };
        serde_json::to_writer(&mut to, &header)?;
        writeln!(to)?;
        club.records().try_for_each(|record| to.write_all(record.to_json().as_bytes()))?;
        Ok(Self { to, promised, written: Extent::default() })
    }

    /// Writes the next log.
    pub fn add(&mut self, log: &[u8]) -> io::Result<()> {
        self.written.add(log);
        lines_of(log).try_for_each(|line| self.to.write_all(line).and_then(|()| writeln!(self.to)))
    }

    /// Writes the last line, unless the logs were not those that were promised.
    pub fn finish(mut self) -> io::Result<()> {
        if self.written != self.promised {
            return Err(io::Error::other(t!(
                "the club changed while it was being written; try again"
            )));
        }
        self.to.write_all(END.as_bytes())?;
        self.to.flush()
    }
}

fn lines_of(log: &[u8]) -> impl Iterator<Item = &[u8]> {
    log.split(|&byte| byte == b'\n').map(trimmed).filter(|line| !line.is_empty())
}

fn trimmed(line: &[u8]) -> &[u8] {
    line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line).trim_ascii()
}

/// An archive that is being read. It yields each log with the number of its first line, unverified.
/// The log of a club's game counts as an archive with no records.
pub struct Archive<R> {
    /// The club.
    pub club: Hash,
    /// The records whose signatures hold.
    pub records: Vec<ClubRecord>,
    /// The line of each other record, and what is wrong with it.
    pub damaged: Vec<(usize, BadRecord)>,
    /// How many logs the header promises.
    pub logs: usize,
    /// How many of the promised records, logs and lines of logs have yet to come.
    owed: Owed,
    from: R,
    /// Whether the last line has yet to come.
    is_open: bool,
    /// The number of the last line that was read, and that line if it has not been used.
    line: (usize, Option<Vec<u8>>),
}

#[derive(Default)]
struct Owed {
    records: usize,
    logs: usize,
    lines: usize,
}

impl Owed {
    fn in_words(&self) -> Option<String> {
        let lines = if self.logs == 0 { self.lines } else { 0 };
        let parts = [
            (self.records > 0).then(|| tn!(self.records, "{n} record", "{n} records")),
            (self.logs > 0).then(|| tn!(self.logs, "{n} log", "{n} logs")),
            (lines > 0).then(|| tn!(lines, "{n} line", "{n} lines")),
        ];
        let mut parts = parts.into_iter().flatten().peekable();
        parts.peek().is_some().then(|| list(parts))
    }
}

impl<R: BufRead> Archive<R> {
    /// Reads the header and the records.
    pub fn open(from: R) -> Result<Self, BadArchive> {
        let (club, records, damaged) = Default::default();
        let mut archive = Self {
            club,
            records,
            damaged,
            logs: 1,
            owed: Owed::default(),
            from,
            is_open: false,
            line: (0, None),
        };
        let first = archive.take_line()?.ok_or(BadArchive::Unknown)?;
        if let Some(club) = genesis_of(&first[..]).and_then(|genesis| genesis.terms.club) {
            archive.club = club.id;
            archive.line.1 = Some(first);
            return Ok(archive);
        }
        let header = serde_json::from_slice::<Header>(&first).ok().filter(|it| it.format == FORMAT);
        let header = header.ok_or(BadArchive::Unknown)?;
        if header.version > VERSION.into() {
            return Err(BadArchive::Newer);
        } else if header.records > MAX_OFFERED {
            return Err(BadArchive::TooManyRecords);
        }
        archive.club = header.club;
        archive.logs = header.logs;
        archive.is_open = true;
        archive.owed = Owed { records: header.records, logs: header.logs, lines: header.lines };
        let mut bytes = 0;
        while archive.owed.records > 0 {
            let Some(line) = archive.take_line()? else { break };
            bytes += line.len();
            if bytes > MAX_RECORD_BYTES {
                return Err(BadArchive::TooManyRecords);
            }
            match ClubRecord::from_json(&line) {
                Ok(record) => archive.records.push(record),
                Err(_) if opens_a_log(&line) || is_end(&line) => {
                    archive.line.1 = Some(line);
                    break;
                }
                Err(why) => archive.damaged.push((archive.line.0, why)),
            }
            archive.owed.records -= 1;
        }
        Ok(archive)
    }

    /// The next line that is not blank, without the space round it.
    fn take_line(&mut self) -> Result<Option<Vec<u8>>, BadArchive> {
        while self.line.1.is_none() {
            let mut line = Vec::new();
            let most = ClubRecord::MAX_BYTES as u64 + 1;
            if (&mut self.from).take(most).read_until(b'\n', &mut line)? == 0 {
                break;
            }
            self.line.0 += 1;
            if line.len() > ClubRecord::MAX_BYTES {
                return Err(BadArchive::LongLine(self.line.0));
            }
            let text = trimmed(&line);
            self.line.1 = (!text.is_empty()).then(|| text.to_vec());
        }
        Ok(self.line.1.take())
    }

    fn take_log(&mut self) -> Result<Option<(usize, Vec<u8>)>, BadArchive> {
        let (mut first, mut log) = (None, Vec::new());
        while let Some(line) = self.take_line()? {
            if first.is_some() && (opens_a_log(&line) || is_end(&line)) {
                self.line.1 = Some(line);
                break;
            } else if is_end(&line) {
                self.is_open = false;
                return match (self.owed.in_words(), self.take_line()?) {
                    (Some(owed), _) => Err(BadArchive::Missing(owed)),
                    (None, Some(_)) => Err(BadArchive::Trailing(self.line.0)),
                    (None, None) => Ok(None),
                };
            }
            self.owed.logs = self.owed.logs.saturating_sub(first.is_none().into());
            self.owed.lines = self.owed.lines.saturating_sub(1);
            first.get_or_insert(self.line.0);
            // Once it is past the limit, the rest would make no difference to its refusal.
            if log.len() <= Evidence::MAX_LOG_BYTES {
                log.extend(line);
                log.push(b'\n');
            }
        }
        match first {
            None if std::mem::take(&mut self.is_open) => Err(BadArchive::CutOff(self.line.0)),
            _ => Ok(first.map(|first| (first, log))),
        }
    }
}

impl<R: BufRead> Iterator for Archive<R> {
    type Item = Result<(usize, Vec<u8>), BadArchive>;

    fn next(&mut self) -> Option<Self::Item> {
        self.take_log().transpose()
    }
}

/// Whether a file begins as an archive does.
pub fn is_archive(from: impl BufRead) -> bool {
    Archive::open(from).is_ok_and(|archive| archive.is_open)
}

fn is_end(line: &[u8]) -> bool {
    line.iter().filter(|byte| !byte.is_ascii_whitespace()).eq(END.trim_end().as_bytes())
}

/// Whether a line is a log's header. A message holds no player's text, so it cannot pass for one.
pub(crate) fn opens_a_log(line: &[u8]) -> bool {
    str::from_utf8(line).is_ok_and(|line| line.contains("\"liars-dice-log\""))
}
