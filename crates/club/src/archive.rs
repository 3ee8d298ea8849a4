//! A whole club in one file: a header line, a line for each record, the logs, and a last line.

use std::io::{self, BufRead, Read, Write};

use liars_dice_protocol::Hash;
use liars_dice_verify::genesis_of;
use serde::{Deserialize, Serialize};

use crate::{BadRecord, Club, Evidence, Record, VERSION, club::MAX_RECORDS};

const FORMAT: &str = "liars-dice-club";

/// The last line. A log that is cut short is still a log, so only this shows that none was.
pub const END: &str = "{\"end\":\"liars-dice-club\"}\n";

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
}

/// Why a file, or the rest of one, cannot be read. It displays as cause and next step.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message is the documentation")]
pub enum BadArchive {
    #[error("{0}")]
    Unreadable(#[from] io::Error),
    #[error(
        "it is neither a club's export nor the log of a club's game; ask a member for an export"
    )]
    Unknown,
    #[error("it is from a newer liars-dice; install the latest version")]
    Newer,
    #[error("line {0} is longer than the limit of {kib} KiB; ask for a new export", kib = Record::MAX_BYTES >> 10)]
    LongLine(usize),
    #[error("it has more than the limit of {} records; ask for a new export", 2 * MAX_RECORDS)]
    TooManyRecords,
    #[error("the file is cut off after line {0}")]
    CutOff(usize),
    #[error("the export ends before line {0}; import what follows as a file of its own")]
    Trailing(usize),
}

/// Writes the start of an archive. That many `logs` must follow, and then [`END`].
pub fn write_head(club: &Club, logs: usize, mut to: impl Write) -> io::Result<()> {
    let (format, version, records) = (FORMAT.to_owned(), VERSION.into(), club.records().len());
    serde_json::to_writer(&mut to, &Header { format, version, club: club.id(), records, logs })?;
    writeln!(to)?;
    club.records().try_for_each(|record| to.write_all(record.to_json().as_bytes()))
}

/// An archive that is being read. It yields each log with the number of its first line, unverified.
/// The log of a club's game counts as an archive with no records.
pub struct Archive<R> {
    /// The club.
    pub club: Hash,
    /// The records whose signatures hold.
    pub records: Vec<Record>,
    /// The line of each other record, and what is wrong with it.
    pub damaged: Vec<(usize, BadRecord)>,
    /// How many logs the header promises.
    pub logs: usize,
    from: R,
    /// Whether the last line has yet to come.
    is_open: bool,
    /// The number of the last line that was read, and that line if it has not been used.
    line: (usize, Option<Vec<u8>>),
}

impl<R: BufRead> Archive<R> {
    /// Reads the header and the records.
    pub fn open(from: R) -> Result<Self, BadArchive> {
        let (club, records, damaged) = Default::default();
        let mut archive =
            Self { club, records, damaged, logs: 1, from, is_open: false, line: (0, None) };
        let first = archive.take_line()?.ok_or(BadArchive::Unknown)?;
        if let Some(club) = genesis_of(&first[..]).and_then(|genesis| genesis.terms.club) {
            (archive.club, archive.line.1) = (club.id, Some(first));
            return Ok(archive);
        }
        let header = serde_json::from_slice::<Header>(&first).ok().filter(|it| it.format == FORMAT);
        let header = header.ok_or(BadArchive::Unknown)?;
        if header.version > VERSION.into() {
            return Err(BadArchive::Newer);
        } else if header.records > 2 * MAX_RECORDS {
            return Err(BadArchive::TooManyRecords);
        }
        (archive.club, archive.logs, archive.is_open) = (header.club, header.logs, true);
        for _ in 0..header.records {
            let Some(line) = archive.take_line()? else { break };
            match Record::from_json(&line) {
                Ok(record) => archive.records.push(record),
                Err(_) if opens_a_log(&line) || is_end(&line) => {
                    archive.line.1 = Some(line);
                    break;
                }
                Err(why) => archive.damaged.push((archive.line.0, why)),
            }
        }
        Ok(archive)
    }

    /// The next line that is not blank, without the space round it.
    fn take_line(&mut self) -> Result<Option<Vec<u8>>, BadArchive> {
        while self.line.1.is_none() {
            let mut line = Vec::new();
            let most = Record::MAX_BYTES as u64 + 1;
            if (&mut self.from).take(most).read_until(b'\n', &mut line)? == 0 {
                break;
            }
            self.line.0 += 1;
            if line.len() > Record::MAX_BYTES {
                return Err(BadArchive::LongLine(self.line.0));
            }
            let text = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&line).trim_ascii();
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
                return self
                    .take_line()?
                    .map_or(Ok(None), |_| Err(BadArchive::Trailing(self.line.0)));
            }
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
