//! From an invite to a genesis that everyone has signed.
//!
//! The organiser and each member send their whole state, again and again, so a lost packet costs a
//! second at most. The organiser signs last: only it can complete a genesis, and so a proposal that
//! it gives up on can never turn into a game behind its back.

mod guest;
mod hold;
mod organiser;
mod plan;
mod watcher;
mod witness_place;

use std::{sync::Arc, time::Duration};

pub use self::plan::LobbyPlan;
pub(crate) use self::{
    guest::{ABSENCE, Guest, OnNewTerms},
    hold::{ARRIVING_TIME, SITTING_TIME},
    organiser::Organiser,
    watcher::Watcher,
    witness_place::WitnessChoice,
};
use liars_dice_rules::Seat;

use crate::{
    ClubGate, Event, Genesis, Key, Member, Output, Room, Score, Signer, Text, packet::Roster, score,
};

/// How often the lobby's state is sent when it has not changed.
const HEARTBEAT: Duration = Duration::from_secs(1);

/// Another lobby can take the place of one that has been silent for this long.
const REPLACED_AFTER: Duration = Duration::from_secs(3);

/// How long after waking from sleep a closed connection says nothing about the peer at its far end.
const RECONNECT_TIME: Duration = Duration::from_secs(10);

/// New terms cannot be accepted sooner than this, so that a key meant for the old ones does not.
const READING_TIME: Duration = Duration::from_secs(1);

/// Who a peer is.
#[derive(Clone)]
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
    pub(crate) witness: WitnessChoice,
}

impl Profile {
    /// A person with no bots.
    pub fn new(signer: Arc<dyn Signer>, name: Text) -> Self {
        Self {
            signer,
            name,
            owner: None,
            bots: Vec::new(),
            gate: ClubGate::default(),
            witness: WitnessChoice::default(),
        }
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
    pub(crate) fn room(&self, me: Key) -> Room {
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
            yet_to_accept: self
                .yet_to_accept
                .iter()
                .filter_map(|&it| self.place_of(it))
                .filter(|&place| place.index() < self.members.len())
                .collect(),
            witnessing: self.has_witness(me),
            members: members.collect(),
            undecided: false,
            after: self.after,
            handovers: self.handovers,
            organiser_silent: false,
            watching: false,
            may_change_place: false,
            earlier_terms: None,
            missing: Vec::new(),
            gone: Vec::new(),
            score: Score::new(self.standings.clone(), self.terms.best_of),
        }
    }

    /// Whether it is well formed, as a roster that `organiser` has signed.
    pub(crate) fn is_sound(&self, organiser: Key) -> bool {
        self.members.first().is_some_and(|(first, _)| first.key == organiser)
            && self.witness.iter().all(|it| it.owner.is_none() && it.name.fits(Text::MAX_NAME))
            && score::is_sound(&self.standings)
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
        let mut genesis = Genesis::new(self.terms.clone(), players.collect());
        genesis.witness = self.witness.clone();
        genesis.after = self.after;
        genesis.standings = self.standings.clone();
        genesis.club_entry = self.club_entry.clone();
        genesis
    }

    /// The witness has the place after the players.
    pub(crate) fn place_of(&self, key: Key) -> Option<Seat> {
        let players = self.members.iter().map(|(player, _)| player);
        players.chain(&self.witness).position(|member| member.key == key).map(Seat)
    }
}
