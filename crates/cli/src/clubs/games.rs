//! A club's logs on disk, judged once and then remembered in a cache.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs::{self, File},
    io::{BufReader, Read},
    path::{Path, PathBuf},
};

use indicatif::ProgressBar;
use liars_dice_club::{Evidence, Outcome};
use liars_dice_protocol::Hash;
use liars_dice_store::{ClubFolder, Error};
use liars_dice_verify::genesis_of;
use serde::{Deserialize, Serialize};

use crate::{
    Home,
    file_stamp::FileStamp,
    logs::{self, shown},
};

/// One line of the cache. Lines are added as games come, and the stale ones go at the next reading.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[expect(clippy::large_enum_variant, reason = "most lines are of the large kind")]
enum CacheLine {
    /// What a game came to. It holds for as long as its logs are exactly these files.
    Game(Vec<FileStamp>, Outcome),
    /// This log among the player's own has been looked at, and taken in if it was the club's.
    Seen(FileStamp),
}

impl CacheLine {
    fn to_json(&self) -> Vec<u8> {
        let mut line = serde_json::to_vec(self).expect("the cache is plain data");
        line.push(b'\n');
        line
    }
}

/// The outcome of each of the club's games, the player's own logs included.
pub(super) fn outcomes(
    home: &Home,
    club: Hash,
    bar: &ProgressBar,
    problems: &mut Vec<String>,
) -> Vec<Outcome> {
    let (folder, mut known, mut seen) = (home.club_folder(club), BTreeMap::new(), BTreeSet::new());
    let cache = folder.cache();
    let lines = || cache.split(|&byte| byte == b'\n').filter(|line| !line.is_empty());
    for line in lines().filter_map(|line| serde_json::from_slice(line).ok()) {
        match line {
            CacheLine::Game(files, outcome) => drop(known.insert(files, outcome)),
            CacheLine::Seen(file) => drop(seen.insert(file)),
        }
    }

    let (mut kept, mut stale) = (Vec::new(), BTreeMap::<PathBuf, Vec<FileStamp>>::new());
    let own = logs::in_home(home).unwrap_or_default();
    for file in own.iter().filter_map(|path| FileStamp::at(path)) {
        let game = if seen.contains(&file) { None } else { game_of_club(&file, club) };
        match game {
            Some(game) => stale.entry(folder.game(game)).or_default().push(file),
            None => kept.push(CacheLine::Seen(file)),
        }
    }
    for game in folder.games() {
        let files = stamps(&game);
        match known.remove(&files).filter(|_| !stale.contains_key(&game)) {
            Some(outcome) => kept.push(CacheLine::Game(files, outcome)),
            None if files.is_empty() => {}
            None => drop(stale.entry(game).or_default()),
        }
    }

    let stale: Vec<_> = stale.into_iter().collect();
    for (lines, faults) in
        logs::in_parallel(&stale, bar, |(game, own)| judge(&folder, club, game, own))
    {
        kept.extend(lines);
        problems.extend(faults);
    }
    if !stale.is_empty() || kept.len() != lines().count() {
        // If the cache cannot be written, the next run only takes longer.
        let _ = folder.save_cache(&kept.iter().flat_map(CacheLine::to_json).collect::<Vec<_>>());
    }
    let outcome = |line| if let CacheLine::Game(_, outcome) = line { Some(outcome) } else { None };
    kept.into_iter().filter_map(outcome).collect()
}

/// The game of a log whose header names `club`.
fn game_of_club(file: &FileStamp, club: Hash) -> Option<Hash> {
    let genesis = genesis_of(BufReader::new(File::open(&file.path).ok()?))?;
    (genesis.terms.club.as_ref()?.id == club).then(|| genesis.id())
}

/// Verifies the logs in a game's folder, with the player's `own` new ones.
fn judge(
    folder: &ClubFolder,
    club: Hash,
    game: &Path,
    own: &[FileStamp],
) -> (Vec<CacheLine>, Vec<String>) {
    let (mut evidence, mut problems) = (Evidence::default(), Vec::new());
    let own_paths = own.iter().map(|file| PathBuf::from(&file.path));
    for path in own_paths.chain(ClubFolder::logs_in(game)) {
        let added = read(&path).map_err(|why| why.to_string());
        if let Err(why) =
            added.and_then(|log| evidence.add_log(&log).map_err(|why| why.to_string()))
        {
            problems.push(format!("{} is left out, because {why}", shown(&path)));
        }
    }
    let outcome = evidence.outcome().filter(|it| it.club == club && folder.game(it.game) == game);
    let mut lines = Vec::new();
    if let Some(outcome) = &outcome
        && !own.is_empty()
        && let Err(why) = folder.write_logs(outcome.game, &evidence.logs())
    {
        // The game counts this time, and its log is tried again the next.
        problems.push(why.to_string());
    } else {
        lines.extend(own.iter().cloned().map(CacheLine::Seen));
    }
    lines.extend(outcome.map(|outcome| CacheLine::Game(stamps(game), outcome)));
    (lines, problems)
}

fn stamps(game: &Path) -> Vec<FileStamp> {
    ClubFolder::logs_in(game).iter().filter_map(|path| FileStamp::at(path)).collect()
}

/// A log, or enough of it to show that it is past the limit.
fn read(path: &Path) -> std::io::Result<Vec<u8>> {
    let mut log = Vec::new();
    File::open(path)?.take(Evidence::MAX_LOG_BYTES as u64 + 1).read_to_end(&mut log)?;
    Ok(log)
}

/// The stored logs of a game, unverified. Each ends with its line.
pub(crate) fn logs_of(folder: &ClubFolder, game: Hash) -> Vec<Vec<u8>> {
    let paths = ClubFolder::logs_in(&folder.game(game));
    let mut logs: Vec<Vec<u8>> = paths.iter().filter_map(|path| fs::read(path).ok()).collect();
    logs.iter_mut().filter(|log| !log.ends_with(b"\n")).for_each(|log| log.push(b'\n'));
    logs
}

/// The same, verified.
pub(crate) fn held_evidence(folder: &ClubFolder, game: Hash) -> Evidence {
    let mut evidence = Evidence::default();
    evidence.add_logs(&logs_of(folder, game).concat());
    evidence
}

/// Stores a game's logs in place of its earlier ones, with what they came to.
pub(crate) fn store_game(home: &Home, outcome: Outcome, logs: &[Vec<u8>]) -> Result<(), Error> {
    let folder = home.club_folder(outcome.club);
    folder.write_logs(outcome.game, logs)?;
    let line = CacheLine::Game(stamps(&folder.game(outcome.game)), outcome);
    // If the cache cannot be written, the next reading only takes longer.
    let _ = folder.add_to_cache(&line.to_json());
    Ok(())
}
