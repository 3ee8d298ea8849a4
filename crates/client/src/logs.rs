//! The logs of the player's games. A stored log is only ever added to.

use std::collections::BTreeSet;

use liars_dice_protocol::{Hash, Key, Ledger, wire};
use liars_dice_rules::Seat;
use liars_dice_verify::{
    Audit, GameResult, Judgement, MAX_LINE_BYTES, MAX_LOG_BYTES, Testimony, Verdict, audit,
    genesis_of,
};
use serde::{Deserialize, Serialize};

use crate::{
    FileStamp, Result, Store,
    files::{self, cache::Cache},
    seats::stem,
};

/// The folder of logs.
pub const FOLDER: &str = "logs";

/// What a log's first line says that it is of.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Subject {
    pub game: Hash,
    pub club: Option<Hash>,
    pub witness: Option<Key>,
}

/// The name of the log that the seat with this key wrote of a game.
pub(crate) fn name(game: Hash, writer: Key) -> String {
    format!("{FOLDER}/{}.jsonl", stem(game, writer))
}

/// The start of the key that wrote a log, by its file's name. A sync tool may have added to that
/// name, as in `GAME-KEY (conflicted copy).jsonl`.
pub(crate) fn writer(name: &str) -> Option<&str> {
    let (_, rest) = name.rsplit(['/', '\\']).next()?.split_once('-')?;
    rest.get(..16).filter(|key| key.bytes().all(|byte| byte.is_ascii_hexdigit()))
}

/// Of the players with these keys, the one who wrote the log of this name.
pub fn writers_seat(name: &str, mut keys: impl Iterator<Item = Key>) -> Option<Seat> {
    let writer = writer(name)?;
    keys.position(|key| key.to_string().starts_with(writer)).map(Seat)
}

/// Every log, with its subject unless its first line is damaged.
pub(crate) async fn index(store: &impl Store) -> Result<Vec<(FileStamp, Option<Subject>)>> {
    let (mut cache, mut logs) = (Cache::load(store, "subjects").await, Vec::new());
    for file in store.list(FOLDER, ".jsonl").await? {
        let mut subject = cache.get(std::slice::from_ref(&file));
        if subject.is_none()
            && let Ok(Some(start)) = store.read(&file.name, 2 * MAX_LINE_BYTES).await
            && let Some(genesis) = genesis_of(&start[..])
        {
            let club = genesis.terms.club.as_ref().map(|club| club.id);
            let witness = genesis.witness.as_ref().map(|witness| witness.key);
            let found = *subject.insert(Subject { game: genesis.id(), club, witness });
            cache.insert(std::slice::from_ref(&file), found);
        }
        logs.push((file, subject));
    }
    cache.save(store).await;
    Ok(logs)
}

/// A log, or enough of it for its audit to say that it is past the limit.
pub(crate) async fn read(store: &impl Store, name: &str) -> Result<Vec<u8>> {
    Ok(store.read(name, MAX_LOG_BYTES + 1).await?.unwrap_or_default())
}

/// Of the stored logs of a game, the one that best shows its result, with that result.
pub async fn best_of(store: &impl Store, game: Hash) -> Option<(Vec<u8>, GameResult)> {
    let (mut logs, mut testimonies) = (Vec::new(), Vec::new());
    for (file, subject) in index(store).await.ok()? {
        if subject.is_some_and(|it| it.game == game)
            && let Ok(log) = read(store, &file.name).await
            && let Some(testimony) = Testimony::new(file.name, audit(&log[..]))
        {
            logs.push(log);
            testimonies.push(testimony);
        }
    }
    let judgement = Judgement::new(&testimonies.iter().collect::<Vec<_>>())?;
    Some((logs.swap_remove(judgement.best_log), judgement.result))
}

/// The whole of a game, if the stored logs show that it is over.
pub(crate) async fn finished(store: &impl Store, game: Hash) -> Option<Ledger> {
    let (log, result) = best_of(store, game).await?;
    let Audit { ledger, verdict, .. } = audit(&log[..]);
    ledger.filter(|_| verdict == Verdict::Valid && result != GameResult::Disputed)
}

/// Stores what `log` adds to this writer's log of a game, and returns the name of the file.
pub async fn add(store: &impl Store, game: Hash, writer: Key, log: &[u8]) -> Result<String> {
    let name = name(game, writer);
    loop {
        let old = files::read_to_mend(store, &name, MAX_LOG_BYTES).await?;
        let new = match old.as_deref().map(|old| (old, combine(old, log, game))) {
            None | Some((_, Combined::New)) => log.to_vec(),
            Some((_, Combined::Old)) => return Ok(name),
            Some((_, Combined::Both(both))) => both,
            Some((old, Combined::Damaged)) => {
                files::keep_damaged(store, &name, old).await?;
                log.to_vec()
            }
            Some((_, Combined::Rivals)) => {
                let rival =
                    format!("{FOLDER}/{}-{:.8}.jsonl", stem(game, writer), wire::sha256(log));
                return files::add(store, &rival, MAX_LOG_BYTES, log).await.map(|()| rival);
            }
        };
        if store.replace(&name, old.as_deref(), Some(&new)).await? {
            return Ok(name);
        }
    }
}

/// What to keep of a stored log and a new one.
enum Combined {
    Old,
    New,
    Both(Vec<u8>),
    /// The stored one is no log of the game.
    Damaged,
    /// The two together would not show the ending that one of them does, so each has its own file.
    Rivals,
}

fn combine(old: &[u8], new: &[u8], game: Hash) -> Combined {
    fn lines(log: &[u8]) -> impl Iterator<Item = &[u8]> {
        log.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii).filter(|line| !line.is_empty())
    }
    let (held, offered): (BTreeSet<_>, BTreeSet<_>) = (lines(old).collect(), lines(new).collect());
    if held.is_subset(&offered) {
        return Combined::New;
    }
    let before = audit(old);
    if before.ledger.is_none() || before.game != Some(game) {
        return Combined::Damaged;
    }
    let added: Vec<_> = lines(new).skip(1).filter(|line| !held.contains(line)).collect();
    if added.is_empty() {
        return Combined::Old;
    }
    let both = [old.trim_ascii_end(), b"\n", &added.join(&b'\n'), b"\n"].concat();
    let after = audit(&both[..]);
    let stands = |part: &Audit| {
        part.verdict != Verdict::Valid
            || after.verdict == Verdict::Valid && after.winner() == part.winner()
    };
    match after.ledger.is_some() && stands(&before) && stands(&audit(new)) {
        true => Combined::Both(both),
        false => Combined::Rivals,
    }
}
