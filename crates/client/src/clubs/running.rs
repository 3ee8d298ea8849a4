//! Founding a club, and changing who is in it.

use liars_dice_club::{Club, ClubRecord, Member, Rank, Statement};
use liars_dice_protocol::{Hash, Identity, Key, Nonce, Randomness, Signer, Text};
use liars_dice_view::{ClubChange, ClubProblem};

use super::{open_membership, records};
use crate::{Progress, Result, Store, identity};

/// Founds a club in which the player is called `founder`, and returns its id.
pub async fn found(
    store: &impl Store,
    name: Text,
    founder: Text,
    mut rng: Randomness,
) -> Result<Hash> {
    let folded = |name: &Text| name.to_string().to_lowercase();
    if super::all(store).await.0.iter().any(|(_, known)| folded(known) == folded(&name)) {
        return Err(ClubProblem::ClubExists(name).into());
    }
    let identity = identity::lasting(store, Identity::generate(&mut rng)).await?;
    let says = Statement::Charter { name, founder, nonce: Nonce::random(&mut rng) };
    let charter = ClubRecord::sign(&identity, Hash::default(), says);
    let id = charter.id();
    records::add(store, &records::folder(id), &[charter]).await.map(|()| id)
}

/// Makes a change to a club, and returns the club as it then stands.
pub async fn change(
    store: &impl Store,
    id: Hash,
    change: &ClubChange,
    progress: Progress<'_>,
) -> Result<Club> {
    let mut club = match change {
        ClubChange::NextSeason => super::open(store, id, progress).await?.0,
        _ => open_membership(store, id).await?,
    };
    let identity = identity::stored(store).await?.ok_or(ClubProblem::NotMember)?;
    for says in statements(&club, identity.key(), change)? {
        let record = ClubRecord::sign(&identity, id, says);
        records::add(store, &records::folder(id), std::slice::from_ref(&record)).await?;
        club.add_records(vec![record]);
    }
    Ok(club)
}

type Refusable<T> = std::result::Result<T, ClubProblem>;

/// What the key `me` must sign to make a change, if it may.
fn statements(club: &Club, me: Key, change: &ClubChange) -> Refusable<Vec<Statement>> {
    let membership = club.membership();
    let is_anyones =
        matches!(change, ClubChange::Rename(_) | ClubChange::Merge(..) | ClubChange::Appoint(_));
    if !is_anyones && !membership.is_admin(me) {
        let admins = membership.members().iter().filter(|member| member.admin);
        let admins = admins.map(|member| member.name.clone()).collect();
        return Err(ClubProblem::NotAdmin(club.name().clone(), admins));
    }
    let says = match change {
        ClubChange::Rename(name) => {
            let own = membership.member(me).ok_or(ClubProblem::NotMember)?;
            if membership.find(&name.to_string()).is_some_and(|other| other != own) {
                return Err(ClubProblem::NameTaken(name.clone()));
            }
            club.naming(own, name.clone())
        }
        ClubChange::Rank(whom, rank) => match member(club, whom)? {
            member if member.admin && *rank != Rank::Admitter => {
                return Err(ClubProblem::AdminStays);
            }
            member => club.ruling(member, *rank),
        },
        ClubChange::Merge(kept, other) => {
            let name = other.trim().to_lowercase();
            let scorer = membership.scorers().iter().find(|it| it.name.to_lowercase() == name);
            let (kept, other) =
                (member(club, kept)?, scorer.map_or_else(|| member(club, other), Ok)?);
            if kept == other {
                return Err(ClubProblem::SameMember);
            } else if !membership.may_merge(me, kept.keys[0], other.keys[0]) {
                return Err(ClubProblem::MayNotMerge);
            }
            club.merger(kept, other)
        }
        ClubChange::Unmerge(whom) => {
            let mut merged = membership.members().iter().flat_map(|member| &member.merged);
            let found = merged.find(|(_, name)| name.to_lowercase() == whom.trim().to_lowercase());
            let says = found.and_then(|&(key, _)| club.annulment(key));
            says.ok_or_else(|| ClubProblem::NotMerged(Text::harmless(whom)))?
        }
        ClubChange::Untie(fingerprint) => {
            let key = membership.find_key(fingerprint).ok_or(ClubProblem::NoSuchKey)?;
            club.annulment(key).ok_or(ClubProblem::NotTied)?
        }
        ClubChange::Appoint(_) if !membership.is_admin(me) && !club.election().has_vote(me) => {
            return Err(ClubProblem::NoVote);
        }
        ClubChange::Appoint(whom) => club.appointment(member(club, whom)?),
        ClubChange::Door(open) => return Ok(club.door(*open)),
        ClubChange::NextSeason => return club.next_season().ok_or(ClubProblem::LastSeason),
    };
    Ok(vec![says])
}

/// The member with this name or this fingerprint.
fn member<'a>(club: &'a Club, typed: &str) -> Refusable<&'a Member> {
    club.membership().find(typed).ok_or_else(|| {
        let names = club.membership().members().iter().map(|member| member.name.clone());
        ClubProblem::NoSuchMember(Text::harmless(typed), names.collect())
    })
}
