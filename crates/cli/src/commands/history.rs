//! `liars-dice history`

use std::{
    collections::BTreeMap,
    io::{self, Write},
    path::{Path, PathBuf},
    time::SystemTime,
};

use indicatif::ProgressBar;
use liars_dice_protocol::{Key, Signer};
use liars_dice_rules::Seat;
use liars_dice_verify::history::{Digest, History, Past};
use serde::{Deserialize, Serialize};

use super::logs::{self, shown};
use crate::{Home, flags::Common, program::Exit};

/// The rows of each list that are shown without `--all`.
const ROWS: usize = 15;

/// Past games, records against friends, wagers, and how the dice have fallen
#[derive(clap::Args)]
#[command(after_help = "Examples:
  liars-dice history
  liars-dice history --json")]
pub(crate) struct Args {
    /// Print everything as one JSON object
    #[arg(long)]
    json: bool,
    /// List every game, not just the latest
    #[arg(long)]
    all: bool,
}

pub(crate) fn run(args: Args, common: &Common) -> anyhow::Result<Exit> {
    let found = Found::in_home(&common.home()?, &logs::progress())?;
    let text = if common.wants_json(args.json) {
        serde_json::to_string(&found)?
    } else {
        found.lines(if args.all { usize::MAX } else { ROWS }).join("\n")
    };
    writeln!(io::stdout(), "{text}")?;
    Ok(Exit::Done)
}

/// The history as lines of text, with no progress bar. It blocks while new logs are verified.
pub(crate) fn lines(home: &Home) -> anyhow::Result<Vec<String>> {
    Ok(Found::in_home(home, &ProgressBar::hidden())?.lines(usize::MAX))
}

#[derive(Serialize)]
struct Found {
    #[serde(flatten)]
    history: History,
    /// Why each file that was left out was.
    skipped: Vec<String>,
    #[serde(skip)]
    folder: PathBuf,
}

/// A log as it was when it was last verified.
#[derive(Serialize, Deserialize)]
struct Cached {
    stamp: Stamp,
    digest: Digest,
}

/// A file's length, and when it was written.
type Stamp = (u64, SystemTime);

impl Found {
    fn in_home(home: &Home, bar: &ProgressBar) -> anyhow::Result<Self> {
        let (saved, errors) = home.saved_seats();
        let mut skipped: Vec<String> = errors.iter().map(ToString::to_string).collect();
        let me = home.identity()?.map(|identity| identity.key());

        let mut games = Vec::new();
        for (path, Cached { stamp, digest }) in digests(home, bar, &mut skipped)? {
            let seat = seat_of(&digest, me).or_else(|| writer(&digest, Path::new(&path)));
            games.push(Past::new(digest, seat, seconds(stamp.1), Some(path), false));
        }
        for seat in saved.iter().filter(|seat| seat.owner().is_none()) {
            let digest = Digest::unplayed(&seat.genesis);
            let mine = seat_of(&digest, me).or_else(|| seat_of(&digest, Some(seat.key())));
            games.push(Past::new(digest, mine, seat.played.map_or(0, seconds), None, true));
        }
        Ok(Self { history: History::new(games), skipped, folder: home.logs() })
    }

    fn lines(&self, most: usize) -> Vec<String> {
        let mut lines = self.history.lines(seconds(SystemTime::now()), most);
        if self.history.games.iter().any(|past| past.log.is_some()) {
            let folder = shown(&self.folder);
            lines.extend([String::new(), format!("Each log is named after its game, in {folder}")]);
        }
        lines.extend(self.skipped.iter().map(|why| format!("Left out: {why}")));
        lines
    }
}

/// The digest of every sound log in the home, by path. Only new and changed logs are verified.
fn digests(
    home: &Home,
    bar: &ProgressBar,
    skipped: &mut Vec<String>,
) -> anyhow::Result<BTreeMap<String, Cached>> {
    let paths = if home.logs().exists() { logs::in_folder(&home.logs())? } else { Vec::new() };
    let mut known: BTreeMap<String, Cached> =
        serde_json::from_slice(&home.history_cache()).unwrap_or_default();

    let (mut all, mut fresh) = (BTreeMap::new(), Vec::new());
    for path in paths {
        let name = path.to_string_lossy().into_owned();
        let Ok(stamp) = path.metadata().and_then(|about| Ok((about.len(), about.modified()?)))
        else {
            continue;
        };
        match known.remove(&name).filter(|cached| cached.stamp == stamp) {
            Some(cached) => drop(all.insert(name, cached)),
            None => fresh.push((name, path, stamp)),
        }
    }
    let digests = logs::in_parallel(&fresh, bar, |(_, path, _)| {
        let audit = logs::read(path);
        Digest::of(&audit).ok_or_else(|| format!("{}: {}", shown(path), audit.headline()))
    });
    let changed = !known.is_empty() || digests.iter().any(Result::is_ok);
    for ((name, _, stamp), digest) in fresh.into_iter().zip(digests) {
        match digest {
            Ok(digest) => drop(all.insert(name, Cached { stamp, digest })),
            Err(why) => skipped.push(why),
        }
    }
    if changed {
        // A cache that cannot be written is only rebuilt.
        let _ = home.save_history_cache(&serde_json::to_vec(&all)?);
    }
    Ok(all)
}

fn seat_of(digest: &Digest, key: Option<Key>) -> Option<Seat> {
    digest.players.iter().position(|entrant| Some(entrant.key) == key)
}

/// The seat that wrote a log, by the file's name. A guest's key is kept nowhere else.
fn writer(digest: &Digest, path: &Path) -> Option<Seat> {
    let (_, key) = path.file_stem()?.to_str()?.split_once('-')?;
    digest.players.iter().position(|entrant| format!("{:.16}", entrant.key) == key)
}

fn seconds(time: SystemTime) -> u64 {
    time.duration_since(SystemTime::UNIX_EPOCH).map_or(0, |since| since.as_secs())
}
