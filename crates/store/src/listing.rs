//! Finding the files in a folder, among whatever systems and sync tools leave there.

use std::{
    collections::BTreeSet,
    ffi::OsString,
    fs::Metadata,
    io,
    path::{Path, PathBuf},
};

/// Folders in which systems and sync tools keep deleted files and their own data. Those whose
/// names begin with a dot need no entry.
const TOOLS_FOLDERS: [&str; 9] = [
    "__MACOSX",
    "$RECYCLE.BIN",
    "RECYCLER",
    "System Volume Information",
    "lost+found",
    "@eaDir",
    "@Recycle",
    "#recycle",
    "#snapshot",
];

/// The files in `folder` and below it whose names have this ending in any letter case, sorted.
pub fn files_in(folder: &Path, ending: &str) -> io::Result<Vec<(PathBuf, Metadata)>> {
    let entries: Vec<_> = folder.read_dir()?.collect::<io::Result<_>>()?;
    let names: BTreeSet<OsString> = entries.iter().map(|entry| entry.file_name()).collect();
    let mut files = Vec::new();
    for entry in entries {
        let (path, name) = (entry.path(), entry.file_name().to_string_lossy().into_owned());
        // Such names mark a hidden file, a lock, or a copy that is still being written.
        if name.starts_with(['.', '~'])
            || TOOLS_FOLDERS.iter().any(|n| n.eq_ignore_ascii_case(&name))
        {
            continue;
        }
        // A link to a folder is not followed, since it may lead back here.
        if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            match files_in(&path, ending) {
                Ok(below) => files.extend(below),
                // A folder that cannot be listed is reported like a file that cannot be read.
                Err(_) => files.extend(entry.metadata().map(|about| (path, about))),
            }
        } else if name.to_lowercase().ends_with(ending)
            && let Some(about) = path.metadata().ok().filter(Metadata::is_file)
            // Some downloads reserve their name with an empty file until they are complete.
            && (about.len() > 0 || !names.contains(&OsString::from(format!("{name}.part"))))
        {
            files.push((path, about));
        }
    }
    files.sort_by(|one, other| one.0.as_os_str().cmp(other.0.as_os_str()));
    Ok(files)
}
