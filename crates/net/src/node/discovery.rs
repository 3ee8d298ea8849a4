//! Finding the table from its code alone: mDNS, a relay's rendezvous point, and the public DHT.

use std::{net::IpAddr, time::Duration};

use libp2p::{
    Multiaddr, PeerId,
    core::Endpoint,
    kad::{self, GetProvidersOk, QueryId, QueryResult, RecordKey},
    mdns, rendezvous,
    request_response::{self, Message},
    swarm::{ConnectionId, NetworkBehaviour},
};
use tokio::time::Instant;

use super::{Node, behaviour::InternetEvent, book::Source};
use crate::{
    Config, Listing, NetError, Reach,
    address::{self, Address},
    wire::codec,
};

/// How often a newcomer looks for the table.
const EAGER: Duration = Duration::from_secs(1);
/// How often a lobby looks for more, or a game for a missing player.
const CALM: Duration = Duration::from_secs(30);
const ANNOUNCE: Duration = Duration::from_secs(5 * 60);
const RETRY: Duration = Duration::from_secs(10);
const REGISTRATION: Duration = Duration::from_secs(15 * 60);

pub(super) struct Discovery {
    pub listing: Option<Listing>,
    bootstrap: Vec<(PeerId, Multiaddr)>,
    looked: Option<Instant>,
    next_announcement: Instant,
    lookup: Option<QueryId>,
}

impl Discovery {
    pub(super) fn new(config: &Config) -> Result<Self, NetError> {
        Ok(Self {
            listing: None,
            bootstrap: address::bootstrap(&config.bootstrap, config.reach)?,
            looked: None,
            next_announcement: Instant::now(),
            lookup: None,
        })
    }

    pub(super) fn announce_again(&mut self) {
        self.next_announcement = Instant::now();
    }

    pub(super) fn look_again(&mut self) {
        self.looked = None;
    }
}

/// Whether two addresses are likely on one link, where the link's addresses are public.
fn share_a_link(a: IpAddr, b: IpAddr) -> bool {
    match (a, b) {
        (IpAddr::V4(a), IpAddr::V4(b)) => a.octets()[..3] == b.octets()[..3],
        (IpAddr::V6(a), IpAddr::V6(b)) => a.segments()[..4] == b.segments()[..4],
        _ => false,
    }
}

impl Node {
    fn on_found(&mut self, peer: PeerId, addresses: Vec<Multiaddr>) {
        // A newcomer cannot count on having been heard, so it gives nobody a head start.
        if self.book.learn(peer, addresses, Source::Discovery)
            && self.search.is_some()
            && let Some(contact) = self.book.contacts.get_mut(&peer)
        {
            (contact.next_dial, contact.circuits_after) = (Instant::now(), Instant::now());
        }
    }

    pub(super) fn on_multicast(&mut self, event: mdns::Event) {
        if let mdns::Event::Discovered(found) = event {
            for (peer, address) in found {
                self.on_found(peer, vec![address]);
            }
        }
    }

    /// An open table's code is for the LAN, not for whoever finds our port from afar.
    pub(super) fn on_listing(&mut self, event: request_response::Event<Vec<u8>, Vec<u8>>) {
        let request_response::Event::Message { connection_id, message, .. } = event else {
            return;
        };
        let is_near = self.connections.get(&connection_id).is_some_and(|connection| {
            let from = connection.via();
            let mut own =
                self.swarm.listeners().filter(|a| !a.is_circuit()).filter_map(Address::ip);
            !from.is_circuit()
                && (!from.is_public()
                    || own.any(|ip| from.ip().is_some_and(|far| share_a_link(ip, far))))
        });
        if let (Message::Request { channel, .. }, Some(listing), Some(listings), true) = (
            message,
            &self.discovery.listing,
            self.swarm.behaviour_mut().listings.as_mut(),
            is_near,
        ) {
            let _ = listings.send_response(channel, codec::encode(&(listing, self.table.code())));
        }
    }

