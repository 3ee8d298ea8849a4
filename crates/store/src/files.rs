//! Reading a file within a limit, and writing one whole or not at all.

use std::{
    fs::{self, File, OpenOptions, TryLockError},
    io::{self, BufWriter, ErrorKind, Read, Write},
    path::Path,
    thread,
    time::Duration,
};

use liars_dice_client::Result;
use tempfile::NamedTempFile;

use crate::error::{unreadable, unwritable};

/// The pauses before each new attempt to replace a file.
const RETRIES: [Duration; 3] =
    [Duration::from_millis(10), Duration::from_millis(50), Duration::from_millis(250)];

/// Replaces a file outside the home with what `fill` writes, or else leaves it as it was. A device
/// or a pipe is only written to.
pub fn replace_file<T>(
    path: &Path,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<T>,
) -> io::Result<T> {
    let write = |file: &File| {
        let mut buffered = BufWriter::new(file);
        fill(&mut buffered).and_then(|done| buffered.flush().map(|()| done))
    };
    let earlier = path.metadata().ok();
    if earlier.as_ref().is_some_and(|about| !about.is_file() || about.permissions().readonly()) {
        return write(&OpenOptions::new().write(true).truncate(true).open(path)?);
    }
    let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
    let file = tempfile::Builder::new().make_in(folder_of(&path), |it| File::create_new(it))?;
    earlier.map_or(Ok(()), |about| file.as_file().set_permissions(about.permissions()))?;
    let done = write(file.as_file())?;
    file.as_file().sync_all()?;
    file.persist(path)?;
    Ok(done)
}

/// Makes `path` hold `new` if it holds `old`, durably, in a file that only its owner can read.
/// Every writer holds the file `lock` from its comparison to its rename.
pub(crate) fn replace(
    path: &Path,
    old: Option<&[u8]>,
    new: Option<&[u8]>,
    lock: &Path,
) -> Result<bool> {
    let (folder, mut pauses) = (folder_of(path), RETRIES.into_iter());
    let stage = |bytes| {
        fs::create_dir_all(folder)?;
        let mut file = NamedTempFile::new_in(folder)?;
        file.write_all(bytes)?;
        file.as_file().sync_all().map(|()| file)
    };
    loop {
        let staged = new.map(stage).transpose().map_err(unwritable(path))?;
        let turn = open_private(lock)?;
        turn.lock().map_err(unwritable(lock))?;
        if read(path, old.map_or(0, |old| old.len() + 1))?.as_deref() != old {
            return Ok(false);
        }
        let Some(staged) = staged else { return remove(path).map(|()| true) };
        let renamed = staged.persist(path).map_err(|failed| failed.error);
        drop(turn);
        let done = match (renamed, pauses.next()) {
            // Only Unix can open a folder, and only there does a new name need flushing.
            (Ok(_), _) if cfg!(unix) => File::open(folder).and_then(|folder| folder.sync_all()),
            // Another process may have taken the file for a leftover, and on Windows a rename is
            // refused while a virus scanner has either file open.
            (Err(_), Some(pause)) => {
                thread::sleep(pause);
                continue;
            }
            (renamed, _) => renamed.map(drop),
        };
        return done.map(|()| true).map_err(unwritable(path));
    }
}

/// Renames a file if it is longer than `limit`, without reading it.
pub(crate) fn move_if_longer(path: &Path, limit: usize, to: &Path, lock: &Path) -> Result<()> {
    let turn = open_private(lock)?;
    turn.lock().map_err(unwritable(lock))?;
    if path.metadata().is_ok_and(|about| about.len() > limit as u64) {
        fs::rename(path, to).map_err(unwritable(path))?;
    }
    Ok(())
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

/// At most so many of a file's first bytes, or `None` if there is no such file.
pub(crate) fn read(path: &Path, most: usize) -> Result<Option<Vec<u8>>> {
    let read = File::open(path).and_then(|file| {
        let mut bytes = Vec::with_capacity(file.metadata()?.len().min(most as u64) as usize);
        file.take(most as u64).read_to_end(&mut bytes).map(|_| bytes)
    });
    match read {
        Err(cause) if is_absent(&cause) => Ok(None),
        read => read.map(Some).map_err(unreadable(path)),
    }
}

/// Deletes a file, unless someone already has.
pub(crate) fn remove(path: &Path) -> Result<()> {
    match fs::remove_file(path) {
        Err(cause) if is_absent(&cause) => Ok(()),
        removed => removed.map_err(unwritable(path)),
    }
}

pub(crate) fn is_absent(cause: &io::Error) -> bool {
    matches!(cause.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory)
}

/// Opens or creates a private file, and holds its lock until it is dropped or the process dies.
/// `None` if another holds it.
pub(crate) fn try_lock(path: &Path) -> Result<Option<File>> {
    let file = open_private(path)?;
    match file.try_lock() {
        Ok(()) => Ok(Some(file)),
        Err(TryLockError::WouldBlock) => Ok(None),
        Err(TryLockError::Error(cause)) => Err(unwritable(path)(cause)),
    }
}

fn open_private(path: &Path) -> Result<File> {
    fs::create_dir_all(folder_of(path)).map_err(unwritable(folder_of(path)))?;
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.read(true).write(true).create(true).open(path).map_err(unwritable(path))
}

fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}
