//! The player's clubs: finding one, reading it, running it, and passing it on as a file.

mod exchange;
pub(crate) mod games;
mod link;
pub(crate) mod records;
mod running;

use liars_dice_club::{Club, Holdings, Statement};
use liars_dice_language::t;
use liars_dice_protocol::{ClubTerm, Hash, Signer, Text};
use liars_dice_view::{ClubProblem, Problem};

pub(crate) use self::link::usual_invite;
pub use self::{
    exchange::{Imported, export, import},
    games::logs_of,
    link::{Found, behind_link, link, look, table_terms},
    running::{change, found},
};
use crate::{Progress, Result, Store, files, identity};

/// The id and the name of each club, and the damage that hides any other.
pub async fn all(store: &impl Store) -> (Vec<(Hash, Text)>, Vec<Problem>) {
    let (mut clubs, mut problems) = (Vec::new(), Vec::new());
    for id in store.folders("clubs").await.map_err(|why| problems.push(why)).unwrap_or_default() {
        if id.len() != 32 || !id.bytes().all(|byte| byte.is_ascii_hexdigit()) {
            continue;
        }
        let file = records::name(&format!("clubs/{id}"), &id);
        let charter = records::read(store, &file).await.and_then(|record| match record.says() {
            Statement::Charter { name, .. } if record.id().to_string().starts_with(&id) => {
                Ok((record.id(), name.clone()))
            }
            _ => Err(t!("it is another record").to_owned()),
        });
        match charter {
            Ok(club) => clubs.push(club),
            Err(why) => {
                problems.push(ClubProblem::LostCharter(files::shown(store, &file), why).into())
            }
        }
    }
    (clubs, problems)
}

/// The club with this name, in any letter case, or else the one whose id begins so.
pub async fn find(store: &impl Store, typed: &str) -> Result<Hash> {
    let ((clubs, mut problems), typed) = (all(store).await, Text::harmless(typed.trim()));
    let folded = typed.to_lowercase();
    let called = clubs.iter().filter(|(_, name)| name.to_string().to_lowercase() == folded);
    let mut found: Vec<Hash> = called.map(|&(id, _)| id).collect();
    if found.is_empty() && folded.len() >= 4 {
        found.extend(
            clubs.iter().map(|&(id, _)| id).filter(|id| id.to_string().starts_with(&folded)),
        );
    }
    match found[..] {
        [id] => Ok(id),
        [] => Err(problems.pop().unwrap_or_else(|| {
            ClubProblem::NoSuchClub(typed, clubs.into_iter().map(|(_, name)| name).collect()).into()
        })),
        _ => Err(ClubProblem::SeveralClubs(typed, found).into()),
    }
}

/// The latest season of each club at whose tables the player may sit.
pub async fn terms(store: &impl Store) -> Vec<ClubTerm> {
    let (me, mut terms) = (identity::stored(store).await.ok().flatten(), Vec::new());
    for (id, _) in all(store).await.0 {
        let club = open_membership(store, id).await.ok().zip(me.as_ref());
        terms.extend(
            club.filter(|(club, me)| club.membership().may_sit(me.key())).map(|it| it.0.term()),
        );
    }
    terms
}

/// A club's records and its games. Logs that are new since the last time are verified first. Each
/// file that is left out adds a sentence to `problems`.
pub(crate) async fn holdings(
    store: &impl Store,
    id: Hash,
    progress: Progress<'_>,
    problems: &mut Vec<String>,
) -> Holdings {
    let records = records::all(store, &records::folder(id), problems).await;
    match records.is_empty() {
        true => Holdings::default(),
        false => Holdings { records, ..games::holdings(store, id, progress, problems).await },
    }
}

/// The whole club, and a sentence for each of its files that is left out.
pub async fn open(
    store: &impl Store,
    id: Hash,
    progress: Progress<'_>,
) -> Result<(Club, Vec<String>)> {
    let mut problems = Vec::new();
    let club = holdings(store, id, progress, &mut problems).await.into_club(id);
    Ok((club.ok_or_else(|| lost_charter(store, id))?, problems))
}

/// Every club that can be opened.
pub async fn open_all(store: &impl Store, progress: Progress<'_>) -> Vec<Club> {
    let mut clubs = Vec::new();
    for (id, _) in all(store).await.0 {
        clubs.extend(open(store, id, progress).await.map(|(club, _)| club));
    }
    clubs
}

/// The club without its games, which is quicker.
pub async fn open_membership(store: &impl Store, id: Hash) -> Result<Club> {
    let records = records::all(store, &records::folder(id), &mut Vec::new()).await;
    Club::new(id, records).ok_or_else(|| lost_charter(store, id))
}

fn lost_charter(store: &impl Store, id: Hash) -> Problem {
    let file = files::shown(store, &records::name(&records::folder(id), id));
    ClubProblem::LostCharter(file, t!("it is missing").to_owned()).into()
}

fn left_out(store: &impl Store, name: &str, why: impl std::fmt::Display) -> String {
    t!("{file} is left out, because {why}", file = files::shown(store, name), why)
}
