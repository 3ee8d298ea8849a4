//! The client's side of relays: staying connected, holding reservations, and borrowing public ones.

mod candidates;
mod observed;
mod stall;
mod trunk;
mod web;

use std::{collections::BTreeMap, time::Duration};

use libp2p::{
    Multiaddr, PeerId,
    core::transport::{ListenerId, PortUse},
    identify,
    multiaddr::Protocol,
    ping, relay, rendezvous,
    swarm::ConnectionId,
};
use tokio::sync::watch;

use super::{behaviour::RelayingEvent, connections::Connections, io::NodeIo};
use crate::{
    Config, Event, NetError, Reach, Reachability, Trouble, WebAddress,
    address::{self, Address},
    platform::{self, Instant},
    wire::guard::Dials,
};
use candidates::Candidates;
use observed::ObservedAddresses;
pub(super) use stall::replace_if_stalled;

/// No more public relays are borrowed once we hold this many reservations.
const ENOUGH: usize = 2;
const MAX_RELAYS: usize = 24;
/// QUIC goes first, since the first connection carries the circuits, and TCP stalls for longer
/// after a loss. Both are wanted: each shows us the address that a hole punch over it needs.
const QUIC_HEAD_START: Duration = Duration::from_millis(1500);
/// Once one transport has shown us our address, how long the other is waited for.
const STRAGGLER: Duration = Duration::from_millis(500);
/// How long a relay that was asked for may fail before the player is told.
const PATIENCE: Duration = Duration::from_secs(8);

/// A game may depend on this relay, so a short outage must not cost a long wait.
fn time_between_dials(failing_for: Duration) -> Duration {
    (failing_for / 8).clamp(Duration::from_secs(2), Duration::from_secs(30))
}

