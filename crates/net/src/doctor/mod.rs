//! Finding out what this network allows.

mod nostr;
mod stun;
mod trial;

use std::{collections::HashSet, net::IpAddr, time::Duration};

use ed25519_dalek::SigningKey;
use futures::StreamExt;
use libp2p::{
    Multiaddr, PeerId, Swarm, identify, mdns,
    multiaddr::Protocol,
    ping, relay,
    rendezvous::{self, Namespace},
    swarm::{
        ConnectionId, NetworkBehaviour, SwarmEvent,
        behaviour::toggle::Toggle,
        dial_opts::{DialOpts, PeerCondition},
    },
    upnp,
};
use tokio::time::{Instant, timeout_at};

pub use self::stun::try_stun;
use crate::{
    Config, Invite, NetError, NostrRelay, NostrState, Reach, Reachability,
    address::{self, Address},
    identity,
    listen::Ports,
    nearby::Multicast,
    node::REGISTRATION,
    wire::transport::{self, Kind},
};

/// mDNS asks at once, and again after one second.
const MULTICAST_WAIT: Duration = Duration::from_millis(1500);
const LONGEST_WAIT: Duration = Duration::from_secs(12);

/// What [`diagnose`] found.
#[derive(Clone, Debug, Default)]
pub struct Diagnosis {
    /// The addresses of this machine that a table would listen on.
    pub interfaces: Vec<IpAddr>,
    /// Whether our own mDNS query and its answer got through this machine's firewall.
    pub multicast_works: bool,
    /// Other libp2p programs that answered it, which shows that the LAN passes multicast.
    pub peers_nearby: usize,
    /// One for each relay address.
    pub relays: Vec<Probe>,
    /// One for each way into the DHT; empty short of [`Reach::Internet`].
    pub bootstrap: Vec<Probe>,
    /// How each Nostr relay treats an event of ours.
    pub nostr: Vec<(NostrRelay, NostrState)>,
    /// Whether the router opened a port by UPnP; tried only with [`Reach::Internet`].
    pub upnp_works: bool,
    /// What lies between here and those who answered.
    pub nat: Nat,
    /// How far a trial table got. One is opened only if a relay or the DHT has answered.
    pub trial: Option<Reachability>,
    /// Whether a connection to the trial table was made through a relay of the DHT's.
    pub public_relay_works: bool,
}

/// What one address answered.
#[derive(Clone, Debug)]
pub struct Probe {
    /// The address.
    pub address: Multiaddr,
    /// The round-trip time, if it answered.
    pub rtt: Option<Duration>,
    /// Whether it gave us a reservation.
    pub reserved: bool,
    /// Whether a connection to a trial table was made through it.
    pub carried: bool,
    /// Whether it took a registration as a rendezvous point, where a code alone finds a table.
    pub is_meeting_point: bool,
    /// The address that it saw us at.
    pub seen_as: Option<Multiaddr>,
    connection: ConnectionId,
    has_failed: bool,
}

/// A kind of address translation.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Nat {
    /// Nobody outside answered.
    #[default]
    Unknown,
    /// Others see this machine's own address.
    Absent,
    /// One public port serves every destination, so hole punching should work.
    Cone,
    /// Each destination gets another public port, so hole punching will fail.
    Symmetric,
    /// The port is changed, and one observer cannot tell whether that depends on the destination.
    ChangesPorts,
}

impl Nat {
    /// From the addresses that we listen on and those that others saw.
    fn judge(own: &[Multiaddr], seen: &[Multiaddr]) -> Self {
        let is_own = |seen: &&Multiaddr| own.iter().any(|own| own.ip() == seen.ip());
        let translated: Vec<_> = seen.iter().filter(|seen| !is_own(seen)).collect();
        let alike = |a: &Multiaddr, b: &Multiaddr| {
            a.is_quic() == b.is_quic()
                && a.ip().map(|ip| ip.is_ipv4()) == b.ip().map(|ip| ip.is_ipv4())
        };
        let pairs = translated
            .iter()
            .enumerate()
            .flat_map(|(i, a)| translated[..i].iter().map(move |b| (a, b)));
        let agreements: Vec<_> = pairs.filter(|(a, b)| alike(a, b)).map(|(a, b)| a == b).collect();
        let keeps_port =
            |seen: &&Multiaddr| own.iter().any(|own| alike(own, seen) && own.port() == seen.port());
        match () {
            () if seen.is_empty() => Self::Unknown,
            () if translated.is_empty() => Self::Absent,
            () if agreements.contains(&false) => Self::Symmetric,
            () if !agreements.is_empty() || translated.iter().any(keeps_port) => Self::Cone,
            () => Self::ChangesPorts,
        }
    }
}

