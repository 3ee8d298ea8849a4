//! What the protocol knows of clubs: the term that names one, a game's entry in it, and the gate on
//! its tables.
//!
//! Who belongs to a club is decided elsewhere, from the club's own records.

use std::collections::BTreeSet;

use liars_dice_rules::Tags;
use serde::{Deserialize, Serialize};

use crate::{Genesis, Hash, Key, Text};

/// The club and the season for which a game counts.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ClubTerm {
    /// The club's id.
    pub id: Hash,
    /// What it is called.
    pub name: Text,
    /// The season, from 1.
    pub season: u16,
}

impl ClubTerm {
    /// A term with these fields.
    pub fn new(id: Hash, name: Text, season: u16) -> Self {
        Self { id, name, season }
    }

    pub(crate) fn put_tags(&self, tags: &mut Tags) {
        tags.put("club", Some(self.id));
        tags.put("club_name", Some(self.name.as_signed()));
        tags.put("club_season", Some(self.season));
    }

    /// Takes out the three tags that name a club, unless one of them is missing or malformed.
    pub(crate) fn take_tags(tags: &mut Tags) -> Option<Self> {
        let mut rest = tags.clone();
        let id = rest.take("club", |hex| hex.parse().ok())?;
        let name = rest.take("club_name", |raw| Some(Text::from_signed(raw)))?;
        let season = rest.take("club_season", |number| number.parse().ok())?;
        *tags = rest;
        Some(Self { id, name, season })
    }

    pub(crate) fn is_sound(&self) -> bool {
        self.name.fits(Text::MAX_NAME) && self.season > 0
    }
}

/// How a game goes into its club's standings.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ClubEntry {
    /// Which game of the season it is, from 1, as far as its organiser knew.
    pub number: u32,
    /// For each player, the first key of the member for whom the seat counts.
    pub members: Vec<Key>,
}

impl ClubEntry {
    pub(crate) fn put_tags(&self, tags: &mut Tags) {
        let members: Vec<String> = self.members.iter().map(Key::to_string).collect();
        tags.put("club_game", Some(self.number));
        tags.put("club_members", Some(members.join(" ")));
    }

    /// Takes out its two tags, unless one of them is missing or malformed.
    pub(crate) fn take_tags(tags: &mut Tags) -> Option<Self> {
        let mut rest = tags.clone();
        let number = rest.take("club_game", |number| number.parse().ok())?;
        let members =
            rest.take("club_members", |keys| keys.split(' ').map(|it| it.parse().ok()).collect())?;
        *tags = rest;
        Some(Self { number, members })
    }

    pub(crate) fn fits(&self, genesis: &Genesis) -> bool {
        genesis.terms.club.is_some()
            && genesis.counts_people()
            && self.number > 0
            && self.members.len() == genesis.players.len()
    }
}

/// What a peer may do at a club table. By default it seats nobody there, and signs nothing.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ClubGate {
    /// Whom an organiser seats.
    pub members: BTreeSet<Key>,
    /// The one game that the peer knows would count: its term, its signers in seat order, and its
    /// entry.
    pub cleared: Option<(ClubTerm, Vec<Key>, ClubEntry)>,
}

impl ClubGate {
    pub(crate) fn seats(&self, key: Key) -> bool {
        self.members.contains(&key)
    }

    /// The entry that `genesis` should have, if it is the game that is cleared.
    pub(crate) fn entry_for(&self, genesis: &Genesis) -> Option<&ClubEntry> {
        let (term, signers, entry) = self.cleared.as_ref()?;
        let is_cleared = genesis.terms.club.as_ref() == Some(term)
            && genesis.signers().map(|signer| &signer.key).eq(signers);
        is_cleared.then_some(entry)
    }

    /// Whether a player may sign `genesis`, as far as clubs go. A newcomer cannot check its number.
    pub(crate) fn clears(&self, genesis: &Genesis) -> bool {
        let entries = self.entry_for(genesis).zip(genesis.club_entry.as_ref());
        genesis.terms.club.is_none()
            || entries.is_some_and(|(due, given)| due.members == given.members)
    }
}
