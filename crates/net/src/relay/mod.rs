//! A relay and meeting point: circuit relay v2 and rendezvous, and nothing of the game.
//!
//! Circuits are encrypted from player to player, and the relay holds no invite, so it can read
//! nothing and decide nothing. The one exception is a table that asks it for a witness.

mod bandwidth;
mod capped;
mod witness;

use std::{
    collections::HashMap,
    net::{IpAddr, SocketAddr},
    num::NonZeroU32,
    sync::Arc,
    time::Duration,
};

use ed25519_dalek::SigningKey;
use futures::StreamExt;
use libp2p::{
    Multiaddr, PeerId, Swarm, identify,
    multiaddr::Protocol,
    ping, relay, rendezvous,
    request_response::ProtocolSupport,
    swarm::{ConnectionId, NetworkBehaviour, SwarmEvent, behaviour::toggle::Toggle},
};

use crate::{
    Entrance, NetError, Reach, WebAddress,
    address::{self, Address},
    identity,
    listen::{self, Ports},
    platform::TabSockets,
    wire::{
        self,
        transport::{self, Kind},
        witness::WitnessProtocol,
    },
};
use bandwidth::Bandwidth;
pub use bandwidth::{RelayGauge, RelayLoad};

/// Taken if it is free, so that a relay's address outlasts a restart.
const USUAL_PORT: u16 = 4747;

const HOUR: Duration = Duration::from_secs(60 * 60);

/// What a relay gives away. The defaults have room for 500 tables.
#[derive(Clone, Copy, Debug)]
pub struct RelayLimits {
    /// Players with a reservation. Each may have two connections, and eight circuits on average.
    pub players: usize,
    /// Connections from one IPv4 address, or one IPv6 /64.
    pub connections_per_source: usize,
    /// What one circuit carries before it is cut. Players then open another.
    pub circuit_bytes: u64,
    /// How long one circuit lasts.
    pub circuit_time: Duration,
    /// What the relay sends in all. Tables that want more than there is get equal shares.
    pub bytes_per_second: u64,
}

impl Default for RelayLimits {
    fn default() -> Self {
        Self {
            players: 4000,
            connections_per_source: 512,
            circuit_bytes: 4 * 1024 * 1024,
            circuit_time: 2 * HOUR,
            bytes_per_second: 50_000_000 / 8,
        }
    }
}

/// What [`Relay::start`] needs.
#[derive(Clone)]
pub struct RelayConfig {
    /// The relay's identity, which is part of its address.
    pub key: SigningKey,
    /// Loopback, or every interface. A relay dials nobody.
    pub reach: Reach,
    /// Where to listen. Default: TCP and QUIC on port 4747, or on any port if that is taken.
    pub listen: Vec<Multiaddr>,
    /// Its public addresses, where they differ from those that it listens on.
    pub external: Vec<Multiaddr>,
    /// What it gives away.
    pub limits: RelayLimits,
    /// Whether organisers may ask it for a witness: see [`Relay::run_witnessing`]. Default: no.
    pub witnesses: bool,
}

impl RelayConfig {
    /// A configuration with every default.
    pub fn new(key: SigningKey, reach: Reach) -> Self {
        Self {
            key,
            reach,
            listen: Vec::new(),
            external: Vec::new(),
            limits: RelayLimits::default(),
            witnesses: false,
        }
    }
}

#[derive(NetworkBehaviour)]
struct RelayProtocols {
    circuits: relay::Behaviour,
    rendezvous: rendezvous::server::Behaviour,
    identify: identify::Behaviour,
    ping: ping::Behaviour,
    witness: Toggle<WitnessProtocol>,
}

impl RelayProtocols {
    fn new(key: &libp2p::identity::Keypair, limits: RelayLimits, witnesses: bool) -> Self {
        let burst = |count| NonZeroU32::new(count).unwrap_or(NonZeroU32::MIN);
        let one_per = Duration::from_millis;
        let circuits = relay::Config {
            max_reservations: limits.players,
            max_reservations_per_peer: 2,
            reservation_duration: HOUR,
            reservation_rate_limiters: Vec::new(),
            max_circuits: 4 * limits.players,
            max_circuits_per_peer: 64,
            max_circuit_duration: limits.circuit_time,
            max_circuit_bytes: limits.circuit_bytes,
            circuit_src_rate_limiters: Vec::new(),
        }
        .reservation_rate_per_peer(burst(32), one_per(2000))
        .reservation_rate_per_ip(burst(512), one_per(500))
        .circuit_src_per_peer(burst(256), one_per(100))
        .circuit_src_per_ip(burst(2048), one_per(20));
        let rendezvous = rendezvous::server::Config::default()
            .with_min_ttl(60)
            .with_max_ttl(HOUR.as_secs())
            .with_max_registration_per_peer(16)
            .with_max_registration_total(4 * limits.players)
            .with_max_stored_cookies(1024);
        Self {
            circuits: relay::Behaviour::new(key.public().to_peer_id(), circuits),
            rendezvous: rendezvous::server::Behaviour::new(rendezvous),
            identify: transport::identify(key),
            ping: ping::Behaviour::default(),
            witness: witnesses.then(|| wire::witness::protocol(ProtocolSupport::Inbound)).into(),
        }
    }
}

#[derive(Clone, Copy)]
struct Client {
    peer: PeerId,
    source: Option<IpAddr>,
    is_quic: bool,
}

/// A running relay.
pub struct Relay {
    swarm: Swarm<RelayProtocols>,
    limits: RelayLimits,
    addresses: Vec<Multiaddr>,
    tabs: TabSockets,
    clients: HashMap<ConnectionId, Client>,
    bandwidth: Arc<Bandwidth>,
}

