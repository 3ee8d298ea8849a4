//! From an invite to a genesis that everyone has signed.
//!
//! The opener and each member send their whole state, again and again, so a lost packet costs a
//! second at most. The opener signs last: only it can complete a genesis, and so a proposal that
//! it gives up on can never turn into a game behind its back.

mod guest;
mod opener;
mod watcher;
mod witness_place;

use std::{sync::Arc, time::Duration};

pub(crate) use self::{
    guest::{Guest, OnNewTerms},
    opener::Opener,
    watcher::Watcher,
};
use crate::{
    ClubGate, Event, Genesis, Key, Member, Output, Room, Score, Signer, Text, packet::Roster,
};

/// How often the lobby's state is sent when it has not changed.
const HEARTBEAT: Duration = Duration::from_secs(1);

/// Another lobby can take the place of one that has been silent for this long.
const REPLACED_AFTER: Duration = Duration::from_secs(3);

/// How long after waking from sleep a closed connection says nothing about the peer at its far end.
const RECONNECT_TIME: Duration = Duration::from_secs(10);

/// Who a peer is.
#[derive(Clone)]
#[non_exhaustive]
pub struct Profile {
    /// Its key.
    pub signer: Arc<dyn Signer>,
    /// What the table calls it.
    pub name: Text,
    /// For a bot, who runs it: its own key if it plays its owner's seat. Bots are always ready.
    pub owner: Option<Key>,
    /// The keys of the bots that it runs.
    pub bots: Vec<Key>,
    pub(crate) gate: ClubGate,
}

impl Profile {
    /// A person with no bots.
    pub fn new(signer: Arc<dyn Signer>, name: Text) -> Self {
        Self { signer, name, owner: None, bots: Vec::new(), gate: ClubGate::default() }
    }

    pub(crate) fn key(&self) -> Key {
        self.signer.key()
    }
}

/// Tells the player about `room`, unless it looks as it did.
fn show(shown: &mut Option<Room>, room: Room, out: &mut Output) {
    if shown.as_ref() != Some(&room) {
        out.events.push(Event::Lobby(shown.insert(room).clone()));
    }
}

impl Roster {
    fn room(&self, me: Key) -> Room {
        let members = self.members.iter().map(|(player, ready)| Member {
            key: player.key,
            name: player.name.clone(),
            owner: player.owner,
            ready: *ready,
        });
        Room {
            terms: self.terms.clone(),
            seats: self.seats,
            me: self.place_of(me).filter(|_| !self.has_witness(me)),
            witness: self.witness.as_ref().map(|witness| Member {
                key: witness.key,
                name: witness.name.clone(),
                owner: None,
                ready: true,
            }),
            witnessing: self.has_witness(me),
            members: members.collect(),
            undecided: false,
            rematch: self.after.is_some(),
            opener_silent: false,
            watching: false,
            earlier_terms: None,
            missing: Vec::new(),
            gone: Vec::new(),
            score: Score::default(),
        }
    }

    /// Whether it is well formed, as a roster that `opener` has signed.
    fn is_sound(&self, opener: Key) -> bool {
        self.members.first().is_some_and(|(first, _)| first.key == opener)
            && self.witness.iter().all(|witness| witness.name.fits(Text::MAX_NAME))
            && self.members.len() <= liars_dice_rules::MAX_SEATS
            && self.members.iter().all(|(player, _)| player.name.fits(Text::MAX_NAME))
    }

    /// The most players that this table takes. A rematch is open to more than it waits for.
    fn capacity(&self) -> usize {
        self.seats.filter(|_| self.after.is_none()).unwrap_or(self.terms.rules.set.max_seats())
    }

    fn is_full(&self) -> bool {
        self.members.len() >= self.capacity()
    }

    fn genesis(&self) -> Genesis {
        let players = self.members.iter().map(|(player, _)| player.clone());
        Genesis {
            witness: self.witness.clone(),
            ..Genesis::new(self.terms.clone(), players.collect())
        }
    }

    /// The witness has the place after the players.
    pub(crate) fn place_of(&self, key: Key) -> Option<usize> {
        let players = self.members.iter().map(|(player, _)| player);
        players.chain(&self.witness).position(|member| member.key == key)
    }
}