    pub(super) fn on_rendezvous(&mut self, event: rendezvous::client::Event) {
        use rendezvous::client::Event::{Discovered, RegisterFailed, Registered};
        match event {
            Discovered { registrations, .. } => {
                for record in registrations.into_iter().map(|registration| registration.record) {
                    self.on_found(record.peer_id(), record.addresses().to_vec());
                }
            }
            // Of any two peers, the later to register then sees the other, so no islands form.
            Registered { .. } => self.discovery.look_again(),
            RegisterFailed { error, .. } => {
                tracing::debug!(?error, "not registered");
                self.discovery.next_announcement = Instant::now() + RETRY;
            }
            _ => {}
        }
    }

    pub(super) fn on_internet(&mut self, event: InternetEvent) {
        let InternetEvent::Dht(event) = event else {
            return tracing::debug!(?event, "reachability");
        };
        let kad::Event::OutboundQueryProgressed { id, result, step, stats } = event else {
            return;
        };
        if step.last && self.discovery.lookup == Some(id) {
            self.discovery.lookup = None;
        }
        match (result, self.swarm.behaviour_mut().internet.as_mut()) {
            (
                QueryResult::GetProviders(Ok(GetProvidersOk::FoundProviders { providers, .. })),
                Some(internet),
            ) => {
                // The event has no addresses; the running query gives them up for a dial.
                let locate = |peer| {
                    let unused = ConnectionId::new_unchecked(0);
                    let addresses = internet.dht.handle_pending_outbound_connection(
                        unused,
                        Some(peer),
                        &[],
                        Endpoint::Dialer,
                    );
                    (peer, addresses.unwrap_or_default())
                };
                for (peer, addresses) in providers.into_iter().map(locate).collect::<Vec<_>>() {
                    self.on_found(peer, addresses);
                }
            }
            (QueryResult::StartProviding(_), _) if stats.num_successes() == 0 => {
                self.discovery.next_announcement = Instant::now() + RETRY;
            }
            (QueryResult::StartProviding(_), _) => self.discovery.look_again(),
            _ => {}
        }
    }

    /// How often to look for others, if at all. Newcomers find us, so a full table need not.
    fn pace(&self) -> Option<Duration> {
        let me = self.swarm.local_peer_id();
        let is_missing = |seat: &PeerId| seat != me && self.best_link(seat).is_none();
        if self.search.is_some() {
            Some(EAGER)
        } else if self.members.is_empty() && !self.seats.is_empty() {
            Some(RETRY)
        } else if self.seats.is_empty() || self.seats.iter().any(is_missing) {
            Some(CALM)
        } else {
            (self.reach == Reach::Internet && self.relays.are_too_few()).then_some(CALM * 4)
        }
    }

    pub(super) fn tend_discovery(&mut self) {
        let points = self.relays.meeting_points();
        if points.is_empty() && self.reach != Reach::Internet {
            return;
        }
        let Some(place) = self.stretched().map(|secret| secret.meeting_place()) else {
            return;
        };
        let looked = self.discovery.looked;
        let looks =
            self.pace().is_some_and(|pace| looked.is_none_or(|at| self.alarm.is_due(at + pace)));
        let announces = self.swarm.external_addresses().next().is_some()
            && self.alarm.every(&mut self.discovery.next_announcement, ANNOUNCE);
        if looks {
            self.discovery.looked = Some(self.alarm.now);
        } else if !announces {
            return;
        }

        let behaviour = self.swarm.behaviour_mut();
        let name = rendezvous::Namespace::new(data_encoding::HEXLOWER.encode(&place));
        if let (Some(relaying), Ok(name)) = (behaviour.relaying.as_mut(), name) {
            for point in points {
                if announces {
                    let _ = relaying.rendezvous.register(
                        name.clone(),
                        point,
                        Some(REGISTRATION.as_secs()),
                    );
                }
                if looks {
                    relaying.rendezvous.discover(Some(name.clone()), None, Some(32), point);
                }
            }
        }
        if let Some(internet) = behaviour.internet.as_mut() {
            // The DHT forgets a node that it once failed to reach, as when we were offline.
            for (peer, address) in &self.discovery.bootstrap {
                internet.dht.add_address(peer, address.clone());
            }
            // Other implementations expect a multihash: SHA-256, 32 bytes.
            let key = RecordKey::new(&[&[0x12, 32], &place[..]].concat());
            if announces {
                let _ = internet.dht.start_providing(key.clone());
            }
            if looks && self.discovery.lookup.is_none() {
                self.discovery.lookup = Some(internet.dht.get_providers(key));
            }
        }
    }
}
