//! What the commands that read logs have in common.

use std::{
    fs::File,
    io::{self, BufReader},
    path::Path,
    sync::atomic::{AtomicUsize, Ordering},
    thread,
};

use anyhow::Context;
use indicatif::{ProgressBar, ProgressStyle};
use liars_dice_protocol::Text;
use liars_dice_verify::{Audit, audit};

/// Audits the file at `path`, or standard input for `-`.
pub(super) fn read(path: &Path) -> Audit {
    if path == Path::new("-") {
        return audit(io::stdin().lock());
    }
    File::open(path)
        .map_or_else(|cause| Audit::unreadable(&cause), |file| audit(BufReader::new(file)))
}

/// A path, safe to print: a stranger may have named the file.
pub(super) fn shown(path: &Path) -> String {
    Text::harmless(&path.to_string_lossy())
}

/// The logs in `folder` and below it, sorted.
pub(super) fn in_folder(folder: &Path) -> anyhow::Result<Vec<std::path::PathBuf>> {
    let mut logs = Vec::new();
    let failed = || format!("cannot list the folder {}", shown(folder));
    for entry in folder.read_dir().with_context(failed)? {
        let entry = entry.with_context(failed)?;
        let path = entry.path();
        // A link to a folder is not followed, since it may lead back here.
        if entry.file_type().with_context(failed)?.is_dir() {
            logs.extend(in_folder(&path)?);
        } else if path.extension().is_some_and(|e| e.eq_ignore_ascii_case("jsonl"))
            && path.is_file()
        {
            logs.push(path);
        }
    }
    logs.sort();
    Ok(logs)
}

/// A progress bar on standard error, if that is a terminal.
pub(super) fn progress() -> ProgressBar {
    let style = ProgressStyle::with_template("Verifying {wide_bar} {pos}/{len} logs");
    ProgressBar::new(0).with_style(style.expect("the template is valid"))
}

/// Maps `items` on every core, and keeps their order.
pub(super) fn in_parallel<T: Sync, R: Send>(
    items: &[T],
    bar: &ProgressBar,
    work: impl Fn(&T) -> R + Sync,
) -> Vec<R> {
    bar.set_length(items.len() as u64);
    let next = AtomicUsize::new(0);
    let worker = || {
        let turns = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        let done = turns.map_while(|at| Some((at, work(items.get(at)?))));
        done.inspect(|_| bar.inc(1)).collect::<Vec<_>>()
    };
    let cores = thread::available_parallelism().map_or(1, usize::from);
    let mut done: Vec<_> = thread::scope(|scope| {
        let workers: Vec<_> = (0..cores.min(items.len())).map(|_| scope.spawn(worker)).collect();
        workers.into_iter().flat_map(|worker| worker.join().expect("a worker panicked")).collect()
    });
    bar.finish_and_clear();
    done.sort_by_key(|&(at, _)| at);
    done.into_iter().map(|(_, result)| result).collect()
}
