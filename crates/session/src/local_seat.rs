//! A seat that this session plays: the player's own, or one of their bots'.

use std::{sync::Arc, time::Duration};

use liars_dice_protocol::{
    BadJournal, Identity, Input, Key, Output, Peer, Profile, Randomness, Signer, Text, Time,
    journal::Entry,
};
use rand::{SeedableRng, rngs::StdRng};

use crate::{Card, Newcomer, autopilot::Autopilot};

pub(crate) struct LocalSeat {
    pub key: Key,
    pub name: Text,
    pub identity: Identity,
    pub peer: Peer,
    pub autopilot: Option<Autopilot>,
    /// The saved seat, from the signing of a genesis until there is nothing to come back to.
    pub card: Option<Card>,
    /// When the game, or the lobby, ended for this seat.
    pub ended: Option<Time>,
    /// Whether the seat can no longer play on.
    pub halted: bool,
    last_input: Option<Time>,
}

impl LocalSeat {
    pub fn new(who: Newcomer, peer: Peer, pace: Duration) -> Self {
        let Newcomer { identity, name, bot } = who;
        let key = identity.key();
        let autopilot = bot.map(|level| Autopilot::new(key, level, pace));
        Self {
            key,
            name,
            identity,
            peer,
            autopilot,
            card: None,
            ended: None,
            halted: false,
            last_input: None,
        }
    }

    /// Returns to a saved seat, which runs the bots with these keys.
    pub fn restore(
        (card, entries): (Card, Vec<Entry>),
        bots: Vec<Key>,
        pace: Duration,
        rng: &mut Randomness,
    ) -> Result<Self, BadJournal> {
        let player = card.genesis.signers().find(|signer| signer.key == card.key());
        let player = player.ok_or(BadJournal::NoSeat)?;
        let who =
            Newcomer { identity: card.identity.clone(), name: player.name.clone(), bot: card.bot };
        let mut profile = profile(&who);
        profile.owner = player.owner;
        profile.bots = bots;
        let mut resume = |mut entries: Vec<Entry>| {
            // The card shows that the seat signed this genesis, whatever has become of the journal.
            entries.insert(0, Entry::Proposal(card.genesis.clone()));
            Peer::resume(Time::ZERO, profile.clone(), entries, split(rng))
        };
        // Entries that make no sense leave a seat that can only concede.
        let peer = resume(entries).or_else(|_| resume(vec![Entry::Superseded]))?;
        Ok(Self { card: Some(card), ..Self::new(who, peer, pace) })
    }

    pub fn as_newcomer(&self) -> Newcomer {
        let bot = self.autopilot.as_ref().map(Autopilot::level);
        Newcomer { identity: self.identity.clone(), name: self.name.clone(), bot }
    }

    pub fn handle(&mut self, now: Time, input: Input<'_>) -> Output {
        self.last_input = Some(now);
        self.peer.handle(now, input)
    }

    /// Whether the peer needs a tick. Any input does all that a tick would, so one that has had an
    /// input at this very time needs none.
    pub fn needs_tick(&self, now: Time) -> bool {
        self.last_input
            .is_none_or(|last| last < now && self.peer.deadline().is_some_and(|due| due <= now))
    }

    pub fn deadline(&self) -> Option<Time> {
        let next_move = self.autopilot.as_ref().and_then(Autopilot::deadline);
        let next_move = next_move.filter(|_| !self.peer.is_table_paused());
        self.peer.deadline().into_iter().chain(next_move).min()
    }
}

/// The profile of a player who runs no bots yet. A bot in the player's own seat owns itself.
pub(crate) fn profile(who: &Newcomer) -> Profile {
    let mut profile = Profile::new(Arc::new(who.identity.clone()), who.name.clone());
    profile.owner = who.bot.map(|_| who.identity.key());
    profile
}

/// A generator for one peer's secrets.
pub(crate) fn split(rng: &mut Randomness) -> Randomness {
    Box::new(StdRng::from_rng(rng))
}
