//! Where things are kept.

use std::{
    fs::{self, File, Metadata},
    path::{Path, PathBuf},
    time::{Duration, SystemTime},
};

use etcetera::BaseStrategy;
use liars_dice_client::{FileStamp, JournalState, OpenJournal, Result, Store, logs};

use crate::{
    Error,
    error::unreadable,
    files, files_in,
    journal::{self, JournalFile},
};

/// The file that every writer locks.
const WRITE_LOCK: &str = "write.lock";

/// A player's folder. Nothing is created until something is written.
#[derive(Clone, Debug)]
pub struct Home {
    data: PathBuf,
    config: PathBuf,
}

impl Home {
    /// A home with everything in one folder.
    pub fn at(folder: impl Into<PathBuf>) -> Self {
        let folder = folder.into();
        let data = std::path::absolute(&folder).unwrap_or(folder);
        Self { config: data.clone(), data }
    }

    /// The home in the platform's folders for data and settings.
    pub fn platform() -> std::result::Result<Self, Error> {
        let base = etcetera::base_strategy::choose_native_strategy().map_err(|_| Error::NoHome)?;
        let data = base.data_dir().join("liars-dice");
        // The native folder for settings on macOS is for property lists alone.
        let config = if cfg!(target_os = "macos") {
            data.clone()
        } else {
            base.config_dir().join("liars-dice")
        };
        // A blank HOME would put the secret key wherever the program happens to be run.
        if data.is_absolute() { Ok(Self { data, config }) } else { Err(Error::NoHome) }
    }

    /// The folder of everything but the settings.
    pub fn folder(&self) -> &Path {
        &self.data
    }

    /// The settings file.
    pub fn settings_path(&self) -> PathBuf {
        self.config.join("settings.toml")
    }
}

impl Store for Home {
    type Journal = JournalFile;
    type Lock = File;

    fn locate(&self, name: &str) -> PathBuf {
        name.split('/').fold(self.data.clone(), |path, part| path.join(part))
    }

    async fn read(&self, name: &str, most: usize) -> Result<Option<Vec<u8>>> {
        files::read(&self.locate(name), most)
    }

    async fn list(&self, folder: &str, ending: &str) -> Result<Vec<FileStamp>> {
        let found = match files_in(&self.locate(folder), ending) {
            Err(cause) if files::is_absent(&cause) => Vec::new(),
            found => found.map_err(unreadable(&self.locate(folder)))?,
        };
        let stamp = |(path, about): (PathBuf, Metadata)| {
            let parts = path.strip_prefix(&self.data).unwrap_or(&path).iter();
            let name = parts.map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/");
            let modified = about.modified().map_or(0, |time| since_1970(time).as_secs());
            FileStamp { name, length: about.len(), modified, arrived: arrival(&about) }
        };
        Ok(found.into_iter().map(stamp).collect())
    }

    async fn folders(&self, folder: &str) -> Result<Vec<String>> {
        let entries = match fs::read_dir(self.locate(folder)) {
            Err(cause) if files::is_absent(&cause) => return Ok(Vec::new()),
            entries => entries.map_err(unreadable(&self.locate(folder)))?,
        };
        let folders = entries.flatten().filter(|entry| entry.path().is_dir());
        let mut names: Vec<_> = folders.flat_map(|it| it.file_name().into_string()).collect();
        names.sort();
        Ok(names)
    }

    async fn replace(&self, name: &str, old: Option<&[u8]>, new: Option<&[u8]>) -> Result<bool> {
        files::replace(&self.locate(name), old, new, &self.locate(WRITE_LOCK))
    }

    async fn move_if_longer(&self, name: &str, limit: usize, to: &str) -> Result<()> {
        files::move_if_longer(&self.locate(name), limit, &self.locate(to), &self.locate(WRITE_LOCK))
    }

    async fn try_lock(&self, name: &str) -> Result<Option<File>> {
        files::try_lock(&self.locate(name))
    }

    async fn open_journal(&self, name: &str) -> Result<OpenJournal<JournalFile>> {
        JournalFile::open(self.locate(name))
    }

    async fn inspect_journal(&self, name: &str) -> JournalState {
        journal::inspect(&self.locate(name))
    }

    fn tidy(&self) {
        // A half-written file may hold a secret key.
        let (games, logs) = (self.locate("games"), self.locate(logs::FOLDER));
        [&self.data, &games, &logs].into_iter().for_each(|it| files::remove_leftovers(it));
        journal::remove_spent(&games, &logs);
    }
}

pub(crate) fn since_1970(time: SystemTime) -> Duration {
    time.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default()
}

#[cfg(unix)]
fn arrival(about: &Metadata) -> u64 {
    use std::os::unix::fs::MetadataExt;
    (about.ctime() as u64).wrapping_mul(1_000_000_000).wrapping_add(about.ctime_nsec() as u64)
}

#[cfg(not(unix))]
fn arrival(about: &Metadata) -> u64 {
    about.created().ok().max(about.modified().ok()).map_or(0, |it| since_1970(it).as_nanos() as u64)
}
