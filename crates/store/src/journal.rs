//! A saved seat's journal file, whose lock shows that the seat is being played.

use std::{
    fs::File,
    io::{Read, Seek, SeekFrom, Write},
    path::{Path, PathBuf},
    time::Duration,
};

use liars_dice_client::{Journal, JournalState, OpenJournal, Result};
use liars_dice_protocol::journal::{self, Entry, Unreadable};
use liars_dice_view::Problem;

use crate::{
    error::{shown, unreadable, unwritable},
    files, files_in,
    home::since_1970,
};

/// The ending of the file in which a seat with a damaged journal goes on. The journal itself is
/// left as it was found, for its owner to mend or replace.
const SALVAGE: &str = "salvage";

/// A journal's founding, if it has one, lies within this many bytes of its start.
const FOUNDING_WITHIN: usize = 32 * 1024;

/// No journal is longer than the longest log.
const MAX_BYTES: u64 = 64 << 20;

/// A journal is made just before its card. One that has had none for this long will never get it.
const TIME_TO_GET_A_CARD: Duration = Duration::from_secs(60);

/// A seat's journal, open for appending and locked against every other process.
#[derive(Debug)]
pub struct JournalFile {
    file: File,
    path: PathBuf,
    /// The lock of a damaged journal that this one stands in for.
    damaged: Option<File>,
}

impl Journal for JournalFile {
    async fn append(&mut self, entries: &[Entry]) -> Result<()> {
        self.write(entries)
    }

    async fn discard(self) -> Result<()> {
        self.remove()
    }
}

impl JournalFile {
    pub(crate) fn open(path: PathBuf) -> Result<OpenJournal<Self>> {
        let (mut original, bytes) = Self::lock(path)?;
        let damage = match original.recover(&bytes) {
            Err(damage @ Problem::DamagedJournal(..)) => damage,
            entries => {
                return Ok(OpenJournal { journal: original, entries: entries?, damage: None });
            }
        };
        let (mut salvage, kept) = Self::lock(original.path.with_extension(SALVAGE))?;
        salvage.damaged = Some(original.file);
        let mut entries = salvage.recover(&kept).unwrap_or_default();
        if entries.is_empty() {
            entries = sound_entries(&bytes);
            entries.push(Entry::Superseded);
            salvage.cut(0)?;
            salvage.write(&entries)?;
        }
        Ok(OpenJournal { journal: salvage, entries, damage: Some(damage) })
    }

    /// Opens or creates the file at `path` and locks it, and returns it with its bytes.
    fn lock(path: PathBuf) -> Result<(Self, Vec<u8>)> {
        let (file, mut bytes) = (files::try_lock(&path)?.ok_or(Problem::Running)?, Vec::new());
        (&file).take(MAX_BYTES + 1).read_to_end(&mut bytes).map_err(unreadable(&path))?;
        Ok((Self { file, path, damaged: None }, bytes))
    }

    /// Returns the entries in this file's `bytes`, and cuts off a torn last frame.
    fn recover(&mut self, bytes: &[u8]) -> Result<Vec<Entry>> {
        let damaged = |why: String| Problem::DamagedJournal(shown(&self.path), why);
        let found = match journal::recover(bytes) {
            _ if bytes.len() as u64 > MAX_BYTES => {
                return Err(damaged("it is too long".to_owned()));
            }
            Err(Unreadable::Newer) => return Err(Problem::Newer(shown(&self.path))),
            Err(why @ Unreadable::Damaged(_)) => return Err(damaged(why.to_string())),
            Ok(found) => found,
        };
        if !bytes.is_empty() {
            // A killed process may have written a frame and never flushed it.
            self.cut(found.length)?;
        }
        Ok(found.entries)
    }

    fn write(&mut self, entries: &[Entry]) -> Result<()> {
        let written = self.file.write_all(&journal::frame(entries));
        written.and_then(|()| self.file.sync_data()).map_err(unwritable(&self.path))
    }

    fn cut(&mut self, length: usize) -> Result<()> {
        let (file, end) = (&mut self.file, length as u64);
        let cut = file.set_len(end).and_then(|()| file.seek(SeekFrom::Start(end)));
        cut.and_then(|_| file.sync_data()).map_err(unwritable(&self.path))
    }

    fn remove(self) -> Result<()> {
        drop((self.file, self.damaged));
        files::remove(&self.path.with_extension(SALVAGE))?;
        files::remove(&self.path.with_extension("journal"))
    }
}

/// A journal that cannot be read shows nothing.
pub(crate) fn inspect(path: &Path) -> JournalState {
    let start = files::read(path, FOUNDING_WITHIN).ok().flatten().unwrap_or_default();
    let modified = path.metadata().and_then(|about| about.modified()).ok();
    JournalState {
        is_held: File::open(path).is_ok_and(|file| file.try_lock_shared().is_err()),
        has_begun: sound_entries(&start).iter().any(|entry| matches!(entry, Entry::Founding(_))),
        modified: modified.map(|time| since_1970(time).as_millis() as u64),
    }
}

/// Deletes each journal that has no card, and holds nothing that a card put back would make use of.
pub(crate) fn remove_spent(games: &Path, logs: &Path) {
    for (path, about) in files_in(games, ".journal").unwrap_or_default() {
        let age = about.modified().ok().and_then(|time| time.elapsed().ok());
        let log = logs.join(path.file_name().unwrap_or_default()).with_extension("jsonl");
        // The card must certainly be missing, as against hidden by a fault.
        if matches!(path.with_extension("json").try_exists(), Ok(false))
            && age.is_some_and(|age| age > TIME_TO_GET_A_CARD)
            && (about.len() == 0 || log.exists())
        {
            let _ = JournalFile::lock(path).and_then(|(journal, _)| journal.remove());
        }
    }
}

/// The entries before any damage.
fn sound_entries(bytes: &[u8]) -> Vec<Entry> {
    let found = match journal::recover(bytes) {
        Err(Unreadable::Damaged(at)) => journal::recover(&bytes[..at]),
        found => found,
    };
    found.unwrap_or_default().entries
}
