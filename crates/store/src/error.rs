//! What can go wrong on disk.

use std::{
    io::{self, ErrorKind},
    path::{Path, PathBuf},
};

use liars_dice_language::t;
use liars_dice_protocol::Text;
use liars_dice_view::Problem;

/// A failure to find a home, or to read its settings. It displays as cause and next step.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "each message is the documentation")]
pub enum Error {
    #[error("{}", t!("this account has no home folder; name one with --home DIR"))]
    NoHome,
    #[error("{}", t!("the settings in {file} need mending: {cause}", file = path.display(), cause))]
    Settings { path: PathBuf, cause: String },
    #[error(transparent)]
    File(#[from] Problem),
}

pub(crate) fn shown(path: &Path) -> String {
    Text::harmless(&path.to_string_lossy())
}

pub(crate) fn unreadable(path: &Path) -> impl Fn(io::Error) -> Problem {
    |cause| Problem::Unreadable(shown(path), cause.to_string())
}

pub(crate) fn unwritable(path: &Path) -> impl Fn(io::Error) -> Problem {
    |cause| match cause.kind() {
        ErrorKind::StorageFull | ErrorKind::QuotaExceeded | ErrorKind::FileTooLarge => {
            Problem::Full(shown(path), cause.to_string())
        }
        _ => Problem::Unwritable(shown(path), cause.to_string()),
    }
}
