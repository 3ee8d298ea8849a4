//! Writing a file whole or not at all, and the small JSON files of a home.

use std::{
    fs::{self, File, OpenOptions, TryLockError},
    io::{self, ErrorKind, Write},
    path::Path,
    thread,
    time::Duration,
};

use serde::{Deserialize, Serialize, de::DeserializeOwned};
use tempfile::NamedTempFile;

use crate::Error;

/// The version of the JSON files in a home. Only the seat of a newer table has a higher one.
const FORMAT: u16 = 1;

/// The pauses before each new attempt to replace a file.
const RETRIES: [Duration; 3] =
    [Duration::from_millis(10), Duration::from_millis(50), Duration::from_millis(250)];

#[derive(Serialize, Deserialize)]
struct Versioned<T> {
    format: u64,
    #[serde(flatten)]
    value: T,
}

/// Replaces `path` with what `fill` writes, durably, in a file that only its owner can read.
pub(crate) fn replace(
    path: &Path,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<(), Error> {
    let mut bytes = Vec::new();
    fill(&mut bytes).map_err(Error::write(path))?;
    let folder = path.parent().unwrap_or(path);
    let mut pauses = RETRIES.into_iter();
    let mut write = || loop {
        fs::create_dir_all(folder)?;
        let mut file = NamedTempFile::new_in(folder)?;
        file.write_all(&bytes)?;
        file.as_file().sync_all()?;
        match (file.persist(path).map_err(|failed| failed.error), pauses.next()) {
            // Only Unix can open a folder, and only there does a new name need flushing.
            (Ok(_), _) if cfg!(unix) => return File::open(folder)?.sync_all(),
            // Another process may have taken the file for a leftover, and on Windows a rename is
            // refused while a virus scanner has either file open.
            (Err(_), Some(pause)) => thread::sleep(pause),
            (renamed, _) => return renamed.map(drop),
        }
    };
    write().map_err(Error::write(path))
}

/// Deletes the temporary files that killed processes have left in `folder`.
pub(crate) fn remove_leftovers(folder: &Path) {
    let is_temporary = |name: &str| {
        name.strip_prefix(".tmp")
            .is_some_and(|rest| rest.len() == 6 && rest.bytes().all(|c| c.is_ascii_alphanumeric()))
    };
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if entry.file_name().to_str().is_some_and(is_temporary) {
            // What cannot be deleted now is tried again at the next start.
            let _ = fs::remove_file(entry.path());
        }
    }
}

pub(crate) fn save_json(path: &Path, value: &impl Serialize) -> Result<(), Error> {
    save_json_as(path, FORMAT, value)
}

pub(crate) fn save_json_as(path: &Path, format: u16, value: &impl Serialize) -> Result<(), Error> {
    replace(path, |file| {
        serde_json::to_writer_pretty(&mut *file, &Versioned { format: format.into(), value })?;
        writeln!(file)
    })
}

/// `None` if there is no such file.
pub(crate) fn load_json<T: DeserializeOwned>(path: &Path) -> Result<Option<T>, Error> {
    load_json_up_to(path, FORMAT)
}

/// Reads a file whose version may be as high as `newest`.
pub(crate) fn load_json_up_to<T: DeserializeOwned>(
    path: &Path,
    newest: u16,
) -> Result<Option<T>, Error> {
    #[derive(Deserialize)]
    struct Anything {}

    let Some(bytes) = read(path)? else { return Ok(None) };
    let damaged = |cause| Error::damaged(path, cause);
    if serde_json::from_slice::<Versioned<Anything>>(&bytes).map_err(damaged)?.format
        > newest.into()
    {
        return Err(Error::Newer { path: path.to_owned() });
    }
    serde_json::from_slice(&bytes).map(Some).map_err(damaged)
}

/// `None` if there is no such file.
pub(crate) fn read(path: &Path) -> Result<Option<Vec<u8>>, Error> {
    match fs::read(path) {
        Err(cause) if is_absent(&cause) => Ok(None),
        read => read.map(Some).map_err(Error::read(path)),
    }
}

/// Deletes a file, unless someone already has.
pub(crate) fn remove(path: &Path) -> Result<(), Error> {
    match fs::remove_file(path) {
        Err(cause) if is_absent(&cause) => Ok(()),
        removed => removed.map_err(Error::write(path)),
    }
}

pub(crate) fn is_absent(cause: &io::Error) -> bool {
    matches!(cause.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory)
}

/// Opens or creates a private file, and holds its lock until it is dropped or the process dies.
/// `None` if another holds it.
pub(crate) fn lock(path: &Path) -> Result<Option<File>, Error> {
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder).map_err(Error::write(folder))?;
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    let file =
        options.read(true).write(true).create(true).open(path).map_err(Error::write(path))?;
    match file.try_lock() {
        Ok(()) => Ok(Some(file)),
        Err(TryLockError::WouldBlock) => Ok(None),
        Err(TryLockError::Error(cause)) => Err(Error::write(path)(cause)),
    }
}
