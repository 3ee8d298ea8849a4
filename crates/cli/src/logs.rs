//! What the commands that read logs have in common: finding them, and reading them on every core.

use std::{
    collections::BTreeMap,
    fs::File,
    io::{self, BufReader, Read},
    path::{Path, PathBuf},
};

use anyhow::{Context, bail};
use futures::executor::block_on;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use liars_dice_client::{Progress, Store, seats};
use liars_dice_language::t;
use liars_dice_protocol::{Hash, Text};
use liars_dice_store::files_in;
use liars_dice_verify::{Audit, GameResult, Judgement, Testimony, audit, game_of};

use crate::{Home, exit::usage, flags::Common};

/// Audits the file at `path`, or standard input for `-`.
pub(super) fn read(path: &Path) -> Audit {
    if path == Path::new("-") {
        return audit(io::stdin().lock());
    }
    match File::open(path) {
        Ok(file) => audit(BufReader::new(file)),
        Err(cause) if cause.kind() == io::ErrorKind::NotFound && as_id(path).is_some() => {
            let why =
                t!("no file has that name, and `liars-dice history` lists no game with that id");
            Audit::unreadable(&io::Error::other(why))
        }
        Err(cause) => Audit::unreadable(&cause),
    }
}

/// The game that the file at `path` says it is a log of.
fn game_in(path: &Path) -> Option<Hash> {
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
        return Err(usage(t!(
            "{file} is a log, or other JSON; give {flag} another name",
            file = shown(page),
            flag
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
            bail!(t!(
                "there is no *.jsonl log in {folder}; name a log, or a folder of them",
                folder = shown(argument)
            ));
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
    for path in in_home(home, liars_dice_client::logs::FOLDER)? {
        match game_in(&path) {
            Some(game) => games.entry(game).or_default().push(path),
            None => damaged.push(path),
        }
    }
    for seat in block_on(seats::all(home)).0 {
        games.entry(seat.game()).or_default();
    }
    // A club's copy of a log adds nothing to the player's own, unless it has a rival.
    let below = |folder: String| {
        let names = block_on(home.folders(&folder)).unwrap_or_default().into_iter();
        names.map(move |name| (format!("{folder}/{name}"), name))
    };
    let of_clubs = below("clubs".to_owned()).flat_map(|(club, _)| below(club + "/games"));
    for (folder, _) in of_clubs.filter(|(_, game)| game.starts_with(&id[..id.len().min(32)])) {
        let logs = in_home(home, &folder)?;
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
        return Err(usage(t!("several games begin with {id}; name one of them: {ids}", id, ids)));
    }
    let (game, mut logs) = games.pop_first().unzip();
    // A log whose header is damaged can be known only by the name that the game gave it.
    let start = game.map_or(format!("{id:.16}"), |game| format!("{game:.16}"));
    damaged
        .retain(|path| path.file_name().is_some_and(|n| n.to_string_lossy().starts_with(&start)));
    let logs = logs.get_or_insert_default();
    logs.append(&mut damaged);
    if let Some(game) = game.filter(|_| logs.is_empty()) {
        bail!(t!(
            "game {game} has no log yet. One is written when the game ends or you quit it; \
             `liars-dice resume {game}` returns to it",
            game = format_args!("{game:.8}")
        ));
    }
    Ok(std::mem::take(logs))
}

/// The log to read of the one game that an argument stands for and, if it has several logs, their
/// result. `ask` asks for one of several.
pub(super) fn one_game(
    argument: &Path,
    common: &Common,
    ask: &str,
) -> anyhow::Result<(PathBuf, Option<Judgement>)> {
    let paths = named_by(argument, common)?;
    let Some((path, judgement)) = best_of(&paths) else {
        return Err(usage(t!("{file} holds several games; name one log", file = shown(argument))));
    };
    if let Some(game) = judgement.as_ref().filter(|game| game.result == GameResult::Disputed) {
        let logs: Vec<_> = paths.iter().map(|path| shown(path)).collect();
        bail!("{} {ask}\n  {}", game.headline(), logs.join("\n  "));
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

/// The logs in one of a home's folders, sorted.
fn in_home(home: &Home, folder: &str) -> anyhow::Result<Vec<PathBuf>> {
    Ok(block_on(home.list(folder, ".jsonl"))?.iter().map(|file| home.locate(&file.name)).collect())
}

/// The logs in `folder` and below it, sorted.
fn in_folder(folder: &Path) -> anyhow::Result<Vec<PathBuf>> {
    let found = files_in(folder, ".jsonl");
    let found =
        found.with_context(|| t!("cannot list the folder {folder}", folder = shown(folder)))?;
    Ok(found.into_iter().map(|(path, _)| path).collect())
}

/// Shows progress on standard error, if that is a terminal, until this is dropped.
pub(super) fn progress() -> impl Fn(usize, usize) + Sync {
    let style = ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len}");
    let bar = ProgressBar::new(0).with_style(style.expect("the template is valid"));
    let bar = bar.with_message(t!("Verifying")).with_finish(ProgressFinish::AndClear);
    move |done, total| {
        bar.set_length(total as u64);
        bar.set_position(done as u64);
    }
}

/// Maps `items` on every core, and keeps their order.
pub(super) fn in_parallel<T: Sync, R: Send>(
    items: &[T],
    progress: Progress<'_>,
    work: impl Fn(&T) -> R + Sync,
) -> Vec<R> {
    let work = |at: usize| std::future::ready(work(&items[at]));
    block_on(liars_dice_client::in_parallel(items.len(), progress, work))
}
