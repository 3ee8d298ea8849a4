//! The changes that can be made to a club away from its table, and the words for each.

use liars_dice_club::{Club, Member, Rank, Standings};
use liars_dice_language::{t, tn};
use liars_dice_protocol::{Key, Text};

/// A change to a club. A member is given by name, or by the fingerprint of a key.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ClubChange {
    /// The player takes this name.
    Rename(Text),
    /// This member gets this rank.
    Rank(String, Rank),
    /// These two members become one, under the name of the first.
    Merge(String, String),
    /// The member of this name is no longer merged into another.
    Unmerge(String),
    /// The key with this fingerprint is no longer tied to a member.
    Untie(String),
    /// This member becomes an admin, or gets the player's vote for that.
    Appoint(String),
    /// Every member may let others in, or else only those who are allowed to.
    Door(bool),
    /// The season ends, and the next begins.
    NextSeason,
}

impl ClubChange {
    /// How a change gets to the others.
    pub fn spreads() -> &'static str {
        t!("The others learn of it at your next club table, or from an export.")
    }

    /// The changes that the key `me` may make to the club as a whole.
    pub fn to_club(club: &Club, me: Key) -> Vec<Self> {
        let membership = club.membership();
        let changes = [Self::NextSeason, Self::Door(!membership.is_door_open())];
        changes.into_iter().filter(|_| membership.is_admin(me)).collect()
    }

    /// Those that it may make to one member, but for mergers.
    pub fn to_member(club: &Club, me: Key, member: &Member) -> Vec<Self> {
        let (membership, name) = (club.membership(), || member.name.clone());
        let (is_admin, rank) = (membership.is_admin(me), member.rank);
        let rules = is_admin && !member.admin;
        let lacks_power = member.keys.iter().any(|&key| !membership.is_admin(key));
        let changes = [
            (
                rules && rank == Rank::Member && !membership.is_door_open(),
                Self::Rank(name(), Rank::Admitter),
            ),
            (rules && rank != Rank::Member, Self::Rank(name(), Rank::Member)),
            (
                rank != Rank::Removed && lacks_power && (is_admin || club.election().has_vote(me)),
                Self::Appoint(name()),
            ),
            (rules && rank != Rank::Removed, Self::Rank(name(), Rank::Removed)),
        ];
        let changes = changes.into_iter().filter_map(|(applies, change)| applies.then_some(change));
        let joined =
            member.keys[1..].iter().filter(|&&key| is_admin && club.annulment(key).is_some());
        let part = |key: &Key| match member.merged.iter().find(|(merged, _)| merged == key) {
            Some((_, name)) => Self::Unmerge(name.clone()),
            None => Self::Untie(key.fingerprint()),
        };
        changes.chain(joined.map(part)).collect()
    }

    /// Each merger that it may make of another member into this one.
    pub fn mergers(club: &Club, me: Key, kept: &Member) -> Vec<Self> {
        let membership = club.membership();
        let others = membership.scorers().iter().filter(|other| {
            other.name != kept.name && membership.may_merge(me, kept.keys[0], other.keys[0])
        });
        others.map(|other| Self::Merge(kept.name.clone(), other.name.clone())).collect()
    }

    /// The words on its button, for the key `me`.
    pub fn label(&self, club: &Club, me: Key) -> String {
        let is_removed =
            |name| club.membership().find(name).is_some_and(|it| it.rank == Rank::Removed);
        match self {
            Self::Rename(_) => t!("Change your name").to_owned(),
            Self::Rank(_, Rank::Removed) => t!("Remove from the club").to_owned(),
            Self::Rank(name, Rank::Member) if is_removed(name) => t!("Let back in").to_owned(),
            Self::Rank(_, Rank::Member) => t!("Make a plain member").to_owned(),
            Self::Rank(_, Rank::Admitter) => t!("Allow to let people in").to_owned(),
            Self::Merge(_, other) => t!("Merge with {other}", other),
            Self::Unmerge(name) => t!("Undo the merger with {name}", name),
            Self::Untie(key) => t!("Untie the device {key}", key),
            Self::Appoint(_) if club.membership().is_admin(me) => t!("Make an admin").to_owned(),
            Self::Appoint(_) => t!("Vote for them as an admin").to_owned(),
            Self::Door(true) => t!("Open the door").to_owned(),
            Self::Door(false) => t!("Close the door").to_owned(),
            Self::NextSeason => t!("Start a new season").to_owned(),
        }
    }

    /// What it would do, to be read before agreeing to it.
    pub fn warning(&self) -> String {
        match self {
            Self::Rename(name) => t!("The standings will call you {name}.", name),
            Self::Rank(name, Rank::Removed) => t!(
                "{name} will have no seat. Their games still count, and they can be let back \
                 in.",
                name
            ),
            Self::Rank(name, Rank::Member) => t!("{name} will be a member like any other.", name),
            Self::Rank(name, Rank::Admitter) => {
                t!("{name} may let people in while the door is closed.", name)
            }
            Self::Merge(kept, other) => t!(
                "{other}'s games and devices become {kept}'s. Make sure that {kept} has played \
                 under no other name. An admin can undo this.",
                other,
                kept
            ),
            Self::Unmerge(name) => {
                t!("{name} will be a member apart again, with their own games.", name)
            }
            Self::Untie(_) => t!("That device will be asked again who it is.").to_owned(),
            Self::Appoint(name) => t!(
                "An admin removes members and starts seasons. It takes another admin's word, or \
                 most members' votes. Once {name} is one, that cannot be undone.",
                name
            ),
            Self::Door(true) => t!("Any member will be able to let people in.").to_owned(),
            Self::Door(false) => {
                t!("Only admins, and those whom they allow, will be able to let people in.")
                    .to_owned()
            }
            Self::NextSeason => {
                t!("Whoever leads becomes the champion, and everyone starts again from nothing. \
                 This cannot be undone.")
                .to_owned()
            }
        }
    }

    /// What it has done, given the club as it now stands.
    pub fn done(&self, club: &Club) -> String {
        let membership = club.membership();
        let name =
            |typed: &str| membership.find(typed).map_or(typed.to_owned(), |it| it.name.clone());
        match self {
            Self::Rename(name) => t!("{club} now calls you {name}.", club = club.name(), name),
            Self::Rank(whom, Rank::Removed) => {
                t!(
                    "{name} is removed, and their games with the others still count.",
                    name = name(whom)
                )
            }
            Self::Rank(whom, Rank::Member) => t!("{name} is a plain member.", name = name(whom)),
            Self::Rank(whom, Rank::Admitter) => t!(
                "{name} may let people in while the door is closed, with each key that they have \
                 today.",
                name = name(whom)
            ),
            Self::Merge(kept, other) => {
                t!("{name} and {other} are now one member.", name = name(kept), other = name(other))
            }
            Self::Unmerge(whom) => t!("{name} is a member apart again.", name = name(whom)),
            Self::Untie(key) => t!("The tie of {key} is undone.", key),
            Self::Appoint(whom) => {
                let (keys, election) =
                    (membership.find(whom).map_or(&[][..], |it| &it.keys), club.election());
                match keys.iter().all(|&key| membership.is_admin(key)) {
                    true => {
                        t!(
                            "{name} is an admin, with each key that they have today.",
                            name = name(whom)
                        )
                    }
                    false => tn!(
                        election.majority,
                        "{name} has {votes} of the {n} vote that make an admin.",
                        "{name} has {votes} of the {n} votes that make an admin.",
                        name = name(whom),
                        votes = election.votes_for(keys)
                    ),
                }
            }
            Self::Door(true) => t!("Any member may now let people in.").to_owned(),
            Self::Door(false) => {
                t!("Only admins, and those whom they allow, may now let people in.").to_owned()
            }
            Self::NextSeason => {
                let begun = t!(
                    "Season {season} of {club} has begun.",
                    season = club.season(),
                    club = club.name()
                );
                let ended = Standings::of(club, club.season().saturating_sub(1)).notices();
                [ended, vec![begun]].concat().join(" ")
            }
        }
    }
}
