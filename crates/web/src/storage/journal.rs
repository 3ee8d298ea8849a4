//! A seat's journal as numbered frames, which only one tab can add to.
//!
//! Plain HTTP has no Web Locks, and a lock would not be taken from a frozen tab. So a tab opens a
//! journal by adding an empty frame under the next number, which an earlier tab then finds taken. A
//! session sends nothing until its write is done, so whatever the earlier tab has sent is in the
//! frames that the later one has read.

use liars_dice_client::{Journal, OpenJournal, Result};
use liars_dice_language::t;
use liars_dice_protocol::journal::{self, Entry, Unreadable};
use liars_dice_view::Problem;

use super::records::{self, Batch};

pub struct TabJournal {
    /// `None` in a browser that stores nothing.
    name: Option<String>,
    /// The number of the next frame.
    next: u64,
}

impl TabJournal {
    pub(super) async fn open(name: Option<&str>) -> Result<OpenJournal<Self>> {
        loop {
            let (entries, next) = match name {
                Some(name) => read(name).await?,
                None => Default::default(),
            };
            let mut journal = Self { name: name.map(str::to_owned), next };
            match journal.add(&[]).await {
                Err(Problem::OtherTab) => {}
                added => return added.map(|()| OpenJournal { journal, entries, damage: None }),
            }
        }
    }

    async fn add(&mut self, frame: &[u8]) -> Result<()> {
        let Some(name) = &self.name else { return Ok(()) };
        let (record, previous) = (frame_name(name, self.next), self.next.saturating_sub(1));
        if !records::append(&record, frame, &frame_name(name, previous)).await? {
            Batch::default().delete(&record).commit(None).await?;
            return Err(Problem::StorageCleared);
        }
        self.next += 1;
        Ok(())
    }
}

impl Journal for TabJournal {
    async fn append(&mut self, entries: &[Entry]) -> Result<()> {
        self.add(&journal::frame(entries)).await
    }

    async fn discard(self) -> Result<()> {
        let Some(name) = self.name else { return Ok(()) };
        Batch::default().delete(&format!("frame/{name}/")).commit(None).await.map(drop)
    }
}

pub(super) fn frame_name(journal: &str, number: u64) -> String {
    format!("frame/{journal}/{number:012}")
}

pub(super) async fn has_begun(name: &str) -> bool {
    let (entries, _) = read(name).await.unwrap_or_default();
    entries.iter().any(|entry| matches!(entry, Entry::Founding(_)))
}

/// A journal's entries, and the number of its next frame.
async fn read(name: &str) -> Result<(Vec<Entry>, u64)> {
    let (mut entries, mut next, mut is_sound) = (Vec::new(), 0, true);
    for (record, frame) in records::read(&format!("frame/{name}/")).await? {
        next = record.rsplit('/').next().and_then(|it| it.parse().ok()).unwrap_or(next) + 1;
        // A transaction is never torn, so even a bad last frame is damage.
        match journal::recover(&frame) {
            Ok(found) if is_sound && found.length == frame.len() => entries.extend(found.entries),
            Err(Unreadable::Newer) => return Err(Problem::Newer(t!("your seat").to_owned())),
            _ => is_sound = false,
        }
    }
    entries.extend((!is_sound).then_some(Entry::Superseded));
    Ok((entries, next))
}
