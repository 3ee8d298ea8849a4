//! What the commands that read logs have in common: finding them, and reading them on every core.

use std::{
    collections::{BTreeMap, BTreeSet},
    ffi::OsString,
    fs::File,
    io::{self, BufReader, Read},
    path::{Path, PathBuf},
    sync::atomic::{AtomicUsize, Ordering},
    thread,
};

use anyhow::{Context, bail};
use indicatif::{ProgressBar, ProgressStyle};
use liars_dice_protocol::{Hash, Text};
use liars_dice_store::ClubFolder;
use liars_dice_verify::{Audit, GameResult, Judgement, Testimony, audit, game_of};

use crate::{Home, exit::usage, flags::Common};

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

/// Audits the file at `path`, or standard input for `-`.
pub(super) fn read(path: &Path) -> Audit {
    if path == Path::new("-") {
        return audit(io::stdin().lock());
    }
    match File::open(path) {
        Ok(file) => audit(BufReader::new(file)),
        Err(cause) if cause.kind() == io::ErrorKind::NotFound && as_id(path).is_some() => {
            let why = "no file has that name, and `liars-dice history` lists no game with that id";
            Audit::unreadable(&io::Error::other(why))
        }
        Err(cause) => Audit::unreadable(&cause),
    }
}

/// The game that the file at `path` says it is a log of.
pub(super) fn game_in(path: &Path) -> Option<Hash> {
    game_of(BufReader::new(File::open(path).ok()?))
}

/// A path, safe to print: a stranger may have named the file.
pub(super) fn shown(path: &Path) -> String {
    Text::harmless(&path.to_string_lossy())
}

/// Refuses to let `flag` write a page over a log. A slip of tab completion must not cost the only
/// proof of a game. Every log begins as JSON, even a damaged or a newer one, and no page does.
pub(super) fn spare(page: &Path, flag: &str) -> anyhow::Result<()> {
    let mut start = Vec::new();
    let is_json = page.is_file()
        && File::open(page).and_then(|file| file.take(1024).read_to_end(&mut start)).is_ok()
        && String::from_utf8_lossy(&start).trim_start_matches('\u{feff}').trim().starts_with('{');
    if is_json {
        return Err(usage(format!(
            "{} is a log, or other JSON; give {flag} another name",
            shown(page)
        )));
    }
    Ok(())
}

/// The logs that an argument stands for: a file, those in a folder, or those that the home holds
/// of the game whose id begins so. There is at least one, though it may not exist.
pub(super) fn named_by(argument: &Path, common: &Common) -> anyhow::Result<Vec<PathBuf>> {
    if argument.is_dir() {
        let found = in_folder(argument)?;
        if found.is_empty() {
            bail!(
                "there is no *.jsonl log in {}; name a log, or a folder of them",
                shown(argument)
            );
        }
        return Ok(found);
    }
    let found = match as_id(argument).filter(|_| !argument.exists()) {
        Some(id) => of_game(&id, &common.home()?)?,
        None => Vec::new(),
    };
    Ok(if found.is_empty() { vec![argument.to_owned()] } else { found })
}

/// The argument in lower case, if it could be the start of a game's id.
fn as_id(argument: &Path) -> Option<String> {
    let id = argument.to_str()?.trim().to_ascii_lowercase();
    (!id.is_empty() && id.bytes().all(|byte| byte.is_ascii_hexdigit())).then_some(id)
}

