//! Carrying circuits between the tabs at this table, which cannot dial each other.

use std::time::Duration;

use libp2p::{
    Multiaddr, PeerId,
    multiaddr::Protocol,
    relay,
    swarm::{FromSwarm, NetworkBehaviour, behaviour::ExternalAddrConfirmed},
};

/// Eight players and every spectator.
const MAX_TABS: usize = 32;

pub(crate) type TabCarrier = relay::Behaviour;

pub(crate) fn tab_carrier(me: PeerId) -> TabCarrier {
    // Only holders of the invite get this far, and each request is charged to their allowance.
    let config = relay::Config {
        max_reservations: 2 * MAX_TABS,
        max_reservations_per_peer: 2,
        reservation_duration: Duration::from_secs(24 * 60 * 60),
        reservation_rate_limiters: Vec::new(),
        max_circuits: 8 * MAX_TABS,
        max_circuits_per_peer: MAX_TABS,
        max_circuit_duration: Duration::from_secs(24 * 60 * 60),
        max_circuit_bytes: 16 * 1024 * 1024,
        circuit_src_rate_limiters: Vec::new(),
    };
    let mut carrier = relay::Behaviour::new(me, config);
    // A reservation must name some address of the relay, though a tab uses the one that it dialled.
    let addr = &Multiaddr::from(Protocol::Ip4([0; 4].into())).with(Protocol::Tcp(0));
    carrier.on_swarm_event(FromSwarm::ExternalAddrConfirmed(ExternalAddrConfirmed { addr }));
    carrier
}
