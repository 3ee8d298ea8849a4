//! A club's games. Each has a folder of logs, which are named after their content.
//!
//! A writer adds its logs first, and then deletes only those that it has read and merged into them.
//! So two writers at once leave both their logs, and the next reader merges those.

use std::collections::{BTreeMap, BTreeSet};

use liars_dice_club::{BadLog, Evidence, Holdings, Outcome};
use liars_dice_protocol::{Hash, wire};
use serde::{Deserialize, Serialize};

use super::{left_out, records};
use crate::{
    FileStamp, Progress, Result, Store,
    files::{self, cache::Cache},
    in_parallel, logs,
};

/// Stands in a game's folder for the logs that a browser has no room for.
const OUTCOME: &str = "outcome.json";

#[derive(Serialize, Deserialize)]
pub(crate) struct OutcomeFile {
    pub outcome: Outcome,
}

/// The folder of a game whose id begins so.
pub(crate) fn folder(club: Hash, game: impl std::fmt::Display) -> String {
    format!("{}/games/{game:.32}", records::folder(club))
}

pub(crate) fn log_name(folder: &str, log: &[u8]) -> String {
    format!("{folder}/{:.16}.jsonl", wire::sha256(log))
}

pub(crate) fn outcome_name(folder: &str) -> String {
    format!("{folder}/{OUTCOME}")
}

pub(super) async fn cache(store: &impl Store, club: Hash) -> Cache<Outcome> {
    Cache::load(store, &format!("club-{club:.32}")).await
}

/// The outcome of each game, by the club's logs of it together with the player's own.
pub(super) async fn holdings(
    store: &impl Store,
    club: Hash,
    progress: Progress<'_>,
    problems: &mut Vec<String>,
) -> Holdings {
    let all = format!("{}/games", records::folder(club));
    let mut by_game = BTreeMap::<String, Vec<FileStamp>>::new();
    let listed = store.list(&all, "").await.map_err(|why| problems.push(why.to_string()));
    for file in listed.unwrap_or_default() {
        let is_read = file.name.to_lowercase().ends_with(".jsonl") || file.name.ends_with(OUTCOME);
        if let Some((game, _)) = file.name[all.len() + 1..].split_once('/').filter(|_| is_read) {
            by_game.entry(folder(club, game)).or_default().push(file);
        }
    }
    for (file, subject) in logs::index(store).await.unwrap_or_default() {
        if let Some(subject) = subject.filter(|subject| subject.club == Some(club)) {
            by_game.entry(folder(club, subject.game)).or_default().push(file);
        }
    }

    let files = by_game.values().flatten().filter(|file| file.name.starts_with(&all));
    let log_bytes = files.map(|file| file.length).sum();
    let summarised =
        by_game.iter().filter(|(_, files)| files.iter().all(|it| it.name.ends_with(OUTCOME)));
    let summarised: BTreeSet<String> = summarised.map(|(folder, _)| folder.clone()).collect();

    let (mut cache, mut outcomes) = (cache(store, club).await, Vec::new());
    by_game.retain(|_, files| cache.get(files).map(|known| outcomes.push(known)).is_none());
    let stale: Vec<_> = by_game.into_iter().collect();
    let judged =
        in_parallel(stale.len(), progress, |at| judge(store, club, &stale[at].0, &stale[at].1));
    for (found, faults) in judged.await {
        if let Some((files, outcome)) = found {
            // Damage is named each time, until it is mended.
            if faults.is_empty() {
                cache.insert(&files, outcome.clone());
            }
            outcomes.push(outcome);
        }
        problems.extend(faults);
    }
    cache.save(store).await;
    let games = outcomes.iter().map(|outcome| outcome.game);
    let summarised = games.filter(|game| summarised.contains(&folder(club, game))).collect();
    Holdings { records: Vec::new(), games: outcomes, summarised, log_bytes }
}

