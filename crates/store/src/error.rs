//! What can go wrong on disk.

use std::{
    io,
    path::{Path, PathBuf},
};

/// A failure to read or write a home. It displays as cause and next step.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message is the documentation")]
pub enum Error {
    #[error("this account has no home folder; name one with --home DIR")]
    NoHome,
    #[error("cannot write {path}: {cause}; {}", write_advice(cause))]
    Write { path: PathBuf, cause: io::Error },
    #[error(
        "cannot read {path}: {cause}; check its permissions, or choose another folder with --home DIR"
    )]
    Read { path: PathBuf, cause: io::Error },
    #[error("{path} is damaged ({cause}); {}", damage_advice(path))]
    Damaged { path: PathBuf, cause: String },
    #[error("{path} was written by a newer liars-dice; upgrade to open it")]
    Newer { path: PathBuf },
    #[error("the settings in {path} need mending: {cause}")]
    Settings { path: PathBuf, cause: String },
    #[error("that seat is being played by another process; switch to it, or stop it first")]
    Running,
}

fn write_advice(cause: &io::Error) -> &'static str {
    match cause.kind() {
        io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded | io::ErrorKind::FileTooLarge => {
            "the disk is full, so free some space and try again"
        }
        _ => "make it writable, or choose another folder with --home DIR",
    }
}

fn damage_advice(path: &Path) -> &'static str {
    if path.extension().is_some_and(|ending| ending == "journal") {
        "its seat can only concede, unless you have a backup from after its last move"
    } else {
        "restore it from a backup, or move it away to do without it"
    }
}

impl Error {
    pub(crate) fn write(path: &Path) -> impl Fn(io::Error) -> Self {
        |cause| Self::Write { path: path.to_owned(), cause }
    }

    pub(crate) fn read(path: &Path) -> impl Fn(io::Error) -> Self {
        |cause| Self::Read { path: path.to_owned(), cause }
    }

    pub(crate) fn damaged(path: &Path, cause: impl ToString) -> Self {
        Self::Damaged { path: path.to_owned(), cause: cause.to_string() }
    }
}
