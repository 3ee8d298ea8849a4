//! What each of the player's games came to, by its logs.

use std::collections::BTreeMap;

use liars_dice_protocol::{Hash, Key, Signer};
use liars_dice_rules::Seat;
use liars_dice_verify::{
    Headline, Judgement, Testimony, audit,
    history::{Digest, Past},
};
use serde::{Deserialize, Serialize};

use crate::{
    FileStamp, Progress, Result, Store,
    files::{self, cache::Cache},
    identity, in_parallel, logs, seats,
};

/// The player's games.
#[derive(Default)]
pub struct PastGames {
    /// Each game that has a log, and then each that has a saved seat.
    pub games: Vec<Past>,
    /// The result of each game that has a log, in a sentence.
    pub headlines: BTreeMap<Hash, String>,
    /// For each file that was left out, the reason.
    pub skipped: Vec<String>,
}

#[derive(Clone, Serialize, Deserialize)]
struct JudgedGame {
    digest: Digest,
    headline: Headline,
    /// The name of the log that best shows the result.
    best_log: String,
}

/// Judges each game. When one of its logs is added, changed or removed, all are verified again.
pub async fn games(store: &impl Store, progress: Progress<'_>) -> Result<PastGames> {
    let me = identity::stored(store).await?.map(|identity| identity.key());
    let (saved, problems) = seats::all(store).await;
    let skipped = problems.iter().map(ToString::to_string).collect();
    let mut found = PastGames { skipped, ..PastGames::default() };

    let mut by_game = BTreeMap::<_, Vec<FileStamp>>::new();
    for (file, subject) in logs::index(store).await? {
        by_game.entry(subject.map(|it| (it.game, it.witness))).or_default().push(file);
    }
    let mut cache = Cache::load(store, "history").await;
    let known: Vec<_> =
        by_game.into_iter().map(|(of, files)| (of, cache.get(&files), files)).collect();
    let stale: Vec<_> = known.iter().filter(|it| it.1.is_none()).map(|it| &it.2[..]).collect();
    let fresh = in_parallel(stale.len(), progress, |at| judge(store, stale[at])).await;
    let mut fresh = fresh.into_iter();
    for (subject, cached, files) in known {
        let judged = cached.or_else(|| {
            let (judged, skipped) = fresh.next()?;
            // A file that could not be read may be readable next time.
            judged
                .iter()
                .filter(|_| skipped.is_empty())
                .for_each(|it| cache.insert(&files, it.clone()));
            found.skipped.extend(skipped);
            judged
        });
        let Some(JudgedGame { digest, headline, best_log }) = judged else { continue };
        let witnessed = me.is_some() && subject.is_some_and(|(_, witness)| witness == me);
        let guest = saved.iter().find(|it| it.game() == digest.game && it.owner().is_none());
        let key = me.filter(|_| witnessed || seat_of(&digest, me).is_some());
        let (seat, played) = own_part(&digest, files, key.or(guest.map(|it| it.key())));
        let log = store.locate(&best_log).to_string_lossy().into_owned();
        found.headlines.insert(digest.game, headline.to_string());
        found.games.push(Past::new(digest, seat, played, Some(log), false));
    }
    cache.save(store).await;

    for seat in saved.iter().filter(|seat| seat.owner().is_none()) {
        let digest = Digest::unplayed(&seat.genesis);
        let mine = seat_of(&digest, me).or_else(|| seat_of(&digest, Some(seat.key())));
        let played = seat.journal.modified.unwrap_or(0) / 1000;
        found.games.push(Past::new(digest, mine, played, None, true));
    }
    Ok(found)
}

/// What some logs of one game come to, unless all are damaged, and what is wrong with each that is.
async fn judge(store: &impl Store, logs: &[FileStamp]) -> (Option<JudgedGame>, Vec<String>) {
    let (mut sound, mut names, mut skipped) = (Vec::new(), Vec::new(), Vec::new());
    for FileStamp { name, .. } in logs {
        let read = logs::read(store, name).await.map_err(|why| skipped.push(why.to_string()));
        let Ok(audit) = read.map(|log| audit(&log[..])) else { continue };
        let why = format!("{}: {}", files::shown(store, name), audit.headline());
        match Testimony::new(files::shown(store, name), audit) {
            Some(testimony) => {
                sound.push(testimony);
                names.push(name);
            }
            None => skipped.push(why),
        }
    }
    let judged = Judgement::new(&sound.iter().collect::<Vec<_>>()).map(|judgement| JudgedGame {
        digest: Digest::judged(&judgement),
        headline: Headline::of(&judgement),
        best_log: names[judgement.best_log].clone(),
    });
    (judged, skipped)
}

/// The player's seat in a game, and its date. The date comes from their own log, so that one which
/// someone else sends later does not change it. A guest's key is kept nowhere once its game is over,
/// so with no `key` the first log to arrive is taken for their own.
fn own_part(digest: &Digest, mut files: Vec<FileStamp>, key: Option<Key>) -> (Option<Seat>, u64) {
    files.sort_by_key(|file| file.arrived);
    let mut written = files.iter().filter_map(|file| Some((file, logs::writer(&file.name)?)));
    let own = written.find(|(_, writer)| key.is_none_or(|key| key.to_string().starts_with(writer)));
    let seat = match (key, own) {
        (None, Some((file, _))) => {
            logs::writers_seat(&file.name, digest.players.iter().map(|it| it.key))
        }
        _ => seat_of(digest, key),
    };
    (seat, own.map(|(file, _)| file).or(files.first()).map_or(0, |file| file.modified))
}

fn seat_of(digest: &Digest, key: Option<Key>) -> Option<Seat> {
    digest.players.iter().position(|entrant| Some(entrant.key) == key).map(Seat)
}
