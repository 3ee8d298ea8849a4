//! The nodes of the DHT that offer to relay.

use std::{collections::VecDeque, time::Duration};

use libp2p::{Multiaddr, PeerId};

use crate::platform::Instant;

/// How many offers, and how many refusals, are remembered.
const REMEMBERED: usize = 32;
/// How long a relay that refused is left alone.
const REST: Duration = Duration::from_secs(120);

/// Both lists have the newest first.
#[derive(Default)]
pub(super) struct Candidates {
    offers: VecDeque<(PeerId, Vec<Multiaddr>)>,
    refusals: VecDeque<(PeerId, Instant)>,
}

impl Candidates {
    pub(super) fn on_offer(&mut self, relay: PeerId, addresses: Vec<Multiaddr>) {
        if !self.refusals.iter().any(|(other, at)| *other == relay && at.elapsed() < REST) {
            self.offers.retain(|(other, _)| *other != relay);
            self.offers.truncate(REMEMBERED - 1);
            self.offers.push_front((relay, addresses));
        }
    }

    pub(super) fn on_refusal(&mut self, relay: PeerId) {
        self.refusals.truncate(REMEMBERED - 1);
        self.refusals.push_front((relay, Instant::now()));
    }

    /// The newest is the likeliest to be connected still.
    pub(super) fn take(&mut self) -> Option<(PeerId, Vec<Multiaddr>)> {
        self.offers.pop_front()
    }
}
