//! Offering the addresses that others see us at for hole punching.
//!
//! identify replaces an observed port that we do not listen on with one that we do. That is right
//! for a forwarded port, but behind a router that changes the port it leads nowhere.

use std::collections::VecDeque;

use libp2p::{
    Multiaddr,
    core::{ConnectedPoint, transport::PortUse},
    swarm::{FromSwarm, NetworkBehaviour, NewExternalAddrCandidate},
};

use crate::{
    address::Address,
    node::{connections::Connection, io::NodeIo},
};

const REMEMBERED: usize = 16;

/// The latest addresses that others have seen our listening ports at.
#[derive(Default)]
pub(super) struct ObservedAddresses(VecDeque<Multiaddr>);

impl ObservedAddresses {
    pub(super) fn note(
        &mut self,
        io: &mut NodeIo,
        on: &Connection,
        seen: Multiaddr,
        by_relay: bool,
    ) {
        let is_from_listening_port =
            matches!(on.endpoint, ConnectedPoint::Dialer { port_use: PortUse::Reuse, .. });
        if !is_from_listening_port || on.endpoint.is_relayed() {
            return;
        }
        // A symmetric NAT shows each node of the DHT another port, and none is worth a punch.
        let is_first = self.0.iter().all(|old| old.with_port(0) != seen.with_port(0));
        if (by_relay || is_first || self.0.contains(&seen))
            && let Some(relaying) = io.swarm.behaviour_mut().relaying.as_mut()
        {
            let candidate = NewExternalAddrCandidate { addr: &seen };
            relaying.punch.on_swarm_event(FromSwarm::NewExternalAddrCandidate(candidate));
        }
        self.0.truncate(REMEMBERED - 1);
        self.0.push_front(seen);
    }
}