impl Relay {
    /// Returns as soon as it listens. Nothing is served until [`run`](Self::run).
    pub async fn start(config: RelayConfig) -> Result<Self, NetError> {
        let key = identity::keypair(&config.key);
        let behaviour = RelayProtocols::new(&key, config.limits, config.witnesses);
        let bandwidth = Bandwidth::new(config.limits.bytes_per_second);
        let kind = Kind::Relay(capped::by(bandwidth.clone()));
        let tabs = TabSockets::default();
        let mut swarm =
            transport::swarm_with_tabs(&key, config.reach, kind, tabs.clone(), behaviour)?;
        let mut usual = listen::defaults(config.reach, USUAL_PORT);
        usual.retain(|_| config.listen.is_empty());
        let ports = Ports { reach: config.reach, asked: &config.listen, earlier: &usual };
        let (_, early_events) = ports.listen(&mut swarm).await?;

        let mut public: Vec<_> = config.external.iter().map(Address::bare).collect();
        if let Some(bad) = public.iter().find(|address| !address.is_dialable(Reach::Internet)) {
            return Err(NetError::NotDialable(bad.clone()));
        }
        if public.is_empty() {
            let own = swarm.listeners().filter(|address| address.is_dialable(config.reach));
            public = address::best(own.cloned().collect(), 8);
        }
        // With no external address, libp2p refuses every reservation.
        for address in &public {
            swarm.add_external_address(address.clone());
        }
        let id = Protocol::P2p(*swarm.local_peer_id());
        let addresses = public.into_iter().map(|address| address.with(id.clone())).collect();
        let mut relay = Self {
            swarm,
            limits: config.limits,
            addresses,
            tabs,
            clients: HashMap::new(),
            bandwidth,
        };
        for event in early_events {
            relay.on_event(event);
        }
        Ok(relay)
    }

    /// What players pass to `--relay`.
    pub fn addresses(&self) -> &[Multiaddr] {
        &self.addresses
    }

    /// Shows the load while the relay runs.
    pub fn gauge(&self) -> RelayGauge {
        RelayGauge(self.bandwidth.clone())
    }

    /// Where the page's server hands over its WebSockets.
    pub fn entrance(&self) -> Entrance {
        Entrance::new(self.tabs.clone(), "relay", *self.swarm.local_peer_id())
    }

    /// The plain HTTP address of a page's server that is bound to `socket` on this machine.
    pub fn page_on(&self, socket: SocketAddr) -> WebAddress {
        let own = self.addresses.iter().filter(|address| !address.is_dnsaddr());
        let own = own.min_by_key(|address| address.ip().is_some_and(|ip| ip.is_ipv6()));
        let own =
            own.and_then(|address| address.iter().next()).filter(|_| socket.ip().is_unspecified());
        WebAddress::plain(own.map_or_else(|| socket.ip().into(), Protocol::acquire), socket.port())
    }

    /// Tells players where browsers find the page, so that their invites and URLs lead there.
    pub fn announce_page(&mut self, page: &WebAddress) {
        self.swarm.add_external_address(page.multiaddr());
    }

    /// Serves until dropped.
    pub async fn run(mut self) {
        while let Some(event) = self.swarm.next().await {
            self.on_event(event);
        }
    }

    fn on_event(&mut self, event: SwarmEvent<RelayProtocolsEvent>) {
        match event {
            SwarmEvent::ConnectionEstablished { peer_id, connection_id, endpoint, .. } => {
                let from = endpoint.get_remote_address();
                let client =
                    Client { peer: peer_id, source: from.source(), is_quic: from.is_quic() };
                self.bandwidth.on_arrival(peer_id);
                self.on_client(connection_id, client);
            }
            SwarmEvent::ConnectionClosed { peer_id, connection_id, num_established, .. } => {
                self.clients.remove(&connection_id);
                if num_established == 0 {
                    self.bandwidth.on_departure(&peer_id);
                }
            }
            SwarmEvent::Behaviour(RelayProtocolsEvent::Ping(ping::Event {
                connection,
                result: Err(ping::Failure::Timeout),
                ..
            })) => {
                self.swarm.close_connection(connection);
            }
            SwarmEvent::Behaviour(RelayProtocolsEvent::Circuits(event)) => self.on_circuit(&event),
            _ => {}
        }
    }

    fn on_circuit(&self, event: &relay::Event) {
        tracing::debug!(?event);
        match *event {
            relay::Event::CircuitReqAccepted { src_peer_id, dst_peer_id } => {
                self.bandwidth.on_circuit_opened(src_peer_id, dst_peer_id);
            }
            relay::Event::CircuitClosed { src_peer_id, dst_peer_id, .. } => {
                self.bandwidth.on_circuit_closed(src_peer_id, dst_peer_id);
            }
            _ => {}
        }
    }

    fn on_client(&mut self, id: ConnectionId, new: Client) {
        // A player has one connection for each transport. An older one is left over from a crash
        // or another address, and its reservation would swallow the player's circuits.
        let family = |client: &Client| client.source.map(|ip| ip.is_ipv4());
        self.clients.retain(|old_id, old| {
            let has_moved = family(old) == family(&new) && old.source != new.source;
            let is_stale = old.peer == new.peer && (old.is_quic == new.is_quic || has_moved);
            if is_stale {
                self.swarm.close_connection(*old_id);
            }
            !is_stale
        });
        let neighbours = self.clients.values().filter(|old| old.source == new.source).count();
        if neighbours >= self.limits.connections_per_source
            || self.clients.len() >= 2 * self.limits.players
        {
            self.swarm.close_connection(id);
        } else {
            self.clients.insert(id, new);
        }
    }
}
