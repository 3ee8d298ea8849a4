//! Where things are kept.

use std::{
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
};

use etcetera::BaseStrategy;
use liars_dice_protocol::{Hash, Key};

use crate::{Error, files};

/// Its name carries its version, so that releases which share a home each keep their own.
const HISTORY_CACHE: &str = "history-cache-1.json";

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
    pub fn platform() -> Result<Self, Error> {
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

    /// The folder of logs. Each is named `GAME-KEY.jsonl`, by the first 16 hex digits of the
    /// game's id and of the key of the seat that wrote it.
    pub fn logs(&self) -> PathBuf {
        self.data.join("logs")
    }

    /// Writes one seat's log of a game, in place of any earlier one, and returns its path.
    pub fn write_log(
        &self,
        game: Hash,
        key: Key,
        fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<PathBuf, Error> {
        let path = self.log_path(game, key);
        files::replace(&path, fill)?;
        Ok(path)
    }

    /// Where one seat's log of a game is, if it has been written.
    pub fn log_path(&self, game: Hash, key: Key) -> PathBuf {
        self.logs().join(stem(game, key)).with_extension("jsonl")
    }

    /// What `history` last made of the logs, or nothing. Losing it costs only time.
    pub fn history_cache(&self) -> Vec<u8> {
        fs::read(self.data.join(HISTORY_CACHE)).unwrap_or_default()
    }

    /// Replaces what [`history_cache`](Self::history_cache) returns.
    pub fn save_history_cache(&self, bytes: &[u8]) -> Result<(), Error> {
        files::replace(&self.data.join(HISTORY_CACHE), |file| file.write_all(bytes))
    }

    pub(crate) fn games(&self) -> PathBuf {
        self.data.join("games")
    }
}

/// Files are named by game and key, since several seats of one game may share a home.
pub(crate) fn stem(game: Hash, key: Key) -> String {
    format!("{game:.16}-{key:.16}")
}

/// Whether [`stem`] could have made this name.
pub(crate) fn is_stem(name: &str) -> bool {
    let is_id = |part: &str| part.len() == 16 && part.bytes().all(|c| c.is_ascii_hexdigit());
    name.split_once('-').is_some_and(|(game, key)| is_id(game) && is_id(key))
}
