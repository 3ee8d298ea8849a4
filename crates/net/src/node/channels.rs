//! When a tab offers a data channel to another that it reaches only through the Nostr relays.
//!
//! Of each pair, the lower key offers. Every try costs both an event, so tries soon become rare.

use std::{collections::HashMap, time::Duration};

use libp2p::{core::transport::PortUse, multiaddr::Protocol};

use super::io::NodeIo;
use crate::{
    PeerKey, identity,
    platform::{Instant, Signal, TabSockets},
};

/// The pause after a first offer, by when its dial has timed out. Each later pause is twice as long.
const FIRST_PAUSE: Duration = Duration::from_secs(12);
/// An offer that was answered was not lost, so what stands in the way is likely to stay.
const PAUSE_IF_ANSWERED: Duration = Duration::from_secs(60);
const LONGEST_PAUSE: Duration = Duration::from_secs(600);

pub(super) struct Channels {
    me: PeerKey,
    pub sockets: TabSockets,
    /// When each tab was last made an offer, and the pause until the next.
    offered: HashMap<PeerKey, (Instant, Duration)>,
}

impl Channels {
    pub(super) fn new(me: PeerKey, sockets: TabSockets) -> Self {
        Self { me, sockets, offered: HashMap::new() }
    }

    /// A tab that comes back may be on another network, and is tried at once.
    pub(super) fn on_lost(&mut self, key: &PeerKey) {
        self.offered.remove(key);
    }

    pub(super) fn on_signal(&mut self, key: PeerKey, signal: Signal) {
        if let Some((_, pause)) = self.offered.get_mut(&key) {
            *pause = PAUSE_IF_ANSWERED.max(*pause);
        }
        self.sockets.on_signal(key, signal);
    }

    pub(super) fn tend(&mut self, io: &mut NodeIo, far_tabs: &[PeerKey]) {
        self.offered.retain(|key, _| far_tabs.contains(key));
        for key in far_tabs.iter().filter(|key| self.me < **key) {
            let last = self.offered.get(key).copied();
            if last.is_none_or(|(at, pause)| io.alarm.is_due(at + pause))
                && let Some(peer) = identity::peer_id(key)
            {
                let pause = last.map_or(FIRST_PAUSE, |(_, pause)| LONGEST_PAUSE.min(2 * pause));
                self.offered.insert(*key, (io.alarm.now, pause));
                io.alarm.is_due(io.alarm.now + pause);
                io.start_dial(peer, vec![Protocol::WebRTC.into()], PortUse::New);
            }
        }
    }
}
