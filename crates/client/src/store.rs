//! Where a player's things are kept: named files, in folders, on a disk or in a browser.
//!
//! Several processes or tabs may share a store. It has no plain write. Each write says what it
//! replaces, and is refused if something else is there, so nobody can undo another's work or write
//! over what they could not read.

use std::path::PathBuf;

use liars_dice_protocol::journal::Entry;
use liars_dice_view::Problem;
use serde::{Deserialize, Serialize};

use crate::{Portable, Result, Shared};

/// A player's files. A name is a path with `/` in it, such as `logs/GAME-KEY.jsonl`.
pub trait Store: Clone + Shared + 'static {
    /// A seat's journal, open for appending.
    type Journal: Journal;
    /// A lock, held until it is dropped.
    type Lock: Shared + 'static;

    /// Where a person would look for this file.
    fn locate(&self, name: &str) -> PathBuf {
        name.into()
    }

    /// At most so many of a file's first bytes, or `None` if there is no such file.
    fn read(
        &self,
        name: &str,
        most: usize,
    ) -> impl Future<Output = Result<Option<Vec<u8>>>> + Portable;

    /// The files in a folder and below it whose names have this ending, in the order of their names.
    fn list(
        &self,
        folder: &str,
        ending: &str,
    ) -> impl Future<Output = Result<Vec<FileStamp>>> + Portable;

    /// The names of the folders directly in a folder, in order.
    fn folders(&self, folder: &str) -> impl Future<Output = Result<Vec<String>>> + Portable {
        async move {
            let files = self.list(folder, "").await?;
            let below =
                files.iter().filter_map(|file| file.name[folder.len() + 1..].split_once('/'));
            let mut names: Vec<String> = below.map(|(name, _)| name.to_owned()).collect();
            names.dedup();
            Ok(names)
        }
    }

    /// If the file holds exactly `old`, makes it hold `new`, durably and whole or not at all, and
    /// returns true. `None` stands for no file.
    fn replace(
        &self,
        name: &str,
        old: Option<&[u8]>,
        new: Option<&[u8]>,
    ) -> impl Future<Output = Result<bool>> + Portable;

    /// Gives a file another name, if it is longer than `limit`.
    fn move_if_longer(
        &self,
        name: &str,
        limit: usize,
        to: &str,
    ) -> impl Future<Output = Result<()>> + Portable {
        async move {
            let Some(bytes) = self.read(name, usize::MAX).await?.filter(|it| it.len() > limit)
            else {
                return Ok(());
            };
            self.replace(to, None, Some(&bytes)).await?;
            self.replace(name, Some(&bytes), None).await.map(drop)
        }
    }

    /// Takes a lock, unless another process holds it.
    fn try_lock(&self, name: &str) -> impl Future<Output = Result<Option<Self::Lock>>> + Portable;

    /// Opens or creates a journal, for this caller alone. Either the call fails while another has
    /// the journal open, or that other can no longer append to it.
    fn open_journal(
        &self,
        name: &str,
    ) -> impl Future<Output = Result<OpenJournal<Self::Journal>>> + Portable;

    /// What can be told of a journal without opening it.
    fn inspect_journal(&self, name: &str) -> impl Future<Output = JournalState> + Portable;

    /// Clears away what a killed process has left. It is safe beside running games.
    fn tidy(&self) {}
}

/// One seat's secrets and messages.
pub trait Journal: Shared + 'static {
    /// Appends all of these or none, and returns once they would outlast a power cut.
    fn append(&mut self, entries: &[Entry]) -> impl Future<Output = Result<()>> + Portable;

    /// Deletes the journal.
    fn discard(self) -> impl Future<Output = Result<()>> + Portable;
}

/// A journal that has just been opened.
pub struct OpenJournal<J> {
    /// Where to append.
    pub journal: J,
    /// What it holds. After damage, these end with the mark that lets the seat only concede.
    pub entries: Vec<Entry>,
    /// The damage.
    pub damage: Option<Problem>,
}

/// How a journal stands.
#[derive(Clone, Copy, Debug, Default)]
pub struct JournalState {
    /// Whether someone has it open, and it cannot be taken from them.
    pub is_held: bool,
    /// Whether it shows that everyone signed the genesis.
    pub has_begun: bool,
    /// When it was last written, in milliseconds since 1970, if the store knows.
    pub modified: Option<u64>,
}

/// A file, and what tells whether it has been touched since.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct FileStamp {
    /// Its name in the store.
    pub name: String,
    /// In bytes.
    pub length: u64,
    /// In seconds since 1970.
    pub modified: u64,
    /// When it came to be here as it is, in nanoseconds. Unlike `modified`, a copy cannot keep this.
    pub arrived: u64,
}