#[derive(NetworkBehaviour)]
struct Doctor {
    circuits: relay::client::Behaviour,
    rendezvous: rendezvous::client::Behaviour,
    identify: identify::Behaviour,
    ping: ping::Behaviour,
    /// This one answers mDNS queries with our addresses.
    multicast: Multicast,
    /// This one has another peer id, since mDNS ignores answers from its own.
    listener: Multicast,
    upnp: Toggle<upnp::tokio::Behaviour>,
}

struct Checkup {
    swarm: Swarm<Doctor>,
    found: Diagnosis,
    nearby: HashSet<PeerId>,
    /// Relays that have been asked for a reservation.
    asked: HashSet<PeerId>,
    /// Relays that say that they are rendezvous points.
    meeting_points: HashSet<PeerId>,
    /// Reservations and registrations that have yet to be answered.
    awaited: usize,
    awaits_upnp: bool,
}

/// Tries the interfaces, multicast, each relay of either kind and, with [`Reach::Internet`], the
/// router and the DHT. Where those answer, it opens a trial table and connects to it. It contacts
/// nothing that a game with the same settings would not.
pub async fn diagnose(
    reach: Reach,
    listen: &[Multiaddr],
    relays: &[Multiaddr],
    bootstrap: &[Multiaddr],
    nostr: &[NostrRelay],
) -> Result<Diagnosis, NetError> {
    let mut trial =
        Config::new(SigningKey::from_bytes(&rand::random()), Invite::generate(), reach, 0);
    // Our own swarm holds the ports that were asked for.
    trial.listen = listen.iter().filter(|a| !a.is_circuit()).map(|a| a.with_port(0)).collect();
    trial.relays = relays.to_vec();
    trial.bootstrap = bootstrap.to_vec();
    let nostr = nostr::probe(Config { nostr: nostr.to_vec(), ..trial.clone() })?;
    // The trial is of the other ways in.
    trial.usual_nostr.clear();
    let relays = address::named_peers(relays, reach)?;
    let bootstrap = address::bootstrap(bootstrap, reach)?;
    let key = identity::keypair(&SigningKey::from_bytes(&rand::random()));
    let me = key.public().to_peer_id();
    let (circuit_transport, circuits) = relay::client::new(me);
    let awaits_upnp = reach == Reach::Internet;
    let doctor = Doctor {
        circuits,
        rendezvous: rendezvous::client::Behaviour::new(key.clone()),
        identify: transport::identify(&key),
        ping: ping::Behaviour::default(),
        multicast: Multicast::new(reach, me),
        listener: Multicast::new(reach, PeerId::random()),
        upnp: awaits_upnp.then(Default::default).into(),
    };
    let mut swarm = transport::swarm(&key, reach, Kind::visitor(Some(circuit_transport)), doctor)?;
    let (_, early_events) = Ports { reach, asked: listen, earlier: &[] }.listen(&mut swarm).await?;

    let mut probe = |(peer, address): (PeerId, Multiaddr)| {
        let options = DialOpts::peer_id(peer).addresses(vec![address.clone()]);
        let options = options.condition(PeerCondition::Always).build();
        Probe {
            address: address.with(Protocol::P2p(peer)),
            rtt: None,
            reserved: false,
            carried: false,
            is_meeting_point: false,
            seen_as: None,
            connection: options.connection_id(),
            has_failed: swarm.dial(options).is_err(),
        }
    };
    let found = Diagnosis {
        relays: relays.into_iter().map(&mut probe).collect(),
        bootstrap: bootstrap.into_iter().map(&mut probe).collect(),
        ..Diagnosis::default()
    };
    let mut checkup = Checkup {
        swarm,
        found,
        nearby: HashSet::new(),
        asked: HashSet::new(),
        meeting_points: HashSet::new(),
        awaited: 0,
        awaits_upnp,
    };
    for event in early_events {
        checkup.on_event(event);
    }
    let start = Instant::now();
    let shortest = if reach == Reach::Loopback { Duration::ZERO } else { MULTICAST_WAIT };
    while let deadline = start + if checkup.is_waiting() { LONGEST_WAIT } else { shortest }
        && let Ok(event) = timeout_at(deadline, checkup.swarm.select_next_some()).await
    {
        checkup.on_event(event);
    }
    checkup.try_a_table(trial).await?;
    checkup.found.nostr = nostr.await.map_err(|why| NetError::Setup(why.to_string()))?;
    Ok(checkup.conclude(reach))
}

impl Checkup {
    fn probes(&mut self) -> impl Iterator<Item = &mut Probe> {
        self.found.relays.iter_mut().chain(&mut self.found.bootstrap)
    }

    fn probe(&mut self, id: ConnectionId) -> Option<&mut Probe> {
        self.probes().find(|probe| probe.connection == id)
    }

    fn probes_of(&mut self, peer: PeerId) -> impl Iterator<Item = &mut Probe> {
        self.probes().filter(move |probe| probe.address.iter().last() == Some(Protocol::P2p(peer)))
    }