/// Verifies the files of one game, and has its folder hold all that they show. It returns the
/// outcome with the files on which that now rests, and what is wrong with any.
async fn judge(
    store: &impl Store,
    club: Hash,
    folder: &str,
    files: &[FileStamp],
) -> (Option<(Vec<FileStamp>, Outcome)>, Vec<String>) {
    let mut held = HeldGame::read(store, folder, files).await;
    let is_its_own = |it: &Outcome| it.club == club && self::folder(club, it.game) == folder;
    let Some(outcome) = held.evidence.outcome() else {
        let stored = files::load_json(store, &outcome_name(folder)).await;
        let stored = stored.map_err(|why| held.problems.push(why.to_string())).ok().flatten();
        let outcome = stored.map(|file: OutcomeFile| file.outcome).filter(is_its_own);
        return (outcome.map(|outcome| (files.to_vec(), outcome)), held.problems);
    };
    if !is_its_own(&outcome) {
        return (None, held.problems);
    }
    // If this fails, the game counts this time, and is tried again the next.
    let kept = held.save(store).await.map_err(|why| held.problems.push(why.to_string()));
    let mut now = kept.unwrap_or_default();
    now.extend(files.iter().filter(|file| !file.name.starts_with(folder)).cloned());
    (Some((now, outcome)), held.problems)
}

/// A game's stored logs, verified.
pub(super) struct HeldGame {
    pub evidence: Evidence,
    /// For each file that was left out, the reason.
    pub problems: Vec<String>,
    folder: String,
    /// The folder's logs, and whether each is sound.
    read: Vec<(String, Vec<u8>, bool)>,
}

impl HeldGame {
    pub async fn open(store: &impl Store, club: Hash, game: Hash) -> Result<Self> {
        let folder = folder(club, game);
        Ok(Self::read(store, &folder, &store.list(&folder, ".jsonl").await?).await)
    }

    async fn read(store: &impl Store, folder: &str, files: &[FileStamp]) -> Self {
        let (evidence, problems, read) = Default::default();
        let mut held = Self { evidence, problems, folder: folder.to_owned(), read };
        for FileStamp { name, .. } in files {
            match store.read(name, Evidence::MAX_LOG_BYTES + 1).await {
                Ok(Some(log)) if !name.ends_with(OUTCOME) => {
                    let fault = held.evidence.add_log(&log).err();
                    held.problems.extend(fault.iter().map(|why| left_out(store, name, why)));
                    if name.starts_with(folder) && fault != Some(BadLog::TooLarge) {
                        held.read.push((name.clone(), log, fault.is_none()));
                    }
                }
                Ok(_) => {}
                Err(why) => held.problems.push(why.to_string()),
            }
        }
        held
    }

    /// Stores the evidence in place of the logs that were read, and returns the stamps of what it
    /// stored. A damaged log is moved aside.
    pub async fn save(&self, store: &impl Store) -> Result<Vec<FileStamp>> {
        let mut names = Vec::new();
        for log in self.evidence.logs() {
            names.push(log_name(&self.folder, &log));
            files::add(store, &log_name(&self.folder, &log), Evidence::MAX_LOG_BYTES, &log).await?;
        }
        for (name, log, is_sound) in &self.read {
            if !names.contains(name) {
                if !is_sound {
                    files::keep_damaged(store, name, log).await?;
                }
                store.replace(name, Some(log), None).await?;
            }
        }
        let mut stamps = store.list(&self.folder, "").await?;
        stamps.retain(|file| names.contains(&file.name) || file.name.ends_with(OUTCOME));
        Ok(stamps)
    }
}

/// The stored logs of a game, but for any that are damaged. Each ends with its line.
pub async fn logs_of(store: &impl Store, club: Hash, game: Hash) -> Vec<Vec<u8>> {
    let (folder, mut logs) = (folder(club, game), Vec::new());
    for file in store.list(&folder, ".jsonl").await.unwrap_or_default() {
        match files::read(store, &file.name, Evidence::MAX_LOG_BYTES).await {
            Ok(Some(log)) if log_name(&folder, &log) == file.name => logs.push(log),
            // It has been changed or renamed since it was verified.
            _ => {
                return HeldGame::read(
                    store,
                    &folder,
                    &store.list(&folder, ".jsonl").await.unwrap_or_default(),
                )
                .await
                .evidence
                .logs();
            }
        }
    }
    logs
}

/// Adds verified logs to those of their game or, if there are none to keep, stores its outcome.
pub(crate) async fn add(store: &impl Store, outcome: Outcome, logs: &[Vec<u8>]) -> Result<()> {
    let (club, game) = (outcome.club, outcome.game);
    let folder = folder(club, game);
    if logs.is_empty() {
        let change = |_| OutcomeFile { outcome: outcome.clone() };
        return files::save_json(store, &outcome_name(&folder), change).await;
    }
    for log in logs {
        files::add(store, &log_name(&folder, log), Evidence::MAX_LOG_BYTES, log).await?;
    }
    if store.list(&folder, ".jsonl").await?.len() > logs.len() {
        HeldGame::open(store, club, game).await?.save(store).await?;
    }
    Ok(())
}
