//! The history of one home: its logs, judged once and then remembered in a cache.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    time::SystemTime,
};

use indicatif::ProgressBar;
use liars_dice_protocol::{Hash, Key, Signer};
use liars_dice_rules::Seat;
use liars_dice_verify::{
    Judgement, Testimony,
    history::{Digest, History, Past},
};
use serde::{Deserialize, Serialize};

use crate::{
    Home,
    file_stamp::{FileStamp, seconds},
    history_flags::ChosenGames,
    logs::{self, shown},
    wagers,
};

/// The history as lines of text, and those of its games that have a log. It shows no progress bar,
/// and blocks while new logs are verified.
pub(crate) fn lines_and_games(home: &Home) -> anyhow::Result<(Vec<String>, Vec<Past>)> {
    let found = HomeHistory::in_home(home, ChosenGames::default(), &ProgressBar::hidden())?;
    let lines = found.lines(usize::MAX);
    Ok((lines, found.history.games.into_iter().filter(|past| past.log.is_some()).collect()))
}

#[derive(Serialize)]
pub(crate) struct HomeHistory {
    #[serde(flatten)]
    history: History,
    /// For each file that was left out, the reason.
    skipped: Vec<String>,
    #[serde(skip)]
    folder: PathBuf,
    /// In words, what a game had to meet to be counted.
    #[serde(skip)]
    conditions: Vec<String>,
}

/// What the logs of one game came to. It holds for as long as they are exactly these files.
#[derive(Serialize, Deserialize)]
struct JudgedGame {
    game: Option<Hash>,
    files: Vec<FileStamp>,
    /// The game and the log that best shows its result, unless every log is damaged.
    result: Option<(Digest, String)>,
    /// For each damaged log, what is wrong with it.
    skipped: Vec<String>,
}

impl HomeHistory {
    pub fn in_home(home: &Home, chosen: ChosenGames, bar: &ProgressBar) -> anyhow::Result<Self> {
        let (saved, errors) = home.saved_seats();
        let mut skipped: Vec<String> = errors.iter().map(ToString::to_string).collect();
        let me = home.identity()?.map(|identity| identity.key());

        let mut games = Vec::new();
        for game in judge_games(home, bar)? {
            skipped.extend(game.skipped);
            games.extend(game.result.map(|(digest, log)| past(digest, log, game.files, me)));
        }
        for seat in saved.iter().filter(|seat| seat.owner().is_none()) {
            let digest = Digest::unplayed(&seat.genesis);
            let mine = seat_of(&digest, me).or_else(|| seat_of(&digest, Some(seat.key())));
            games.push(Past::new(digest, mine, seat.played.map_or(0, seconds), None, true));
        }
        wagers::mark_payments(home, &mut games, bar);
        let history = History::selected(games, &chosen.selection);
        Ok(Self { history, skipped, folder: home.logs(), conditions: chosen.conditions })
    }

    pub fn games(&self) -> &[Past] {
        &self.history.games
    }

    pub fn lines(&self, most: usize) -> Vec<String> {
        let all = || self.history.lines(seconds(SystemTime::now()), most);
        let mut lines = match self.conditions.join(", ") {
            which if which.is_empty() => all(),
            which if self.history.games.is_empty() => {
                History::note(&format!("No games {which}. `liars-dice history` shows them all."))
            }
            which => [History::note(&format!("Games {which}.")), all()].concat(),
        };
        if self.history.games.iter().any(|past| past.log.is_some()) {
            lines.extend([String::new(), "Each log is named after its game, in".to_owned()]);
            lines.extend(History::note(&shown(&self.folder)));
        }
        lines
            .extend(self.skipped.iter().flat_map(|why| History::note(&format!("Left out: {why}"))));
        lines
    }
}

