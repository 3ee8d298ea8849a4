//! Dialling whoever should be here and is not.

use std::time::Duration;

use libp2p::{
    Multiaddr, PeerId, Swarm,
    core::transport::PortUse,
    swarm::{
        ConnectionId,
        dial_opts::{DialOpts, PeerCondition},
    },
};

use super::{
    Node,
    admission::Stage,
    behaviour::Behaviour,
    book::{CIRCUIT_HEAD_START, HEAD_START, Standing, Way},
};
use crate::{Route, address::Address};

/// After an outage, a connection may have backed off for seconds. A fresh attempt this often finds
/// the end of it sooner.
pub(super) const PROBE: Duration = Duration::from_millis(200);
const PROBE_FOR: Duration = Duration::from_secs(15);
/// How often to look for a direct way to a peer that is reached through a relay.
const UPGRADE: Duration = Duration::from_secs(20);
/// DCUtR tries once for each circuit, so a punch that failed by bad luck needs another circuit.
const REPUNCHES: u8 = 2;
/// How long a handshake in progress keeps us from dialling again.
const HANDSHAKE: Duration = Duration::from_secs(3);
/// How long a peer that is neither named nor seated is remembered.
const MEMORY: Duration = Duration::from_secs(60);

fn backoff(absence: Duration) -> Duration {
    (absence / 8).clamp(Duration::from_millis(500), Duration::from_secs(5))
}

/// Starts a dial, whatever other dials and connections there are.
pub(super) fn start_dial(
    swarm: &mut Swarm<Behaviour>,
    peer: PeerId,
    addresses: Vec<Multiaddr>,
    port: PortUse,
) -> Option<ConnectionId> {
    let options = DialOpts::peer_id(peer).addresses(addresses).condition(PeerCondition::Always);
    let options = match port {
        PortUse::New => options.allocate_new_port().build(),
        PortUse::Reuse => options.build(),
    };
    let id = options.connection_id();
    swarm.dial(options).ok().map(|()| id)
}

impl Node {
    pub(super) fn on_dial_ended(&mut self, peer: &PeerId, id: ConnectionId) {
        self.relays.on_dial_ended(peer, id);
        if let Some(contact) = self.book.contacts.get_mut(peer) {
            contact.dials.retain(|(other, _)| *other != id);
            contact.has_been_tried = true;
        }
    }

    pub(super) fn tend_dials(&mut self) {
        for peer in self.book.contacts.keys().copied().collect::<Vec<_>>() {
            self.tend_contact(peer);
        }
    }

    fn tend_contact(&mut self, peer: PeerId) -> Option<()> {
        let now = self.alarm.now;
        let route = self.best_link(&peer).map(|(_, link)| link.route());
        let mut connections = self.connections.values().filter(|c| c.peer == peer);
        let is_silent = route.is_none() && connections.clone().any(|c| c.stage == Stage::Live);
        let is_arriving = connections.any(|c| c.is_proving() && now < c.since + HANDSHAKE);
        let is_spectator = self.is_spectator(&peer);
        let contact = self.book.contacts.get_mut(&peer)?;

        if route.is_some() {
            if contact.absent_since.take().is_some() {
                contact.next_dial = now + UPGRADE;
            }
            contact.probe_until = None;
        } else if contact.absent_since.is_none() {
            contact.absent_since = Some(now);
            (contact.next_dial, contact.circuits_after) = match contact.we_dialled {
                true => (now, now),
                false => (now + 3 * HEAD_START, now + CIRCUIT_HEAD_START),
            };
            contact.probe_until = (is_silent && contact.we_dialled).then_some(now + PROBE_FOR);
        }
        let absence = now - contact.absent_since.unwrap_or(now);
        if contact.standing != Standing::Named && absence > MEMORY {
            self.book.contacts.remove(&peer);
            return None;
        }
        // Spectators do their own dialling, and have no need of each other.
        let is_unwanted = contact.shunned || (is_spectator && contact.standing == Standing::Member);
        if is_unwanted || is_arriving || route == Some(Route::Direct) {
            return None;
        }

        let mut wanted = Vec::new();
        let period = if route.is_some() { UPGRADE } else { backoff(absence) };
        if self.alarm.every(&mut contact.next_dial, period) {
            let is_pending = |way| contact.dials.iter().any(|(_, other)| *other == way);
            wanted = contact.addresses();
            let has_tcp = wanted.iter().any(|address| Way::of(address) == Way::Tcp);
            let is_first_try = !contact.has_been_tried && contact.dials.is_empty();
            let punches_again =
                route.is_some() && contact.we_dialled && contact.repunches < REPUNCHES;
            contact.repunches += u8::from(punches_again);
            wanted.retain(|address| {
                let is_useful = match Way::of(address) {
                    Way::Tcp => true,
                    // A process's first QUIC handshake stops to seed a random generator, so TCP
                    // tries first. On loopback, TCP's refusal settles the matter.
                    Way::Quic => !(has_tcp && (is_first_try || address.is_loopback())),
                    Way::Circuit => {
                        punches_again || (route.is_none() && now >= contact.circuits_after)
                    }
                };
                is_useful && !is_pending(Way::of(address))
            });
        }
        if contact.probe_until.is_some_and(|until| now < until)
            && self.alarm.every(&mut contact.next_probe, PROBE)
        {
            wanted.extend(contact.last_good.clone().filter(|last| !wanted.contains(last)));
        }
        for way in [Way::Tcp, Way::Quic, Way::Circuit] {
            self.dial(peer, way, wanted.iter().filter(|a| Way::of(a) == way).cloned().collect());
        }
        Some(())
    }

    fn dial(&mut self, peer: PeerId, way: Way, mut addresses: Vec<Multiaddr>) {
        if way == Way::Circuit {
            addresses = self.usable_circuits(addresses);
        }
        if addresses.is_empty() {
            return;
        }
        // Two peers who dial each other from their listening ports make one TCP connection with
        // two initiators, and it fails.
        if let Some(id) = start_dial(&mut self.swarm, peer, addresses, PortUse::New)
            && let Some(contact) = self.book.contacts.get_mut(&peer)
        {
            contact.dials.push((id, way));
        }
    }
}