/// A relay that is full stays so for a while, and asking adds to its load.
fn time_between_reservations(failing_for: Duration) -> Duration {
    failing_for.clamp(Duration::from_secs(2), Duration::from_secs(120))
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum RelayRole {
    /// From `--relay`.
    Asked,
    /// From an invite or an earlier run.
    Invited,
    /// Found in the DHT, and dropped at its first failure.
    Borrowed,
    /// Another player's relay, at which we hold no reservation.
    Visited,
}

struct KnownRelay {
    role: RelayRole,
    addresses: Vec<Multiaddr>,
    dials: Vec<ConnectionId>,
    next_dial: Instant,
    tcp_due: Option<Instant>,
    has_dialled: bool,
    /// When to ask the relay for a sign of life, or to dial it again if none has come.
    next_probe: Instant,
    /// It has told us our address. A circuit made before that could never be punched through.
    is_ready: bool,
    listener: Option<ListenerId>,
    next_reservation: Instant,
    is_reserved: bool,
    /// When it became known, or last lost its reservation.
    unreserved_since: Instant,
    /// Whether the latest request for a reservation failed.
    has_refused: bool,
    is_meeting_point: bool,
    complain_at: Option<Instant>,
}

pub(super) struct Relays {
    reach: Reach,
    dials: Dials,
    page: watch::Sender<Option<WebAddress>>,
    all: BTreeMap<PeerId, KnownRelay>,
    candidates: Candidates,
    observed: ObservedAddresses,
    /// The circuit addresses that we have declared as external, for the DHT to list.
    published: Vec<Multiaddr>,
}

impl Relays {
    pub(super) fn new(config: &Config, dials: Dials) -> Result<Self, NetError> {
        let mut relays = Self {
            reach: config.reach,
            dials,
            page: watch::Sender::default(),
            all: BTreeMap::new(),
            candidates: Candidates::default(),
            observed: ObservedAddresses::default(),
            published: Vec::new(),
        };
        let circuits = config.listen.iter().filter_map(Address::relay);
        let circuits = circuits.map(|(id, address)| address.with(Protocol::P2p(id)));
        let asked: Vec<_> = config.relays.iter().cloned().chain(circuits).collect();
        for (id, address) in address::named_peers(&asked, config.reach)? {
            relays.add(id, [address], RelayRole::Asked);
        }
        let saved =
            config.saved.iter().flat_map(|saved| &saved.relays).filter_map(Address::split_peer);
        for (id, address) in
            config.invite.addresses().iter().filter_map(Address::relay).chain(saved)
        {
            if address.is_dialable(config.reach) {
                relays.add(id, [address], RelayRole::Invited);
            }
        }
        Ok(relays)
    }

    fn add(&mut self, id: PeerId, addresses: impl IntoIterator<Item = Multiaddr>, role: RelayRole) {
        if self.all.len() >= MAX_RELAYS && !self.contains(&id) {
            return;
        }
        let now = Instant::now();
        let relay = self.all.entry(id).or_insert_with(|| KnownRelay {
            role,
            addresses: Vec::new(),
            dials: Vec::new(),
            next_dial: now,
            tcp_due: None,
            has_dialled: false,
            next_probe: now,
            is_ready: false,
            listener: None,
            next_reservation: now,
            is_reserved: false,
            unreserved_since: now,
            has_refused: false,
            is_meeting_point: false,
            complain_at: (role == RelayRole::Asked).then_some(now + PATIENCE),
        });
        for address in addresses {
            if !relay.addresses.contains(&address) && relay.addresses.len() < 8 {
                relay.addresses.push(address);
            }
        }
    }

    pub(super) fn contains(&self, peer: &PeerId) -> bool {
        self.all.contains_key(peer)
    }

    fn each_named(&self) -> impl Iterator<Item = (&PeerId, &KnownRelay)> {
        self.all
            .iter()
            .filter(|(_, relay)| matches!(relay.role, RelayRole::Asked | RelayRole::Invited))
    }

    /// The relays that the player chose, and through which others can now reach them.
    pub(super) fn chosen_and_reserved(&self) -> impl Iterator<Item = PeerId> {
        let chosen = self.all.iter().filter(|(_, relay)| relay.role == RelayRole::Asked);
        chosen.filter(|(_, relay)| relay.is_reserved).map(|(id, _)| *id)
    }

    pub(super) fn any_named(&self) -> bool {
        self.each_named().next().is_some()
    }

    pub(super) fn any_named_answers(&self) -> bool {
        self.each_named().any(|(_, relay)| relay.is_ready)
    }

    /// `None` if neither the player nor the invite has named a relay.
    pub(super) fn reachability_by_named(&self, io: &mut NodeIo) -> Option<Reachability> {
        let since = self.each_named().map(|(_, relay)| relay.unreserved_since).max()?;
        Some(if self.each_named().any(|(_, relay)| relay.is_reserved) {
            Reachability::ThroughRelay
        } else if io.alarm.is_due(since + PATIENCE) {
            Reachability::RelayFailed
        } else {
            Reachability::Preparing
        })
    }

    pub(super) fn named(&self) -> Vec<Multiaddr> {
        self.each_named().flat_map(|(id, relay)| relay.full_addresses(*id)).collect()
    }

    /// Our addresses at relays. One that was asked for is promised before it has answered, so
    /// that the first invite is already complete.
    pub(super) fn circuits(&self) -> Vec<Multiaddr> {
        let ours = self
            .all
            .iter()
            .filter(|(_, relay)| relay.is_reserved || relay.role == RelayRole::Asked);
        ours.flat_map(|(id, relay)| relay.circuits(*id)).collect()
    }

    /// The relay client declares only the address that it reserved at. A friend may have only the
    /// other IP family, or only the other transport.
    fn publish_circuits(&mut self, io: &mut NodeIo) {
        let me = Protocol::P2p(*io.swarm.local_peer_id());
        let reserved = self.all.iter().filter(|(_, relay)| relay.is_reserved);
        let circuits = reserved.flat_map(|(id, relay)| relay.circuits(*id));
        let circuits: Vec<_> = circuits.map(|circuit| circuit.with(me.clone())).collect();
        for gone in self.published.iter().filter(|old| !circuits.contains(old)) {
            io.swarm.remove_external_address(gone);
        }
        for new in circuits.iter().filter(|new| !self.published.contains(new)) {
            io.swarm.add_external_address(new.clone());
        }
        self.published = circuits;
    }

    pub(super) fn meeting_points(&self) -> Vec<PeerId> {
        let open = self.each_named().filter(|(_, relay)| relay.is_ready && relay.is_meeting_point);
        open.map(|(id, _)| *id).collect()
    }

    pub(super) fn are_too_few(&self) -> bool {
        self.all
            .values()
            .filter(|relay| relay.listener.is_some() || relay.role == RelayRole::Borrowed)
            .count()
            < ENOUGH
    }

    pub(super) fn on_dial_ended(&mut self, peer: &PeerId, id: ConnectionId) {
        if let Some(relay) = self.all.get_mut(peer) {
            relay.dials.retain(|other| *other != id);
        }
    }

    pub(super) fn hurry(&mut self) {
        for relay in self.all.values_mut() {
            relay.next_dial = Instant::now();
        }
    }

    /// One circuit address for each relay that is ready. Only the internet reach goes to relays
    /// that the player has not been shown.
    pub(super) fn usable_circuits(
        &mut self,
        io: &mut NodeIo,
        circuits: Vec<Multiaddr>,
    ) -> Vec<Multiaddr> {
        let mut usable = BTreeMap::new();
        for circuit in circuits {
            let Some((id, address)) =
                platform::for_dialing(circuit.clone()).and_then(|c| c.relay())
            else {
                continue;
            };
            match self.all.get(&id) {
                Some(relay) if relay.is_ready => {
                    // The relay is connected, but libp2p would still resolve a name, or fail to.
                    let by_ip = relay
                        .circuits(id)
                        .find(|other| other.ip().is_some() && !other.is_websocket());
                    usable.insert(id, by_ip.filter(|_| address.ip().is_none()).unwrap_or(circuit));
                }
                Some(relay) if relay.role != RelayRole::Visited => {}
                _ if self.reach == Reach::Internet => {
                    self.add(id, [address], RelayRole::Visited);
                    io.alarm.is_due(io.alarm.now + Duration::from_millis(1));
                }
                _ => {}
            }
        }
        usable.into_values().collect()
    }

    /// Returns whether a relay has just become ready, which opens new ways to the other players.
    pub(super) fn tend(&mut self, io: &mut NodeIo, connections: &mut Connections) -> bool {
        while self.are_too_few()
            && let Some((id, addresses)) = self.candidates.take()
        {
            self.add(id, addresses, RelayRole::Borrowed);
            if let Some(relay) = self.all.get_mut(&id).filter(|r| r.role == RelayRole::Visited) {
                relay.role = RelayRole::Borrowed;
            }
        }
        let mut has_news = false;
        for id in self.all.keys().copied().collect::<Vec<_>>() {
            let is_ready = |relays: &Self| relays.all.get(&id).is_some_and(|relay| relay.is_ready);
            let was_ready = is_ready(self);
            self.tend_relay(io, connections, id);
            has_news |= is_ready(self) && !was_ready;
            self.watch_for_stall(io, connections, id);
            self.keep_one_connection(io, connections, id);
        }
        if self.reach == Reach::Internet || platform::IS_TAB {
            self.publish_circuits(io);
        }
        has_news
    }

    fn tend_relay(&mut self, io: &mut NodeIo, connections: &Connections, id: PeerId) -> Option<()> {
        let relay = self.all.get_mut(&id)?;
        let connections: Vec<_> = connections.values().filter(|c| c.peer == id).collect();
        let failing_for = io.alarm.now.saturating_duration_since(relay.unreserved_since);
        let dial = |io: &mut NodeIo, relay: &mut KnownRelay, quic: bool| {
            let addresses = relay.addresses.iter().filter(|a| a.is_quic() == quic).cloned();
            // From our listening port, so that the relay sees the mapping that a punch will use.
            relay.dials.extend(io.start_dial(id, addresses.collect(), PortUse::Reuse));
        };
        if connections.is_empty() && relay.dials.is_empty() && relay.tcp_due.is_none() {
            if relay.has_dialled && matches!(relay.role, RelayRole::Borrowed | RelayRole::Visited) {
                self.all.remove(&id);
                return None;
            }
            if io.alarm.every(&mut relay.next_dial, time_between_dials(failing_for)) {
                relay.has_dialled = true;
                dial(io, relay, true);
                relay.tcp_due = Some(io.alarm.now + QUIC_HEAD_START);
            }
        }
        // A relay from the DHT is already connected, by whichever transport was quicker. Two players
        // who each knew their public address for a different one could never punch a hole.
        if let [only] = connections[..]
            && !std::mem::replace(&mut relay.has_dialled, true)
        {
            dial(io, relay, !only.via().is_quic());
        }
        if relay.tcp_due.is_some_and(|at| relay.dials.is_empty() || io.alarm.is_due(at)) {
            relay.tcp_due = None;
            dial(io, relay, false);
        }

        let first = connections
            .iter()
            .filter_map(|c| c.identified.map(|at| (at, *c)))
            .min_by_key(|(at, _)| *at);
        let is_complete =
            relay.dials.is_empty() && connections.iter().all(|c| c.identified.is_some());
        relay.is_ready =
            first.is_some_and(|(at, _)| is_complete || io.alarm.is_due(at + STRAGGLER));
        if let Some((_, connection)) = first.filter(|_| relay.is_ready)
            && relay.role != RelayRole::Visited
            && relay.listener.is_none()
            && io.alarm.every(&mut relay.next_reservation, time_between_reservations(failing_for))
        {
            // This address is published, so it should be one that a friend's terminal can dial.
            let is_in_use = |circuit: &Multiaddr| {
                circuit.relay().is_some_and(|(_, at)| at == connection.via().bare())
            };
            let circuit = relay.circuits(id).min_by_key(|c| (c.is_websocket(), !is_in_use(c)))?;
            relay.listener = io.swarm.listen_on(circuit).ok();
        }
        if relay.complain_at.is_some_and(|at| io.alarm.is_due(at)) {
            relay.complain_at = None;
            let was_refused = relay.is_ready && relay.has_refused;
            let trouble = if was_refused { Trouble::RelayFull } else { Trouble::RelayUnreachable };
            io.tell_owner(Event::Trouble(trouble));
        }
        Some(())
    }

    pub(super) fn on_listener_closed(&mut self, listener: ListenerId) {
        self.all.retain(|id, relay| {
            if relay.listener != Some(listener) {
                return true;
            }
            relay.listener = None;
            if std::mem::take(&mut relay.is_reserved) {
                relay.unreserved_since = Instant::now();
                relay.next_reservation = relay
                    .next_reservation
                    .min(Instant::now() + time_between_reservations(Duration::ZERO));
                relay.complain_at =
                    (relay.role == RelayRole::Asked).then(|| Instant::now() + PATIENCE);
            } else {
                relay.has_refused = true;
                self.candidates.on_refusal(*id);
            }
            relay.role != RelayRole::Borrowed
        });
    }

    /// Connections from a lost address hang without a word, and so would every circuit on them.
    pub(super) fn on_address_lost(
        &self,
        io: &mut NodeIo,
        connections: &mut Connections,
        lost: &Multiaddr,
    ) {
        let family = |address: &Multiaddr| address.ip().is_none_or(|ip| ip.is_ipv4());
        connections.hang_up_all(io, |c| self.contains(&c.peer) && family(c.via()) == family(lost));
    }

    pub(super) fn on_event(
        &mut self,
        io: &mut NodeIo,
        connections: &mut Connections,
        event: RelayingEvent,
    ) {
        match event {
            RelayingEvent::Identify(identify::Event::Received { connection_id, info, .. }) => {
                self.on_identified(io, connections, connection_id, &info);
            }
            RelayingEvent::Circuits(relay::client::Event::ReservationReqAccepted {
                relay_peer_id,
                ..
            }) => {
                tracing::debug!(relay = %relay_peer_id, "reserved");
                if let Some(relay) = self.all.get_mut(&relay_peer_id) {
                    relay.is_reserved = true;
                    relay.has_refused = false;
                    relay.complain_at = None;
                }
            }
            RelayingEvent::Ping(ping::Event {
                peer,
                connection,
                result: Err(ping::Failure::Timeout),
            }) if self.contains(&peer) => connections.hang_up(io, connection),
            RelayingEvent::Punch(event) => tracing::debug!(?event, "hole punch"),
            _ => {}
        }
    }

    fn on_identified(
        &mut self,
        io: &mut NodeIo,
        connections: &mut Connections,
        id: ConnectionId,
        info: &identify::Info,
    ) {
        let Some(connection) = connections.get_mut(id) else {
            return;
        };
        connection.identified.get_or_insert_with(Instant::now);
        let via = connection.via();
        let Some((peer, address)) = via.split_peer().filter(|_| !via.is_circuit()) else {
            return;
        };
        self.learn_other_side(peer, info);
        let by_relay = self.contains(&peer);
        self.observed.note(io, connection, info.observed_addr.bare(), by_relay);

        // The address that we dialled has been shown to work, so it is preferred among its kind.
        let offered = [address.clone()].into_iter().chain(info.listen_addrs.iter().cloned());
        let mut by_ip = address::one_of_each_kind(offered.filter(|a| a.is_dialable(self.reach)));
        by_ip.retain(|address| address.ip().is_some());
        if let Some(relay) = self.all.get_mut(&peer) {
            relay.is_meeting_point = info.protocols.contains(&rendezvous::PROTOCOL_NAME);
            if address.is_dnsaddr() {
                let role = relay.role;
                self.add(peer, by_ip, role);
            }
        } else if self.reach == Reach::Internet
            && connection.endpoint.is_dialer()
            && info.protocols.contains(&relay::HOP_PROTOCOL_NAME)
            && by_ip.first().is_some_and(Address::is_public)
        {
            self.candidates.on_offer(peer, by_ip);
        }
    }
}

impl KnownRelay {
    /// A `/dnsaddr` name stands in only until the relay has told us its addresses.
    fn circuits(&self, id: PeerId) -> impl Iterator<Item = Multiaddr> {
        let is_resolved = !self.addresses.iter().all(Address::is_dnsaddr);
        let usable = self.full_addresses(id).filter(move |a| !(is_resolved && a.is_dnsaddr()));
        // Two IP families by two transports, and perhaps a WebSocket.
        usable
            .take(4 + usize::from(self.addresses.iter().any(Address::is_websocket)))
            .map(|address| address.with(Protocol::P2pCircuit))
    }

    fn full_addresses(&self, id: PeerId) -> impl Iterator<Item = Multiaddr> {
        self.addresses.iter().map(move |address| address.clone().with(Protocol::P2p(id)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_full_relay_is_asked_soon_at_first_and_then_rarely() {
        let next = |at: &Duration| Some(*at + time_between_reservations(*at));
        let asked = std::iter::successors(Some(Duration::ZERO), next).map(|at| at.as_secs());
        let in_ten_minutes: Vec<_> = asked.take_while(|at| *at < 600).collect();
        assert_eq!(in_ten_minutes, [0, 2, 4, 8, 16, 32, 64, 128, 248, 368, 488]);
    }
}