/// Judges each game of which the home holds a log. The cache spares the games whose logs are as
/// they were; when one log is added, changed or removed, all of that game's are verified again.
fn judge_games(home: &Home, bar: &ProgressBar) -> anyhow::Result<Vec<JudgedGame>> {
    let cached: Vec<JudgedGame> = serde_json::from_slice(&home.history_cache()).unwrap_or_default();
    let known: BTreeMap<&str, (&FileStamp, Hash)> = (cached.iter())
        .flat_map(|game| game.files.iter().filter_map(|f| Some((&*f.path, (f, game.game?)))))
        .collect();
    let mut present = BTreeMap::<Option<Hash>, (Vec<FileStamp>, Vec<PathBuf>)>::new();
    for path in logs::in_home(home)? {
        let Some(file) = FileStamp::at(&path) else { continue };
        let game = match known.get(&*file.path) {
            Some(&(was, game)) if *was == file => Some(game),
            _ => logs::game_in(&path),
        };
        let (files, paths) = present.entry(game).or_default();
        files.push(file);
        paths.push(path);
    }

    let (mut games, before) = (Vec::new(), cached.len());
    for game in cached {
        // A file that could not be read may be readable now, so its game is never taken on trust.
        let unchanged = present.get(&game.game).is_some_and(|(files, _)| *files == game.files);
        if unchanged && game.skipped.is_empty() {
            present.remove(&game.game);
            games.push(game);
        }
    }
    let changed = games.len() < before || !present.is_empty();
    let fresh: Vec<_> = present.into_iter().collect();
    games.extend(logs::in_parallel(&fresh, bar, |(game, (files, paths))| {
        judge(*game, files, paths)
    }));
    games.sort_by_key(|game| game.game);
    if changed {
        // If the cache cannot be written, the next run only takes longer.
        let _ = home.save_history_cache(&serde_json::to_vec(&games)?);
    }
    Ok(games)
}

fn judge(game: Option<Hash>, files: &[FileStamp], paths: &[PathBuf]) -> JudgedGame {
    let (mut sound, mut names, mut skipped) = (Vec::new(), Vec::new(), Vec::new());
    for (file, path) in files.iter().zip(paths) {
        let audit = logs::read(path);
        let why = format!("{}: {}", shown(path), audit.headline());
        match Testimony::new(shown(path), audit).filter(|log| Some(log.game()) == game) {
            Some(log) => {
                sound.push(log);
                names.push(&file.path);
            }
            None => skipped.push(why),
        }
    }
    let result = Judgement::new(&sound.iter().collect::<Vec<_>>())
        .map(|judgement| (Digest::judged(&judgement), names[judgement.best_log].clone()));
    JudgedGame { game, files: files.to_vec(), result, skipped }
}

/// A game as the player with the key `me` saw it. Its seat and its date come from the player's own
/// log, so that a log which someone else sends later changes neither.
fn past(digest: Digest, log: String, mut files: Vec<FileStamp>, me: Option<Key>) -> Past {
    files.sort_by_key(|file| file.arrived);
    let mut written = files.iter().filter_map(|file| Some((file, writer(Path::new(&file.path))?)));
    let mine = seat_of(&digest, me);
    let seat_of_writer = |key: &str| {
        digest.players.iter().position(|entrant| entrant.key.to_string().starts_with(key))
    };
    // A guest's key is kept nowhere else, so the first log to arrive is taken for their own.
    let own = written.find(|&(_, key)| mine.is_none() || seat_of_writer(key) == mine);
    let seat = mine.or_else(|| seat_of_writer(own?.1));
    let own = own.map(|(file, _)| file);
    let played = own.or(files.first()).map_or(0, |file| file.modified);
    Past::new(digest, seat, played, Some(log), false)
}

fn seat_of(digest: &Digest, key: Option<Key>) -> Option<Seat> {
    digest.players.iter().position(|entrant| Some(entrant.key) == key)
}

/// The start of the key that wrote a log, by the file's name. A sync tool may have added to that
/// name, as in `GAME-KEY (conflicted copy).jsonl`.
pub(crate) fn writer(path: &Path) -> Option<&str> {
    let (_, rest) = path.file_stem()?.to_str()?.split_once('-')?;
    rest.get(..16).filter(|key| key.bytes().all(|byte| byte.is_ascii_hexdigit()))
}
