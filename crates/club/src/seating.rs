//! How the people at one table stand with its club, and whether their game would count.

use std::{collections::BTreeMap, sync::Arc};

use liars_dice_language::t;
use liars_dice_protocol::{ClubEntry, ClubGate, Hash, Key, Room, Text};

use crate::{Change, Club, Membership, Standings};

/// All that a player is shown of the club at its table. Players' text in it is safe to print.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ClubTable {
    /// How the player stands with the club.
    pub belonging: Belonging,
    /// Why the lobby's game cannot start as it is.
    pub obstacle: Option<Obstacle>,
    /// The name in the club of each key in the lobby that has one.
    pub names: BTreeMap<Key, String>,
    /// The members whom the player could say that they are.
    pub others: Vec<String>,
    /// The members who may let anyone in, if not all may.
    pub admitters: Vec<String>,
    /// The applications that wait for an answer.
    pub applications: Vec<OpenApplication>,
    /// Whether a member has refused the player's last one.
    pub is_refused: bool,
    /// How far the player has come, if this table is for their move to another device.
    pub moving: Option<Moving>,
    /// How far the fetching of games has come, while it goes on.
    pub progress: Option<Progress>,
    /// The season's table, for a member.
    pub standings: Option<Arc<Standings>>,
    /// What the game that has just ended changed.
    pub changes: Vec<Change>,
    /// Whether games have yet to arrive, so that places and ratings may be wrong.
    pub is_provisional: bool,
}

/// What a player asks of the table's club.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ClubRequest {
    /// They are the member of this name, on another key.
    Claim(String),
    /// They are someone new, of this name.
    Join(Text),
    /// They take back what they said.
    Withdraw,
    /// They let in whoever made the application with this id.
    Approve(Hash),
    /// They say that it is wrong.
    Refuse(Hash),
}

/// Which applications a member approves without being asked.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Approving {
    /// None, unless they are a program, which approves newcomers.
    #[default]
    ByHand,
    /// Those of newcomers, at a table that they have opened.
    Newcomers,
    /// The first that says it is their own new device. Nobody is seated at such a table.
    OwnDevice,
}

/// How far a member's move to another device has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Moving {
    /// The new device has yet to be let in.
    Waiting,
    /// It is in, and lacks some of the club.
    Copying,
    /// It has everything.
    Done,
}

/// How someone stands with a table's club.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Belonging {
    /// The club's records have yet to come.
    #[default]
    Unknown,
    /// They are the member of this name.
    Member(String),
    /// The club does not know their key, which may apply.
    Outsider,
    /// They have been removed.
    Removed,
}

/// Why a club's table has no seat for someone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Barred {
    /// They have been removed.
    Removed,
    /// The organiser may not let them in.
    DoorClosed,
    /// A member has refused them.
    Refused,
    /// They have come under a member's name, and cannot be asked whether they are that member.
    NameTaken,
    /// Their key lasts for one game only.
    GuestKey,
}

/// Why a game would not count. It displays as cause and next step.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[expect(missing_docs, reason = "each message is the documentation")]
pub enum Obstacle {
    #[error("{}", t!("the terms give the club a false name or season, so ask for a new table"))]
    Term,
    #[error("{}", t!("{name} is not a member of the club, so the game cannot start with them", name = .0))]
    NotMember(String),
    #[error("{}", t!("{name} is here twice, and one of the two must leave", name = .0))]
    Twice(String),
    #[error("{}", t!("a club game of two needs a witness, or else a third player"))]
    NeedsWitness,
}

/// An application that waits for an answer.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct OpenApplication {
    /// What an answer must name.
    pub id: Hash,
    /// The key that asks.
    pub key: Key,
    /// Whether it is the player's own.
    pub own: bool,
    /// The name of the member or the newcomer that it says it is.
    pub name: String,
    /// Whether it says that it is someone new.
    pub is_new: bool,
    /// Whether the player can approve it.
    pub may_approve: bool,
}

/// How many games have been fetched from the others, and how many there are to fetch in all.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Progress {
    /// So far.
    pub done: usize,
    /// In all.
    pub total: usize,
}

impl Membership {
    /// How `key` stands with the club.
    pub fn belonging(&self, key: Key) -> Belonging {
        match self.member(key).filter(|_| self.may_sit(key)) {
            Some(member) => Belonging::Member(member.name.clone()),
            None if self.is_removed(key) => Belonging::Removed,
            None => Belonging::Outsider,
        }
    }
}

impl Club {
    /// Why a game of everyone in `room` would not count, if it would not.
    pub fn obstacle(&self, room: &Room) -> Option<Obstacle> {
        let membership = self.membership();
        if room.terms.club != Some(self.term()) {
            return Some(Obstacle::Term);
        }
        let here: Vec<_> = room.members.iter().chain(&room.witness).collect();
        for (place, player) in room.members.iter().enumerate() {
            let Some(member) =
                membership.member(player.key).filter(|_| membership.may_sit(player.key))
            else {
                return Some(Obstacle::NotMember(player.name.to_string()));
            };
            if here[place + 1..].iter().any(|other| member.keys.contains(&other.key)) {
                return Some(Obstacle::Twice(member.name.clone()));
            }
        }
        (room.members.len() == 2 && !room.terms.witness_seat).then_some(Obstacle::NeedsWitness)
    }

    /// Whom a peer may seat in `room`, and whether it may sign the game as the room stands.
    pub fn gate(&self, room: &Room) -> ClubGate {
        let membership = self.membership();
        let keys = membership.members().iter().flat_map(|member| member.keys.iter().copied());
        let cleared = self.obstacle(room).is_none().then(|| {
            let signers = room.members.iter().chain(&room.witness).map(|signer| signer.key);
            let members = room.members.iter().filter_map(|player| membership.member(player.key));
            let (held, missing) = self.games_in(self.season());
            let number =
                u32::try_from(held.saturating_add(missing)).unwrap_or(u32::MAX).saturating_add(1);
            let entry = ClubEntry { number, members: members.map(|it| it.keys[0]).collect() };
            (self.term(), signers.collect(), entry)
        });
        ClubGate { members: keys.filter(|&key| membership.may_sit(key)).collect(), cleared }
    }
}