    fn is_waiting(&mut self) -> bool {
        let is_open = |p: &mut Probe| !p.has_failed && (p.rtt.is_none() || p.seen_as.is_none());
        self.awaits_upnp || self.awaited > 0 || self.probes().any(is_open)
    }

    fn on_event(&mut self, event: SwarmEvent<DoctorEvent>) -> Option<()> {
        match event {
            SwarmEvent::OutgoingConnectionError { connection_id, .. }
            | SwarmEvent::ConnectionClosed { connection_id, .. } => {
                self.probe(connection_id)?.has_failed = true
            }
            SwarmEvent::ListenerClosed { .. } => self.awaited = self.awaited.saturating_sub(1),
            SwarmEvent::Behaviour(DoctorEvent::Ping(ping::Event {
                connection, result, ..
            })) => {
                self.probe(connection)?.rtt = result.ok();
            }
            SwarmEvent::Behaviour(DoctorEvent::Identify(identify::Event::Received {
                connection_id,
                peer_id,
                info,
            })) => {
                let probe = self.probe(connection_id)?;
                probe.seen_as = Some(info.observed_addr.bare());
                if info.protocols.contains(&rendezvous::PROTOCOL_NAME) {
                    self.meeting_points.insert(peer_id);
                }
                let relay =
                    self.found.relays.iter().find(|relay| relay.connection == connection_id)?;
                let circuit = relay.address.clone().with(Protocol::P2pCircuit);
                if self.asked.insert(peer_id) && self.swarm.listen_on(circuit).is_ok() {
                    self.awaited += 1;
                }
            }
            SwarmEvent::Behaviour(DoctorEvent::Circuits(
                relay::client::Event::ReservationReqAccepted { relay_peer_id, .. },
            )) => {
                self.awaited = self.awaited.saturating_sub(1);
                self.probes_of(relay_peer_id).for_each(|probe| probe.reserved = true);
                self.meeting_points.get(&relay_peer_id)?;
                let (name, lifetime) = (Namespace::from_static("doctor"), REGISTRATION.as_secs());
                let rendezvous = &mut self.swarm.behaviour_mut().rendezvous;
                rendezvous.register(name, relay_peer_id, Some(lifetime)).ok()?;
                self.awaited += 1;
            }
            SwarmEvent::Behaviour(DoctorEvent::Rendezvous(event)) => {
                self.awaited = self.awaited.saturating_sub(1);
                if let rendezvous::client::Event::Registered { rendezvous_node, .. } = event {
                    self.probes_of(rendezvous_node).for_each(|probe| probe.is_meeting_point = true);
                }
            }
            SwarmEvent::Behaviour(DoctorEvent::Listener(mdns::Event::Discovered(peers))) => {
                let me = *self.swarm.local_peer_id();
                self.found.multicast_works |= !peers.is_empty();
                self.nearby
                    .extend(peers.into_iter().map(|(peer, _)| peer).filter(|peer| *peer != me));
            }
            SwarmEvent::Behaviour(DoctorEvent::Upnp(event)) => {
                self.awaits_upnp = false;
                self.found.upnp_works |= matches!(event, upnp::Event::NewExternalAddr { .. });
            }
            _ => {}
        }
        Some(())
    }

    fn conclude(mut self, reach: Reach) -> Diagnosis {
        let own = self.swarm.listeners().filter(|a| !a.is_circuit() && a.is_dialable(reach));
        let own: Vec<_> = own.cloned().collect();
        let seen: Vec<_> = self.probes().filter_map(|probe| probe.seen_as.clone()).collect();
        let mut interfaces: Vec<_> = own.iter().filter_map(Address::ip).collect();
        interfaces.sort_unstable();
        interfaces.dedup();
        Diagnosis {
            interfaces,
            peers_nearby: self.nearby.len(),
            nat: Nat::judge(&own, &seen),
            ..self.found
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_kind_of_nat_follows_from_what_observers_saw() {
        let own = ["/ip4/192.168.1.2/tcp/1000".parse().unwrap()];
        let cases: [(&[&str], Nat); 7] = [
            (&[], Nat::Unknown),
            (&["/ip4/192.168.1.2/tcp/1000"], Nat::Absent),
            (&["/ip4/192.0.2.1/tcp/1000"], Nat::Cone),
            (&["/ip4/192.0.2.1/tcp/7"], Nat::ChangesPorts),
            (&["/ip4/192.0.2.1/tcp/7", "/ip4/192.0.2.1/udp/8/quic-v1"], Nat::ChangesPorts),
            (&["/ip4/192.0.2.1/tcp/7", "/ip4/192.0.2.1/tcp/7"], Nat::Cone),
            (&["/ip4/192.0.2.1/tcp/1000", "/ip4/192.0.2.1/tcp/8"], Nat::Symmetric),
        ];
        for (seen, nat) in cases {
            let seen: Vec<_> = seen.iter().map(|text| text.parse().unwrap()).collect();
            assert_eq!(Nat::judge(&own, &seen), nat, "{seen:?}");
        }
    }
}
