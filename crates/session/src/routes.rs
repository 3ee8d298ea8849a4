//! Which connection leads to which player.
//!
//! Another player's bots have no connections of their own. Their owner holds every message that
//! they do, so a bot counts as reachable while its owner is, and the owner answers for it.

use std::{
    collections::{BTreeMap, BTreeSet},
    time::Duration,
};

use liars_dice_protocol::{Genesis, Key, Time};

/// For this long, a request that is on its way also serves any other seat that wants to ask.
const SHARED_REQUEST: Duration = Duration::from_secs(1);

#[derive(Default)]
pub(crate) struct Routes {
    connected: BTreeSet<Key>,
    /// The owner of each bot in the game.
    owners: BTreeMap<Key, Key>,
    /// When each connection was last sent a request that is still open.
    asked: BTreeMap<Key, Time>,
}

impl Routes {
    pub fn connect(&mut self, peer: Key) {
        self.connected.insert(peer);
        self.end_request(peer);
    }

    pub fn disconnect(&mut self, peer: Key) {
        self.connected.remove(&peer);
        self.end_request(peer);
    }

    pub fn learn_owners(&mut self, genesis: &Genesis) {
        let bots = genesis.players.iter().filter_map(|player| Some((player.key, player.owner?)));
        self.owners = bots.filter(|(bot, owner)| bot != owner).collect();
    }

    /// The connection that leads to `key`.
    pub fn connection_to(&self, key: Key) -> Option<Key> {
        self.connected.get(self.owners.get(&key).unwrap_or(&key)).copied()
    }

    /// This peer, and the bots that are reached through it.
    pub fn behind(&self, peer: Key) -> Vec<Key> {
        let is_behind = |&bot: &Key| bot != peer && self.connection_to(bot) == Some(peer);
        std::iter::once(peer).chain(self.owners.keys().copied().filter(is_behind)).collect()
    }

    /// The peers that have a connection of their own.
    pub fn connections(&self) -> impl Iterator<Item = Key> {
        self.connected.iter().copied()
    }

    /// Everyone to whom a connection leads.
    pub fn reachable(&self) -> BTreeSet<Key> {
        self.connected.iter().flat_map(|&peer| self.behind(peer)).collect()
    }

    pub fn start_request(&mut self, now: Time, peer: Key) {
        self.asked.insert(peer, now);
    }

    pub fn end_request(&mut self, peer: Key) {
        self.asked.remove(&peer);
    }

    pub fn has_fresh_request(&self, now: Time, peer: Key) -> bool {
        self.asked.get(&peer).is_some_and(|&asked| now < asked + SHARED_REQUEST)
    }
}
