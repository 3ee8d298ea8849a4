//! How a tab reaches other tabs: through circuits on the terminals at its table.
//!
//! A tab holds a reservation at every terminal that it is connected to. Terminals say whom they
//! reach, so these circuits need no addresses, and appear in no card or invite.

use std::{collections::HashMap, time::Duration};

use libp2p::{
    Multiaddr, PeerId,
    core::transport::{ListenerId, PortUse},
    multiaddr::Protocol,
    swarm::ConnectionId,
};

use super::{
    address_book::CIRCUIT_HEAD_START, connections::Connections, io::NodeIo, members::Members,
};
use crate::{PeerKey, Route, address::Address, identity, platform::Instant};

const FIRST_RETRY: Duration = Duration::from_millis(250);
/// A terminal that we cannot dial holds no reservation either, and is asked for in vain.
const LONGEST_RETRY: Duration = Duration::from_secs(8);
const RESERVATION_RETRY: Duration = Duration::from_secs(1);

struct CarrierReservation {
    listener: Option<ListenerId>,
    next_try: Instant,
}

/// Someone whom a terminal reaches and we do not.
struct Unreached {
    dial: Option<ConnectionId>,
    next_dial: Instant,
    tries: u32,
}

#[derive(Default)]
pub(super) struct Carriers {
    reservations: HashMap<PeerId, CarrierReservation>,
    unreached: HashMap<PeerKey, Unreached>,
}

impl Carriers {
    pub(super) fn on_listener_closed(&mut self, listener: ListenerId) {
        for reservation in self.reservations.values_mut() {
            reservation.listener.take_if(|held| *held == listener);
        }
    }

    pub(super) fn on_dial_ended(&mut self, id: ConnectionId) {
        for unreached in self.unreached.values_mut() {
            unreached.dial.take_if(|dial| *dial == id);
        }
    }

    pub(super) fn tend(&mut self, io: &mut NodeIo, connections: &Connections, members: &Members) {
        self.reservations
            .retain(|peer, held| held.listener.is_some() || members.get(peer).is_some());
        let mut ways: HashMap<PeerKey, Vec<Multiaddr>> = HashMap::new();
        for (peer, member) in members.iter() {
            let direct = connections.best_to(peer).filter(|(_, c)| c.route() == Route::Direct);
            let Some((_, connection)) = direct.filter(|(_, c)| !c.is_tab) else {
                continue;
            };
            let circuit =
                connection.via().bare().with(Protocol::P2p(*peer)).with(Protocol::P2pCircuit);
            self.reserve(io, *peer, &circuit);
            for key in member.neighbours.iter().filter(|key| **key != members.me()) {
                ways.entry(*key).or_default().push(circuit.clone());
            }
        }
        let is_reached = |key: &PeerKey| {
            members.iter().any(|(peer, m)| m.key == *key && connections.best_to(peer).is_some())
        };
        ways.retain(|key, _| !is_reached(key));
        self.unreached.retain(|key, _| ways.contains_key(key));
        for (key, circuits) in ways {
            self.dial(io, connections, members, key, circuits);
        }
    }

    fn reserve(&mut self, io: &mut NodeIo, terminal: PeerId, circuit: &Multiaddr) {
        let fresh = CarrierReservation { listener: None, next_try: io.alarm.now };
        let held = self.reservations.entry(terminal).or_insert(fresh);
        if held.listener.is_none() && io.alarm.every(&mut held.next_try, RESERVATION_RETRY) {
            held.listener = io.swarm.listen_on(circuit.clone()).ok();
        }
        // libp2p would publish it at a rendezvous point, where a terminal would pass for a relay.
        let me = Protocol::P2p(*io.swarm.local_peer_id());
        let published = circuit.clone().with(me);
        if io.swarm.external_addresses().any(|address| *address == published) {
            io.swarm.remove_external_address(&published);
        }
    }

    fn dial(
        &mut self,
        io: &mut NodeIo,
        connections: &Connections,
        members: &Members,
        key: PeerKey,
        mut circuits: Vec<Multiaddr>,
    ) -> Option<()> {
        let peer = identity::peer_id(&key)?;
        // The lower key goes first, so that two tabs do not open a circuit each.
        let wait = if members.me() < key { Duration::ZERO } else { CIRCUIT_HEAD_START };
        let fresh = Unreached { dial: None, next_dial: io.alarm.now + wait, tries: 0 };
        let unreached = self.unreached.entry(key).or_insert(fresh);
        let are_both_watching =
            members.is_spectator(&peer) && members.is_spectator(io.swarm.local_peer_id());
        let is_arriving = connections.values().any(|c| c.peer == peer && c.is_proving());
        let pause = (FIRST_RETRY * (1 << unreached.tries.min(8))).min(LONGEST_RETRY);
        if !are_both_watching
            && !is_arriving
            && unreached.dial.is_none()
            && io.alarm.every(&mut unreached.next_dial, pause)
        {
            // The terminals take turns, in case one of them will not carry.
            circuits.sort_by_key(Multiaddr::to_vec);
            let circuit = circuits.swap_remove(unreached.tries as usize % circuits.len());
            unreached.tries += 1;
            unreached.dial = io.start_dial(peer, vec![circuit], PortUse::New);
        }
        Some(())
    }
}
