//! What the protocol knows of clubs: the term that names one, and the gate on its tables.
//!
//! Who belongs to a club is decided elsewhere, from the club's own records.

use std::collections::BTreeSet;

use liars_dice_rules::Tags;

use crate::{Genesis, Hash, Key, Text};

/// The club and the season for which a game counts.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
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

/// What a peer may do at a club table. By default it seats nobody there, and signs nothing.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ClubGate {
    /// Whether an opener seats everyone but the `listed`, or else them alone.
    pub open: bool,
    /// The exceptions.
    pub listed: BTreeSet<Key>,
    /// The one game that the peer knows would count: its term, and its signers in seat order.
    pub cleared: Option<(ClubTerm, Vec<Key>)>,
}

impl ClubGate {
    pub(crate) fn seats(&self, key: Key) -> bool {
        self.open != self.listed.contains(&key)
    }

    /// Whether a player may sign `genesis`, as far as clubs go.
    pub(crate) fn clears(&self, genesis: &Genesis) -> bool {
        let Some(club) = &genesis.terms.club else { return true };
        self.cleared.as_ref().is_some_and(|(term, signers)| {
            term == club && genesis.signers().map(|signer| &signer.key).eq(signers)
        })
    }
}
