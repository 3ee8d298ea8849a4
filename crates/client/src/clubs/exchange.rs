//! A whole club as one file: writing it, and taking in whatever the player lacks from one.

use std::{
    collections::BTreeMap,
    io::{self, BufRead, Write},
};

use liars_dice_club::{
    Club, Outcome,
    archive::{Archive, Extent, Writer},
};
use liars_dice_language::{t, tn};
use liars_dice_protocol::Hash;
use liars_dice_verify::game_of;
use liars_dice_view::ClubProblem;

use super::{
    games::{self, HeldGame},
    records,
};
use crate::{FileStamp, Progress, Result, Store, in_parallel};

/// How many logs, or bytes of them, are read before they are verified and stored, side by side.
const BATCH: usize = 32;
const BATCH_BYTES: usize = 8 << 20;

/// The most damaged parts that are named one by one.
const FAULTS_NAMED: usize = 10;

/// Some logs of one game, each with its first line in the file.
type Offered = Vec<(usize, Vec<u8>)>;

/// Writes a club's records and the logs of its games, and returns how many games it has logs of.
pub async fn export(store: &impl Store, club: &Club, to: &mut dyn Write) -> io::Result<usize> {
    // The logs are read twice, so that they need not all be held at once.
    let (mut games, mut extent) = (Vec::new(), Extent::default());
    for outcome in club.games().filter(|outcome| club.owns(outcome)) {
        let logs = games::logs_of(store, club.id(), outcome.game).await;
        logs.iter().for_each(|log| extent.add(log));
        games.extend((!logs.is_empty()).then_some(outcome.game));
    }
    let mut writer = Writer::start(club, extent, to)?;
    for &game in &games {
        games::logs_of(store, club.id(), game).await.iter().try_for_each(|log| writer.add(log))?;
    }
    writer.finish().map(|()| games.len())
}

/// What an import has done.
pub struct Imported {
    /// The club as it now stands.
    pub club: Club,
    /// How many records were new.
    pub records: usize,
    /// How many games were new, or have changed.
    pub games: usize,
    /// How many parts of the file could not be used.
    pub unused: usize,
    /// What is wrong with the first few of those, a sentence each.
    pub faults: Vec<String>,
}

impl Imported {
    /// What was taken in, in a sentence.
    pub fn describe(&self) -> String {
        let (records, games) = (
            tn!(self.records, "{n} new record", "{n} new records"),
            tn!(self.games, "{n} new or changed game", "{n} new or changed games"),
        );
        t!("{club}: took in {records} and {games}.", club = self.club.name(), records, games)
    }

    fn refuse(&mut self, why: String) {
        self.unused += 1;
        self.faults.extend((self.unused <= FAULTS_NAMED).then_some(why));
    }
}

/// Takes in an export, or the log of a club's game.
pub async fn import(
    store: &impl Store,
    from: impl BufRead,
    progress: Progress<'_>,
) -> Result<Imported> {
    let mut archive =
        Archive::open(from).map_err(|why| ClubProblem::BadArchive(why.to_string()))?;
    let (id, offered) = (archive.club, std::mem::take(&mut archive.records));
    let mut held = super::holdings(store, id, progress, &mut Vec::new()).await;
    let lacks_charter = held.records.iter().all(|record| record.id() != id);
    let charter = offered.iter().find(|record| lacks_charter && record.id() == id);
    let mut fresh = Vec::from_iter(charter.cloned());
    held.records.extend(charter.cloned());
    let mut club = held.into_club(id).ok_or(ClubProblem::NoCharter)?;
    fresh.extend(club.add_records(offered));
    records::add(store, &records::folder(id), &fresh).await?;

    let mut done = Imported { club, records: fresh.len(), games: 0, unused: 0, faults: Vec::new() };
    for (line, why) in &archive.damaged {
        done.refuse(t!("the record on line {line} is left out, because {why}", line, why));
    }
    let mut cache = games::cache(store, id).await;
    let (promised, mut read, mut has_ended) = (archive.logs, 0, false);
    while !has_ended {
        let (mut batch, mut bytes, most) = (BTreeMap::<Hash, Offered>::new(), 0, read + BATCH);
        while !has_ended && read < most && bytes < BATCH_BYTES {
            match archive.next() {
                Some(Ok((line, log))) => {
                    read += 1;
                    bytes += log.len();
                    let game = game_of(&log[..]).unwrap_or_default();
                    batch.entry(game).or_default().push((line, log));
                }
                Some(Err(why)) => {
                    done.refuse(why.to_string());
                    has_ended = true;
                }
                None => has_ended = true,
            }
        }
        let batch: Vec<_> = batch.into_iter().collect();
        let take = |at: usize| take_game(store, &done.club, batch[at].0, &batch[at].1);
        for taken in in_parallel(batch.len(), &|_, _| (), take).await {
            let (stored, faults) = taken?;
            faults.into_iter().for_each(|why| done.refuse(why));
            if let Some((files, outcome)) = stored {
                let is_new = done
                    .club
                    .game_by_logs(outcome.game)
                    .is_none_or(|old| old.mark() != outcome.mark());
                done.games += usize::from(is_new);
                cache.insert(&files, outcome.clone());
                done.club.set_outcome(outcome);
            }
        }
        progress(read, promised.max(read));
    }
    cache.keep_all();
    cache.save(store).await;
    Ok(done)
}

/// Verifies some logs of one game, and stores what they add. It returns the game's files and its
/// outcome if it stored any, and what is wrong with each log that is left out.
async fn take_game(
    store: &impl Store,
    club: &Club,
    game: Hash,
    offered: &Offered,
) -> Result<(Option<(Vec<FileStamp>, Outcome)>, Vec<String>)> {
    let stored = games::logs_of(store, club.id(), game).await;
    if club.game(game).is_some() && offered.iter().all(|(_, log)| stored.contains(log)) {
        return Ok((None, Vec::new()));
    }
    let (mut held, mut faults) = (HeldGame::open(store, club.id(), game).await?, Vec::new());
    for (line, log) in offered {
        let left_out =
            |why| t!("the log that starts on line {line} is left out, because {why}", line, why);
        faults.extend(held.evidence.add_log(log).err().map(left_out));
    }
    let Some(outcome) = held.evidence.outcome().filter(|outcome| club.wants(outcome)) else {
        let foreign = t!(
            "game {game} is left out, because it was not played by the club's members",
            game = format_args!("{game:.8}")
        );
        faults.extend(faults.is_empty().then_some(foreign));
        return Ok((None, faults));
    };
    // A browser may hold a game's outcome alone, which logs replace only if they show all of it.
    let known = club.game_by_logs(game).filter(|_| stored.is_empty());
    if known.is_some_and(|known| known.updated_by(outcome.clone()) != outcome) {
        return Ok((None, faults));
    }
    Ok((Some((held.save(store).await?, outcome)), faults))
}
