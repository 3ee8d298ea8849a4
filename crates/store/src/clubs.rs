//! The folders of a home's clubs.
//!
//! Each record and each log is a file that is named after its content, and is never changed. So
//! several processes can add to a club at once, with no lock.

use std::{
    fs::{self, OpenOptions},
    io::Write,
    path::{Path, PathBuf},
};

use liars_dice_protocol::{Hash, wire};

use crate::{Error, Home, files};

/// Its name carries its version, so that releases which share a home each keep their own. It
/// has no `.jsonl`, which `verify` would take for a log.
const CACHE: &str = "cache-1";

/// The files of one club.
#[derive(Clone, Debug)]
pub struct ClubFolder(PathBuf);

impl Home {
    /// The folder of this club. Nothing is created until something is written.
    pub fn club_folder(&self, club: Hash) -> ClubFolder {
        ClubFolder(self.folder().join("clubs").join(format!("{club:.32}")))
    }

    /// The folder of every club.
    pub fn club_folders(&self) -> Vec<ClubFolder> {
        let entries = entries(&self.folder().join("clubs"));
        entries.into_iter().filter(|path| path.is_dir()).map(ClubFolder).collect()
    }

    /// A folder of the same kind, for the payments of wagers outside any club.
    pub fn payments_folder(&self) -> ClubFolder {
        ClubFolder(self.folder().join("paid"))
    }
}

impl ClubFolder {
    /// Where it is.
    pub fn path(&self) -> &Path {
        &self.0
    }

    /// The file of each record.
    pub fn records(&self) -> Vec<PathBuf> {
        with_ending(&self.0.join("records"), "json")
    }

    /// The file of the record whose id names this folder, which is the club's charter.
    pub fn charter(&self) -> PathBuf {
        self.0.join("records").join(self.0.file_name().unwrap_or_default()).with_extension("json")
    }

    /// Stores a record.
    pub fn write_record(&self, id: Hash, json: &str) -> Result<(), Error> {
        let path = self.0.join("records").join(format!("{id:.32}.json"));
        files::replace(&path, |file| file.write_all(json.as_bytes()))
    }

    /// Each game's folder of logs. It is named by the first 32 hex digits of the game's id.
    pub fn games(&self) -> Vec<PathBuf> {
        entries(&self.0.join("games"))
    }

    /// That of one game.
    pub fn game(&self, game: Hash) -> PathBuf {
        self.0.join("games").join(format!("{game:.32}"))
    }

    /// The logs in a game's folder.
    pub fn logs_in(game: &Path) -> Vec<PathBuf> {
        with_ending(game, "jsonl")
    }

    /// Where this log of `game` is, if it is stored.
    pub fn log_path(&self, game: Hash, log: &[u8]) -> PathBuf {
        self.game(game).join(format!("{:.16}.jsonl", wire::sha256(log)))
    }

    /// Stores the logs of a game, and only then deletes its others.
    pub fn write_logs(&self, game: Hash, logs: &[Vec<u8>]) -> Result<(), Error> {
        let mut others = Self::logs_in(&self.game(game));
        for log in logs {
            let path = self.log_path(game, log);
            others.retain(|other| *other != path);
            if files::read(&path)?.as_ref() != Some(log) {
                files::replace(&path, |file| file.write_all(log))?;
            }
        }
        others.iter().try_for_each(|other| files::remove(other))
    }

    /// What was last made of the logs, or nothing. Losing it costs only time.
    pub fn cache(&self) -> Vec<u8> {
        fs::read(self.0.join(CACHE)).unwrap_or_default()
    }

    /// Replaces what [`cache`](Self::cache) returns.
    pub fn save_cache(&self, bytes: &[u8]) -> Result<(), Error> {
        files::replace(&self.0.join(CACHE), |file| file.write_all(bytes))
    }

    /// Adds to it.
    pub fn add_to_cache(&self, bytes: &[u8]) -> Result<(), Error> {
        let path = self.0.join(CACHE);
        match OpenOptions::new().append(true).open(&path) {
            Ok(mut file) => file.write_all(bytes).map_err(Error::write(&path)),
            Err(_) => self.save_cache(bytes),
        }
    }
}

/// What is in `folder`, sorted, but for hidden and half-written files.
fn entries(folder: &Path) -> Vec<PathBuf> {
    let all = fs::read_dir(folder).into_iter().flatten().flatten();
    let shown = all.filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    let mut paths: Vec<PathBuf> = shown.map(|entry| entry.path()).collect();
    paths.sort_unstable_by(|one, other| one.as_os_str().cmp(other.as_os_str()));
    paths
}

fn with_ending(folder: &Path, ending: &str) -> Vec<PathBuf> {
    let mut paths = entries(folder);
    paths.retain(|path| path.extension().is_some_and(|own| own.eq_ignore_ascii_case(ending)));
    paths
}
