//! The clubs of a home: finding one, and reading and writing its records.

mod games;

use std::{fs, path::Path};

use anyhow::Context;
use indicatif::ProgressBar;
use liars_dice_club::{Club, Holdings, Record, Statement};
use liars_dice_protocol::{ClubTerm, Hash, Identity, Signer, Text};
use liars_dice_rules::words;
use liars_dice_store::{ClubFolder, Error};
use rand::rngs::StdRng;

pub(crate) use self::games::{held_evidence, logs_of, store_game};
use crate::{Home, exit::usage, logs::shown};

/// The id and the name of each club that the home holds.
pub(crate) fn all(home: &Home) -> Vec<(Hash, Text)> {
    let named = |folder: &ClubFolder| {
        let charter = read_record(&folder.charter()).ok()?;
        let Statement::Charter { name, .. } = charter.says() else { return None };
        Some((charter.id(), name.clone()))
    };
    home.club_folders().iter().filter_map(named).collect()
}

/// The latest season of each club at whose tables the home's player may sit.
pub(crate) fn terms(home: &Home) -> Vec<ClubTerm> {
    let me = home.identity().ok().flatten().map(|identity| identity.key());
    let clubs = all(home).into_iter().filter_map(|(id, _)| open_roll(home, id).ok());
    clubs.filter(|club| me.is_some_and(|me| club.roll().may_sit(me))).map(|it| it.term()).collect()
}

/// The club with this name, in any letter case, or else the one whose id begins so.
pub(crate) fn find(home: &Home, typed: &str) -> anyhow::Result<Hash> {
    let (clubs, typed) = (all(home), Text::harmless(typed.trim()));
    let folded = typed.to_lowercase();
    let mut found: Vec<_> =
        clubs.iter().filter(|(_, name)| name.to_string().to_lowercase() == folded).collect();
    if found.is_empty() && folded.len() >= 4 {
        found.extend(clubs.iter().filter(|(id, _)| id.to_string().starts_with(&folded)));
    }
    Err(usage(match found[..] {
        [&(id, _)] => return Ok(id),
        [] if clubs.is_empty() => format!(
            "you are in no club called {typed}; found one with `liars-dice club new NAME`, or sit \
             down at a founder's club table"
        ),
        [] => {
            let names = words::list(clubs.iter().map(|(_, name)| name));
            format!("you are in no club called {typed}; you have {names}")
        }
        _ => {
            let ids = words::list(found.iter().map(|(id, _)| format!("{id:.8}")));
            format!("several clubs are called {typed}; name one by its id, among {ids}")
        }
    }))
}

/// A club's records and its games. Logs that are new since the last time are verified first. Each
/// file that is left out adds a sentence to `problems`.
pub(crate) fn holdings(
    home: &Home,
    id: Hash,
    bar: &ProgressBar,
    problems: &mut Vec<String>,
) -> Holdings {
    let mut holdings = Holdings::default();
    holdings.records = records_in(&home.club_folder(id), problems);
    if !holdings.records.is_empty() {
        holdings.games = games::outcomes(home, id, bar, problems);
    }
    holdings
}

/// The whole club. What is wrong with any of its files is said on standard error.
pub(crate) fn open(home: &Home, id: Hash) -> anyhow::Result<Club> {
    let mut problems = Vec::new();
    let holdings = holdings(home, id, &crate::logs::progress(), &mut problems);
    problems.iter().for_each(|problem| eprintln!("liars-dice: {problem}"));
    holdings.into_club(id).with_context(|| lost_charter(home, id))
}

/// The club without its games, which is quicker.
pub(crate) fn open_roll(home: &Home, id: Hash) -> anyhow::Result<Club> {
    let records = records_in(&home.club_folder(id), &mut Vec::new());
    Club::new(id, records).with_context(|| lost_charter(home, id))
}

fn lost_charter(home: &Home, id: Hash) -> String {
    let folder = shown(home.club_folder(id).path());
    format!("the club's charter is missing from {folder}; import a member's export")
}

pub(crate) fn records_in(folder: &ClubFolder, problems: &mut Vec<String>) -> Vec<Record> {
    let read = |path: &std::path::PathBuf| {
        let left_out = |why| format!("{} is left out, because {why}", shown(path));
        read_record(path).map_err(|why| problems.push(left_out(why))).ok()
    };
    folder.records().iter().filter_map(read).collect()
}

fn read_record(path: &Path) -> anyhow::Result<Record> {
    Ok(Record::from_json(&fs::read(path)?)?)
}

/// The charter goes last, so that a club is never found with only some of its first records.
pub(crate) fn store_records(folder: &ClubFolder, records: &[Record]) -> Result<(), Error> {
    let (charter, rest): (Vec<_>, Vec<_>) = records.iter().partition(|it| it.id() == it.club());
    rest.iter().chain(&charter).try_for_each(|it| folder.write_record(it.id(), &it.to_json()))
}

/// The home's lasting identity, which is made if there is none yet.
pub(crate) fn identity(home: &Home) -> anyhow::Result<Identity> {
    if let Some(identity) = home.identity()? {
        return Ok(identity);
    }
    let claim = home.claim_identity(&Identity::generate(&mut rand::make_rng::<StdRng>()))?;
    let made = claim.map(|claim| claim.identity().clone());
    made.context("another liars-dice is making this home's identity; try again")
}
