//! Telling whether a file has been touched since a cache was made of it.

use std::{path::Path, time::SystemTime};

use serde::{Deserialize, Serialize};

/// A file, and what tells whether it has been touched since.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct FileStamp {
    pub path: String,
    length: u64,
    /// In seconds since 1970.
    pub modified: u64,
    /// When it came to be here as it is, in nanoseconds. Unlike `modified`, a copy cannot keep this.
    pub arrived: i128,
}

impl FileStamp {
    pub fn at(path: &Path) -> Option<Self> {
        let about = path.metadata().ok()?;
        #[cfg(unix)]
        let arrived = {
            use std::os::unix::fs::MetadataExt;
            i128::from(about.ctime()) * 1_000_000_000 + i128::from(about.ctime_nsec())
        };
        #[cfg(not(unix))]
        let arrived = {
            let latest = about.created().ok().max(about.modified().ok())?;
            latest.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default().as_nanos() as i128
        };
        let (length, modified) = (about.len(), about.modified().map_or(0, seconds));
        Some(Self { path: path.to_string_lossy().into_owned(), length, modified, arrived })
    }
}

pub(crate) fn seconds(time: SystemTime) -> u64 {
    time.duration_since(SystemTime::UNIX_EPOCH).map_or(0, |since| since.as_secs())
}
