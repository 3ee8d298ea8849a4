//! A saved seat's journal file, whose lock shows that the seat is being played.

use std::{
    fs::File,
    io::{Read, Seek, SeekFrom, Write},
    panic::AssertUnwindSafe,
    path::{Path, PathBuf},
};

use liars_dice_protocol::journal::{self, Record, Unreadable};

use crate::{Error, Home, SavedSeat, files};

/// The ending of the file in which a seat with a damaged journal goes on. The journal itself is
/// left as it was found, for its owner to mend or replace.
const SALVAGE: &str = "salvage";

/// A journal's founding, if it has one, lies within this many bytes of its start.
const FOUNDING_WITHIN: u64 = 32 * 1024;

/// A seat's journal, open for appending and locked against every other process.
#[derive(Debug)]
pub struct Journal {
    file: File,
    path: PathBuf,
    /// A damaged journal that this one stands in for: its lock, and what is wrong with it.
    /// The error is only ever read, and the wrapper keeps a `Journal` safe to unwind past.
    damaged: Option<(File, AssertUnwindSafe<Error>)>,
}

impl Journal {
    /// Appends records, and returns once they are on the disk.
    pub fn append(&mut self, records: &[Record]) -> Result<(), Error> {
        let written = self.file.write_all(&journal::frame(records));
        written.and_then(|()| self.file.sync_data()).map_err(Error::write(&self.path))
    }

    /// The damage that [`Home::salvage_journal`] found, if it found any.
    pub fn damage(&self) -> Option<&Error> {
        self.damaged.as_ref().map(|(_, damage)| &damage.0)
    }

    /// Deletes the saved seat, whose game is over or was never founded.
    pub fn discard(self) -> Result<(), Error> {
        // The card first, and under the lock: without it, nobody looks for the journal.
        files::remove(&self.path.with_extension("json"))?;
        drop((self.file, self.damaged));
        files::remove(&self.path.with_extension(SALVAGE))?;
        files::remove(&self.path.with_extension("journal"))
    }

    /// Opens or creates the file at `path` and locks it, and returns it with its bytes.
    pub(crate) fn lock(path: PathBuf) -> Result<(Self, Vec<u8>), Error> {
        let mut file = files::lock(&path)?.ok_or(Error::Running)?;
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes).map_err(Error::read(&path))?;
        Ok((Self { file, path, damaged: None }, bytes))
    }

    /// Returns the records in this file's `bytes`, and cuts off a torn last frame.
    fn recover(&mut self, bytes: &[u8]) -> Result<Vec<Record>, Error> {
        let found = journal::recover(bytes).map_err(|why| match why {
            Unreadable::Newer => Error::Newer { path: self.path.clone() },
            _ => Error::damaged(&self.path, why),
        })?;
        if !bytes.is_empty() {
            // A killed process may have written a frame and never flushed it.
            self.cut(found.length)?;
        }
        Ok(found.records)
    }

    fn cut(&mut self, length: usize) -> Result<(), Error> {
        let (file, end) = (&mut self.file, length as u64);
        let cut = file.set_len(end).and_then(|()| file.seek(SeekFrom::Start(end)));
        cut.and_then(|_| file.sync_data()).map_err(Error::write(&self.path))
    }
}

impl Home {
    pub(crate) fn journal_path(&self, seat: &SavedSeat) -> PathBuf {
        self.seat_path(seat.game(), seat.key()).with_extension("journal")
    }

    /// Opens a seat's journal, creating it if need be, and returns the records in it.
    pub fn open_journal(&self, seat: &SavedSeat) -> Result<(Journal, Vec<Record>), Error> {
        let (mut journal, bytes) = Journal::lock(self.journal_path(seat))?;
        let records = journal.recover(&bytes)?;
        Ok((journal, records))
    }

    /// As [`open_journal`](Self::open_journal), except that a damaged journal opens too. Its records
    /// are then those before the damage, and the mark that lets the seat do nothing but concede.
    pub fn salvage_journal(&self, seat: &SavedSeat) -> Result<(Journal, Vec<Record>), Error> {
        let (mut original, bytes) = Journal::lock(self.journal_path(seat))?;
        let damage = match original.recover(&bytes) {
            Err(damage @ Error::Damaged { .. }) => damage,
            records => return Ok((original, records?)),
        };
        let (mut salvage, kept) = Journal::lock(original.path.with_extension(SALVAGE))?;
        salvage.damaged = Some((original.file, AssertUnwindSafe(damage)));
        let mut records = salvage.recover(&kept).unwrap_or_default();
        if records.is_empty() {
            records = sound_records(&bytes);
            records.push(Record::Superseded);
            salvage.cut(0)?;
            salvage.append(&records)?;
        }
        Ok((salvage, records))
    }

    /// Whether some process is playing this seat now.
    pub fn is_running(&self, seat: &SavedSeat) -> bool {
        is_locked(&self.journal_path(seat))
    }

    /// Whether this seat's journal shows that everyone signed its genesis.
    pub(crate) fn has_begun(&self, seat: &SavedSeat) -> bool {
        let mut bytes = Vec::new();
        // A journal that cannot be read shows nothing.
        let _ = File::open(self.journal_path(seat))
            .and_then(|file| file.take(FOUNDING_WITHIN).read_to_end(&mut bytes));
        sound_records(&bytes).iter().any(|record| matches!(record, Record::Founding(_)))
    }
}

pub(crate) fn is_locked(journal: &Path) -> bool {
    File::open(journal).is_ok_and(|file| file.try_lock_shared().is_err())
}

/// The records before any damage.
fn sound_records(bytes: &[u8]) -> Vec<Record> {
    let found = match journal::recover(bytes) {
        Err(Unreadable::Damaged(at)) => journal::recover(&bytes[..at]),
        found => found,
    };
    found.unwrap_or_default().records
}