/// The logs in `home` of the one game whose id begins with `id`.
fn of_game(id: &str, home: &Home) -> anyhow::Result<Vec<PathBuf>> {
    let (mut games, mut damaged) = (BTreeMap::<Hash, Vec<PathBuf>>::new(), Vec::new());
    for path in in_home(home)? {
        match game_in(&path) {
            Some(game) => games.entry(game).or_default().push(path),
            None => damaged.push(path),
        }
    }
    for seat in home.saved_seats().0 {
        games.entry(seat.game()).or_default();
    }
    // A club's copy of a log adds nothing to the player's own, unless it has a rival.
    let is_meant = |game: &PathBuf| {
        game.file_name().is_some_and(|it| it.to_string_lossy().starts_with(&id[..id.len().min(32)]))
    };
    for folder in home.club_folders().iter().flat_map(ClubFolder::games).filter(is_meant) {
        let logs = ClubFolder::logs_in(&folder);
        if let Some(game) = logs.iter().find_map(|log| game_in(log)) {
            let own = games.entry(game).or_default();
            if own.is_empty() || logs.len() > 1 {
                own.extend(logs);
            }
        }
    }
    games.retain(|game, _| game.to_string().starts_with(id));
    if games.len() > 1 {
        let ids: Vec<_> = games.keys().map(|game| format!("{game:.*}", id.len() + 8)).collect();
        let ids = ids.join(", ");
        return Err(usage(format!("several games begin with {id}; name one of them: {ids}")));
    }
    let (game, mut logs) = games.pop_first().unzip();
    // A log whose header is damaged can be known only by the name that the game gave it.
    let start = game.map_or(format!("{id:.16}"), |game| format!("{game:.16}"));
    damaged
        .retain(|path| path.file_name().is_some_and(|n| n.to_string_lossy().starts_with(&start)));
    let logs = logs.get_or_insert_default();
    logs.append(&mut damaged);
    if let Some(game) = game.filter(|_| logs.is_empty()) {
        bail!(
            "game {game:.8} has no log yet. One is written when the game ends or you quit it; \
             `liars-dice resume {game:.8}` returns to it"
        );
    }
    Ok(std::mem::take(logs))
}

/// The log to read of the one game that an argument stands for and, if it has several logs, their
/// result. `verb` says what the log is wanted for.
pub(super) fn one_game(
    argument: &Path,
    common: &Common,
    verb: &str,
) -> anyhow::Result<(PathBuf, Option<Judgement>)> {
    let paths = named_by(argument, common)?;
    let Some((path, judgement)) = best_of(&paths) else {
        return Err(usage(format!("{} holds several games; name one log", shown(argument))));
    };
    if let Some(game) = judgement.as_ref().filter(|game| game.result == GameResult::Disputed) {
        let logs: Vec<_> = paths.iter().map(|path| shown(path)).collect();
        bail!("{} Name the log to {verb}:\n  {}", game.headline(), logs.join("\n  "));
    }
    Ok((path.to_owned(), judgement))
}

/// The one of some logs that best shows their game's result, and that result. Among logs that are
/// all damaged it is the first. `None` if the logs are of several games.
pub(super) fn best_of(paths: &[PathBuf]) -> Option<(&Path, Option<Judgement>)> {
    if let [only] = paths {
        return Some((only, None));
    }
    let testify = |path| Some((path, Testimony::new(shown(path), read(path))?));
    let sound: Vec<(&Path, _)> = paths.iter().map(PathBuf::as_path).filter_map(testify).collect();
    if sound.is_empty() {
        return Some((paths.first()?, None));
    }
    let judgement = Judgement::new(&sound.iter().map(|(_, log)| log).collect::<Vec<_>>())?;
    Some((sound[judgement.best_log].0, Some(judgement)))
}

/// The logs that `home` holds, sorted.
pub(super) fn in_home(home: &Home) -> anyhow::Result<Vec<PathBuf>> {
    if home.logs().exists() { in_folder(&home.logs()) } else { Ok(Vec::new()) }
}

/// The logs in `folder` and below it, sorted, without what systems and sync tools leave there.
fn in_folder(folder: &Path) -> anyhow::Result<Vec<PathBuf>> {
    let failed = || format!("cannot list the folder {}", shown(folder));
    let entries: Vec<_> = folder.read_dir().and_then(Iterator::collect).with_context(failed)?;
    let names: BTreeSet<OsString> = entries.iter().map(|entry| entry.file_name()).collect();
    let mut logs = Vec::new();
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
            // A folder that cannot be listed is reported like a log that cannot be read.
            logs.extend(in_folder(&path).unwrap_or_else(|_| vec![path]));
        } else if path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("jsonl")) {
            // Some downloads reserve their name with an empty file until they are complete.
            let downloading = || names.contains(&OsString::from(format!("{name}.part")));
            let is_log =
                |file: std::fs::Metadata| file.is_file() && (file.len() > 0 || !downloading());
            logs.extend(path.metadata().is_ok_and(is_log).then_some(path));
        }
    }
    logs.sort();
    Ok(logs)
}

/// A progress bar on standard error, if that is a terminal.
pub(super) fn progress() -> ProgressBar {
    let style = ProgressStyle::with_template("Verifying {wide_bar} {pos}/{len}");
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
