//! A store that lasts as long as the program: for tests, and for a browser that refuses storage.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use liars_dice_protocol::journal::Entry;
use liars_dice_view::Problem;

use crate::{FileStamp, Journal, JournalState, OpenJournal, Result, Store};

/// Files in memory. Its clones share them.
#[derive(Clone, Debug, Default)]
pub struct MemoryStore(Arc<Mutex<Contents>>);

#[derive(Clone, Debug, Default)]
struct Contents {
    /// Each file's bytes, and the number of the write that made it.
    files: BTreeMap<String, (Vec<u8>, u64)>,
    journals: BTreeMap<String, Vec<Entry>>,
    locked: BTreeSet<String>,
    writes: u64,
}

/// A lock or, since a journal is locked while it is open, a journal.
pub struct Held(MemoryStore, String);

impl MemoryStore {
    /// A store of its own with the same files and journals, as a backup would be.
    pub fn copy(&self) -> Self {
        let contents = Contents { locked: BTreeSet::new(), ..self.contents().clone() };
        Self(Arc::new(Mutex::new(contents)))
    }

    fn contents(&self) -> MutexGuard<'_, Contents> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Store for MemoryStore {
    type Journal = Held;
    type Lock = Held;

    async fn read(&self, name: &str, most: usize) -> Result<Option<Vec<u8>>> {
        let contents = self.contents();
        Ok(contents.files.get(name).map(|(bytes, _)| bytes[..most.min(bytes.len())].to_vec()))
    }

    async fn list(&self, folder: &str, ending: &str) -> Result<Vec<FileStamp>> {
        let (contents, start) = (self.contents(), format!("{folder}/"));
        let files = contents.files.iter();
        let listed = files.filter(|(name, _)| name.starts_with(&start) && name.ends_with(ending));
        let stamp = |(name, (bytes, write)): (&String, &(Vec<u8>, u64))| FileStamp {
            name: name.clone(),
            length: bytes.len() as u64,
            modified: *write,
            arrived: *write,
        };
        Ok(listed.map(stamp).collect())
    }

    async fn replace(&self, name: &str, old: Option<&[u8]>, new: Option<&[u8]>) -> Result<bool> {
        let Contents { files, writes, .. } = &mut *self.contents();
        if files.get(name).map(|(bytes, _)| &bytes[..]) != old {
            return Ok(false);
        }
        *writes += 1;
        match new {
            Some(new) => files.insert(name.to_owned(), (new.to_vec(), *writes)),
            None => files.remove(name),
        };
        Ok(true)
    }

    async fn try_lock(&self, name: &str) -> Result<Option<Held>> {
        let was_free = self.contents().locked.insert(name.to_owned());
        Ok(was_free.then(|| Held(self.clone(), name.to_owned())))
    }

    async fn open_journal(&self, name: &str) -> Result<OpenJournal<Held>> {
        let journal = self.try_lock(name).await?.ok_or(Problem::Running)?;
        let entries = self.contents().journals.entry(name.to_owned()).or_default().clone();
        Ok(OpenJournal { journal, entries, damage: None })
    }

    async fn inspect_journal(&self, name: &str) -> JournalState {
        let contents = self.contents();
        let mut entries = contents.journals.get(name).into_iter().flatten();
        let has_begun = entries.any(|entry| matches!(entry, Entry::Founding(_)));
        JournalState { is_held: contents.locked.contains(name), has_begun, modified: None }
    }
}

impl Journal for Held {
    async fn append(&mut self, entries: &[Entry]) -> Result<()> {
        self.0.contents().journals.entry(self.1.clone()).or_default().extend_from_slice(entries);
        Ok(())
    }

    async fn discard(self) -> Result<()> {
        self.0.contents().journals.remove(&self.1);
        Ok(())
    }
}

impl Drop for Held {
    fn drop(&mut self) {
        self.0.contents().locked.remove(&self.1);
    }
}
