//! `liars-dice club export` and `liars-dice club import`

use std::{
    collections::BTreeMap,
    fs::File,
    io::{self, BufRead, BufReader, BufWriter, Write},
    path::Path,
};

use anyhow::{Context, bail};
use indicatif::ProgressBar;
use liars_dice_club::{
    Club, Outcome,
    archive::{self, Archive},
};
use liars_dice_protocol::Hash;
use liars_dice_rules::words::count;
use liars_dice_store::ClubFolder;
use liars_dice_verify::game_of;

use crate::{
    Home, clubs,
    exit::{Exit, usage},
    logs::{self, shown},
};

/// How many logs are read before they are verified and stored, side by side.
const BATCH: usize = 32;

/// The most damaged parts that are named one by one.
const FAULTS_NAMED: usize = 10;

/// Some logs of one game, each with its first line in the file.
type Offered = Vec<(usize, Vec<u8>)>;

pub(super) fn export(home: &Home, id: Hash, file: Option<&Path>) -> anyhow::Result<()> {
    let (club, folder) = (clubs::open(home, id)?, home.club_folder(id));
    let games: Vec<Hash> = club.games().filter(|it| club.owns(it)).map(|it| it.game).collect();
    let write = |to: &mut dyn Write| {
        let logs = games.iter().map(|&game| ClubFolder::logs_in(&folder.game(game)).len()).sum();
        let mut to = BufWriter::new(to);
        archive::write_head(&club, logs, &mut to)?;
        games.iter().try_for_each(|&game| to.write_all(&clubs::logs_of(&folder, game).concat()))?;
        to.write_all(archive::END.as_bytes())?;
        to.flush()
    };
    let Some(file) = file.filter(|file| *file != Path::new("-")) else {
        return Ok(write(&mut io::stdout().lock())?);
    };
    let has_content = file.metadata().is_ok_and(|about| about.is_file() && about.len() > 0);
    if has_content && !File::open(file).is_ok_and(|old| archive::is_archive(BufReader::new(old))) {
        return Err(usage(format!("{} is not an earlier export; name another file", shown(file))));
    }
    let written = File::create(file).and_then(|mut file| write(&mut file));
    written.with_context(|| format!("cannot write {}; name another place", shown(file)))?;
    let (records, games) = (count(club.records().len(), "record"), count(games.len(), "game"));
    Ok(writeln!(
        io::stdout(),
        "Wrote {records} and {games} of {} to {}.",
        club.name(),
        shown(file)
    )?)
}

pub(super) fn import(home: &Home, file: &Path) -> anyhow::Result<Exit> {
    let cannot = || format!("cannot import {}", shown(file));
    let from: Box<dyn BufRead> = match file == Path::new("-") {
        true => Box::new(io::stdin().lock()),
        false => Box::new(BufReader::new(File::open(file).with_context(cannot)?)),
    };
    let mut archive = Archive::open(from).with_context(cannot)?;
    let (mut club, records) = take_records(home, &mut archive).with_context(cannot)?;
    let damaged = archive.damaged.iter();
    let mut faults: Vec<_> = damaged
        .map(|(line, why)| format!("the record on line {line} is left out, because {why}"))
        .collect();

    let (bar, mut read, mut games) = (logs::progress(), 0, 0);
    bar.set_length(archive.logs as u64);
    let mut has_ended = false;
    while !has_ended {
        let mut batch = BTreeMap::<Option<Hash>, Offered>::new();
        for _ in 0..BATCH {
            match archive.next() {
                Some(Ok((line, log))) => {
                    batch.entry(game_of(&log[..])).or_default().push((line, log))
                }
                last => {
                    faults.extend(last.and_then(Result::err).map(|why| why.to_string()));
                    has_ended = true;
                    break;
                }
            }
            read += 1;
        }
        let batch: Vec<_> = batch.into_iter().collect();
        let take = |(game, logs): &(Option<Hash>, Offered)| take_game(home, &club, *game, logs);
        for taken in logs::in_parallel(&batch, &ProgressBar::hidden(), take) {
            let (outcome, problems) = taken?;
            faults.extend(problems);
            games += usize::from(outcome.is_some());
            outcome.into_iter().for_each(|outcome| club.set_outcome(outcome));
        }
        bar.set_position(read as u64);
    }
    bar.finish_and_clear();

    let (records, games) = (count(records, "new record"), count(games, "new or changed game"));
    writeln!(io::stdout(), "{}: took in {records} and {games}.", club.name())?;
    faults.iter().take(FAULTS_NAMED).for_each(|fault| eprintln!("liars-dice: {fault}"));
    if !faults.is_empty() {
        bail!(
            "{} could not be used; for the rest, ask for the file again",
            count(faults.len(), "part")
        );
    }
    Ok(Exit::Done)
}

/// Stores the records that the home lacks. It returns the club, and how many there were.
fn take_records(home: &Home, archive: &mut Archive<impl BufRead>) -> anyhow::Result<(Club, usize)> {
    let (id, offered) = (archive.club, std::mem::take(&mut archive.records));
    let (mut club, mut fresh) = if clubs::all(home).iter().any(|(known, _)| *known == id) {
        (clubs::open(home, id)?, Vec::new())
    } else {
        let charter: Vec<_> = offered.iter().filter(|record| record.id() == id).cloned().collect();
        let club = Club::new(id, charter.clone());
        (
            club.context(
                "you are not in its club, and it holds no charter; ask a member for an export",
            )?,
            charter,
        )
    };
    fresh.extend(club.add_records(offered));
    clubs::store_records(&home.club_folder(id), &fresh)?;
    Ok((club, fresh.len()))
}

/// Verifies some logs of one game, and stores what they add. It returns the game's outcome if that
/// has changed, and what is wrong with any log.
fn take_game(
    home: &Home,
    club: &Club,
    game: Option<Hash>,
    offered: &Offered,
) -> anyhow::Result<(Option<Outcome>, Vec<String>)> {
    let (folder, game) = (home.club_folder(club.id()), game.unwrap_or_default());
    let held = clubs::logs_of(&folder, game);
    if club.game(game).is_some() && offered.iter().all(|(_, log)| held.contains(log)) {
        return Ok((None, Vec::new()));
    }
    let (mut evidence, mut faults) = (clubs::held_evidence(&folder, game), Vec::new());
    for (line, log) in offered {
        let left_out =
            |why| format!("the log that starts on line {line} is left out, because {why}");
        faults.extend(evidence.add_log(log).err().map(left_out));
    }
    let Some(outcome) = evidence.outcome().filter(|outcome| club.wants(outcome)) else {
        let foreign = || {
            format!("game {game:.8} is left out, because it was not played by the club's members")
        };
        faults.extend(faults.is_empty().then(foreign));
        return Ok((None, faults));
    };
    clubs::store_game(home, outcome.clone(), &evidence.logs())?;
    Ok((
        Some(outcome).filter(|new| club.game(game).is_none_or(|old| old.mark() != new.mark())),
        faults,
    ))
}
