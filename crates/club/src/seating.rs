//! How the people at one table stand with its club, and whether their game would count.

use std::{collections::BTreeMap, sync::Arc};

use liars_dice_protocol::{ClubGate, Key, Room};

use crate::{Change, Club, Rank, Roll, Standings};

/// All that a player is shown of the club at its table. Players' text in it is safe to print.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ClubTable {
    /// How the player stands with the club.
    pub belonging: Belonging,
    /// Why the lobby's game cannot start as it is.
    pub obstacle: Option<Obstacle>,
    /// The name in the club of each key in the lobby that has one.
    pub names: BTreeMap<Key, String>,
    /// The members whom the player could ask to be tied to.
    pub others: Vec<String>,
    /// The requests for a tie that are open.
    pub wishes: Vec<TieWish>,
    /// How far the fetching of games has come, while it goes on.
    pub progress: Option<Progress>,
    /// The season's table, for a member.
    pub standings: Option<Arc<Standings>>,
    /// What the game that has just ended changed.
    pub changes: Vec<Change>,
}

/// How someone stands with a table's club.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Belonging {
    /// The club's records have yet to come.
    #[default]
    Unknown,
    /// They are the member of this name.
    Member(String),
    /// They will be admitted when they sit down.
    Welcome,
    /// They are no member, and this table's opener may not admit them.
    Outsider,
    /// They have been removed.
    Removed,
}

/// Why a game would not count. It displays as cause and next step.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message is the documentation")]
pub enum Obstacle {
    #[error("the terms give the club a false name or season, so ask for a new table")]
    Term,
    #[error("{0} is not a member of the club, so the game cannot start with them")]
    NotMember(String),
    #[error("{0} is here twice, and one of the two must leave")]
    Twice(String),
    #[error("a club game of two needs a witness, or else a third player")]
    NeedsWitness,
}

/// An open request to tie a key to a member.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TieWish {
    /// The key that asks.
    pub key: Key,
    /// Whether it is the player's own.
    pub own: bool,
    /// The name of the member.
    pub member: String,
    /// The name under which the key has played already, if it has. The two would become one.
    pub has_played_as: Option<String>,
    /// Whether the player can approve it.
    pub may_approve: bool,
}

impl TieWish {
    /// Someone else's request, which the player cannot approve.
    pub fn new(key: Key, member: String) -> Self {
        Self { key, own: false, member, has_played_as: None, may_approve: false }
    }
}

/// How many games have been fetched from the others, and how many there are to fetch in all.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct Progress {
    /// So far.
    pub done: usize,
    /// In all.
    pub total: usize,
}

impl Roll {
    /// How `key` stands with the club, at a table that `opener` has opened.
    pub fn belonging(&self, key: Key, opener: Option<Key>) -> Belonging {
        match self.member(key) {
            Some(member) if member.rank == Rank::Removed => Belonging::Removed,
            Some(member) => Belonging::Member(member.name.clone()),
            None if opener.is_some_and(|opener| self.may_admit(opener)) => Belonging::Welcome,
            None => Belonging::Outsider,
        }
    }
}

impl Club {
    /// Why a game of everyone in `room` would not count, if it would not.
    pub fn obstacle(&self, room: &Room) -> Option<Obstacle> {
        let roll = self.roll();
        if room.terms.club != Some(self.term()) {
            return Some(Obstacle::Term);
        }
        let here: Vec<_> = room.members.iter().chain(&room.witness).collect();
        for (place, player) in room.members.iter().enumerate() {
            let Some(member) = roll.member(player.key).filter(|_| roll.may_sit(player.key)) else {
                return Some(Obstacle::NotMember(player.name.to_string()));
            };
            if here[place + 1..].iter().any(|other| member.keys.contains(&other.key)) {
                return Some(Obstacle::Twice(member.name.clone()));
            }
        }
        (room.members.len() == 2 && !room.terms.witness_seat).then_some(Obstacle::NeedsWitness)
    }

    /// Whom the peer `me` may seat in `room`, and whether it may sign the game as the room stands.
    pub fn gate(&self, me: Key, room: &Room) -> ClubGate {
        let mut gate = ClubGate::default();
        gate.open = self.roll().may_admit(me);
        let members = self.roll().members().iter();
        let listed = members.filter(|member| (member.rank == Rank::Removed) == gate.open);
        gate.listed = listed.flat_map(|member| member.keys.iter().copied()).collect();
        let signers = room.members.iter().chain(&room.witness).map(|signer| signer.key);
        gate.cleared = self.obstacle(room).is_none().then(|| (self.term(), signers.collect()));
        gate
    }
}
