//! What the page keeps in the browser: the files of a home, as records in IndexedDB. All of it
//! belongs to the page's address.
//!
//! | Record | What it holds |
//! |---|---|
//! | `file/NAME` | A file |
//! | `stamp/NAME` | Its length and its date, so that a folder is listed without reading it |
//! | `frame/NAME/NUMBER` | One frame of a journal |
//! | `probe` | Nothing. It is written to find out whether anything can be |

mod journal;
pub mod preferences;
mod records;
mod table_claim;
mod upgrade;

use liars_dice_client::{FileStamp, JournalState, MemoryStore, OpenJournal, Result, Store};

pub use self::table_claim::TableClaim;
use self::{journal::TabJournal, records::Batch};

/// The browser's storage, or memory in its place.
#[derive(Clone, Default)]
pub struct TabStore(Option<MemoryStore>);

impl TabStore {
    /// If what an earlier release stored cannot be converted now, it is left for the next time.
    pub async fn open() -> Self {
        let _ = upgrade::convert().await;
        Self(None)
    }

    /// Fails if the browser refuses storage, or has no room.
    pub async fn writable() -> Result<Self> {
        upgrade::convert().await?;
        Batch::default().put("probe", &[0]).commit(None).await.map(|_| Self(None))
    }

    pub fn in_memory() -> Self {
        Self(Some(MemoryStore::default()))
    }

    pub fn is_lasting(&self) -> bool {
        self.0.is_none()
    }
}

impl Store for TabStore {
    type Journal = TabJournal;
    type Lock = ();

    async fn read(&self, name: &str, most: usize) -> Result<Option<Vec<u8>>> {
        if let Some(memory) = &self.0 {
            return memory.read(name, most).await;
        }
        let mut file = records::get(&format!("file/{name}")).await?;
        file.iter_mut().for_each(|bytes| bytes.truncate(most));
        Ok(file)
    }

    async fn list(&self, folder: &str, ending: &str) -> Result<Vec<FileStamp>> {
        if let Some(memory) = &self.0 {
            return memory.list(folder, ending).await;
        }
        let stamps = records::read(&format!("stamp/{folder}/")).await?;
        let listed = stamps.iter().filter(|(name, _)| name.ends_with(ending));
        Ok(listed.flat_map(|(_, stamp)| serde_json::from_slice(stamp)).collect())
    }

    async fn replace(&self, name: &str, old: Option<&[u8]>, new: Option<&[u8]>) -> Result<bool> {
        if let Some(memory) = &self.0 {
            return memory.replace(name, old, new).await;
        }
        let record = format!("file/{name}");
        let batch = match new {
            Some(bytes) => with_file(Batch::default(), name, bytes, None),
            None => Batch::default().delete(&record).delete(&format!("stamp/{name}")),
        };
        batch.commit(Some((&record, old))).await
    }

    /// A later tab takes over from an earlier one, so nobody is refused.
    async fn try_lock(&self, _: &str) -> Result<Option<()>> {
        Ok(Some(()))
    }

    async fn open_journal(&self, name: &str) -> Result<OpenJournal<TabJournal>> {
        TabJournal::open(self.is_lasting().then_some(name)).await
    }

    async fn inspect_journal(&self, name: &str) -> JournalState {
        JournalState { has_begun: journal::has_begun(name).await, ..JournalState::default() }
    }
}

/// Adds a file, dated in milliseconds since 1970, or else now.
fn with_file(batch: Batch, name: &str, bytes: &[u8], date: Option<u64>) -> Batch {
    let now = js_sys::Date::now() as u64;
    let (length, modified) = (bytes.len() as u64, date.unwrap_or(now) / 1000);
    // Two writes in one millisecond must still differ.
    let arrived = now * 1_000_000 + rand::random_range(0..1_000_000);
    let stamp = serde_json::json!(FileStamp { name: name.to_owned(), length, modified, arrived });
    let batch = batch.put(&format!("stamp/{name}"), stamp.to_string().as_bytes());
    batch.put(&format!("file/{name}"), bytes)
}
