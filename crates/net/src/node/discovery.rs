//! Finding the table from its code alone: mDNS, a relay's rendezvous point, and the public DHT.

use std::{net::IpAddr, time::Duration};

use libp2p::{Multiaddr, PeerId, rendezvous};

use super::{
    address_book::{AddressBook, Source},
    connections::{Connection, ConnectionStage, Connections},
    io::NodeIo,
    members::Members,
    relays::Relays,
    search::{Search, SearchProgress},
    secrets::TableSecrets,
};
use crate::{
    Config, Listing, NetError,
    address::Address,
    platform::{DhtStatus, DhtWishes, Finding, Instant, LanAndDht, LanAndDhtEvent},
    wire::codec,
};

/// How often a newcomer looks for the table.
const EAGER: Duration = Duration::from_secs(1);
/// How often a lobby looks for more, or a game for a missing player.
const CALM: Duration = Duration::from_secs(30);
const ANNOUNCE: Duration = Duration::from_secs(5 * 60);
const RETRY: Duration = Duration::from_secs(10);
pub(crate) const REGISTRATION: Duration = Duration::from_secs(15 * 60);
/// Connections to nodes of the DHT. An announcement needs the nearest twenty at once.
const MAX_DHT_CONNECTIONS: usize = 64;

/// Whom we have yet to find, which sets how often we look.
#[derive(Clone, Copy)]
pub(super) enum Need {
    /// We are a newcomer, and have met nobody.
    TheTable,
    /// We are in a game, and have lost everyone.
    AnyPlayer,
    /// We are in a lobby, or a player is missing.
    MorePlayers,
    /// Newcomers find us, so a full table need not look.
    Nobody,
}

impl Need {
    pub(super) fn of(
        io: &NodeIo,
        connections: &Connections,
        members: &Members,
        book: &AddressBook,
        search: &Search,
    ) -> Self {
        let (me, seats) = (io.swarm.local_peer_id(), members.seats());
        // Another player's bot has a seat but never an address, and is not to be looked for.
        let has_address = |seat| book.contacts.get(seat).is_some_and(|c| !c.addresses().is_empty());
        let is_missing =
            |seat| seat != me && connections.best_to(seat).is_none() && has_address(seat);
        if search.is_on() {
            Self::TheTable
        } else if members.is_empty() && !seats.is_empty() {
            Self::AnyPlayer
        } else if seats.is_empty() || seats.iter().any(is_missing) {
            Self::MorePlayers
        } else {
            Self::Nobody
        }
    }
}

pub(super) struct Discovery {
    code: String,
    listing: Option<Listing>,
    lan_and_dht: LanAndDht,
    looked: Option<Instant>,
    next_announcement: Instant,
    /// Whether a relay or the DHT has named anyone else at this table.
    has_found: bool,
}

impl Discovery {
    pub(super) fn new(config: &Config) -> Result<Self, NetError> {
        Ok(Self {
            code: config.invite.code(),
            listing: None,
            lan_and_dht: LanAndDht::new(config)?,
            looked: None,
            next_announcement: Instant::now(),
            has_found: false,
        })
    }

    pub(super) fn progress(&self, relays: &Relays) -> SearchProgress {
        SearchProgress {
            relay_answers: relays.any_named_answers(),
            dht_answers: self.dht_status().answers,
            has_found: self.has_found,
        }
    }

    pub(super) fn dht_status(&self) -> DhtStatus {
        self.lan_and_dht.dht_status().unwrap_or_default()
    }

    pub(super) fn advertise(&mut self, listing: Option<Listing>) {
        self.listing = listing;
    }

    pub(super) fn announce_again(&mut self) {
        self.next_announcement = Instant::now();
    }

    pub(super) fn look_again(&mut self) {
        self.looked = None;
    }

    pub(super) fn on_lan_or_dht(
        &mut self,
        io: &mut NodeIo,
        connections: &Connections,
        book: &mut AddressBook,
        search: &Search,
        event: LanAndDhtEvent,
    ) {
        for finding in self.lan_and_dht.on_event(&mut io.swarm.behaviour_mut().lan_and_dht, event) {
            match finding {
                Finding::Nearby(peer, addresses) => on_found(book, search, peer, addresses),
                Finding::AtMeetingPlace(peer, addresses) => {
                    self.has_found = true;
                    on_found(book, search, peer, addresses);
                }
                Finding::DhtProgress => {}
                Finding::ListingWanted(id, channel) => {
                    if let Some(listing) = &self.listing
                        && connections.get(id).is_some_and(|connection| is_near(io, connection))
                    {
                        let answer = codec::encode(&(listing, &self.code));
                        io.swarm.behaviour_mut().lan_and_dht.send_listing(channel, answer);
                    }
                    // A stranger's question is no reason to tend anything.
                    continue;
                }
            }
            io.alarm.ring();
        }
    }

    pub(super) fn on_rendezvous(
        &mut self,
        me: PeerId,
        book: &mut AddressBook,
        search: &Search,
        event: rendezvous::client::Event,
    ) {
        use rendezvous::client::Event::{Discovered, RegisterFailed, Registered};
        match event {
            Discovered { registrations, .. } => {
                for record in registrations.into_iter().map(|registration| registration.record) {
                    self.has_found |= record.peer_id() != me;
                    on_found(book, search, record.peer_id(), record.addresses().to_vec());
                }
            }
            // By looking again, the later of any two peers to register finds the earlier one.
            Registered { .. } => self.look_again(),
            RegisterFailed { error, .. } => {
                tracing::debug!(?error, "not registered");
                self.next_announcement = Instant::now() + RETRY;
            }
            _ => {}
        }
    }

    pub(super) fn tend(
        &mut self,
        io: &mut NodeIo,
        secrets: &mut TableSecrets,
        relays: &Relays,
        need: Need,
    ) {
        let points = relays.meeting_points();
        if points.is_empty() && self.lan_and_dht.dht_status().is_none() {
            return;
        }
        let Some(place) = secrets.stretched().map(|secret| secret.meeting_place()) else {
            return;
        };
        let pace = match need {
            Need::TheTable => Some(EAGER),
            Need::AnyPlayer => Some(RETRY),
            Need::MorePlayers => Some(CALM),
            Need::Nobody => None,
        };
        let looks =
            pace.is_some_and(|pace| self.looked.is_none_or(|at| io.alarm.is_due(at + pace)));
        let has_addresses = io.swarm.external_addresses().next().is_some();
        let announces = has_addresses && io.alarm.every(&mut self.next_announcement, ANNOUNCE);
        if let Some(pace) = pace.filter(|_| looks) {
            self.looked = Some(io.alarm.now);
            io.alarm.is_due(io.alarm.now + pace);
        }

        let behaviour = io.swarm.behaviour_mut();
        let name = rendezvous::Namespace::new(data_encoding::HEXLOWER.encode(&place));
        if let (Some(relaying), Ok(name)) = (behaviour.relaying.as_mut(), name) {
            for point in points {
                if announces {
                    let lifetime = Some(REGISTRATION.as_secs());
                    let _ = relaying.rendezvous.register(name.clone(), point, lifetime);
                }
                if looks {
                    relaying.rendezvous.discover(Some(name.clone()), None, Some(32), point);
                }
            }
        }
        let needs_relays = relays.are_too_few();
        let wishes = DhtWishes { place, looks, announces, has_addresses, needs_relays };
        if let Some(at) =
            self.lan_and_dht.tend_dht(&mut behaviour.lan_and_dht, &wishes, io.alarm.now)
        {
            io.alarm.is_due(at);
        }
    }
}

/// A walk leaves a connection to every node that it asked, and each may hold a socket.
pub(super) fn close_spare_dht_connections(
    io: &mut NodeIo,
    connections: &mut Connections,
    relays: &Relays,
) {
    let oldest_first = connections.ids(|c| {
        c.stage == ConnectionStage::Foreign && c.endpoint.is_dialer() && !relays.contains(&c.peer)
    });
    for id in oldest_first.into_iter().rev().skip(MAX_DHT_CONNECTIONS) {
        connections.hang_up(io, id);
    }
}

fn on_found(book: &mut AddressBook, search: &Search, peer: PeerId, addresses: Vec<Multiaddr>) {
    // A newcomer cannot count on having been heard, so it gives nobody a head start.
    if book.learn(peer, addresses, Source::Discovery)
        && search.is_on()
        && let Some(contact) = book.contacts.get_mut(&peer)
    {
        contact.next_dial = Instant::now();
        contact.circuits_after = Instant::now();
    }
}

/// An open table's code is for the LAN, not for whoever finds our port from afar, nor for some
/// web page that a neighbour has open.
fn is_near(io: &NodeIo, connection: &Connection) -> bool {
    let from = connection.via();
    let mut own = io.swarm.listeners().filter(|a| !a.is_circuit()).filter_map(Address::ip);
    !from.is_circuit()
        && !connection.is_tab
        && (!from.is_public() || own.any(|ip| from.ip().is_some_and(|far| share_a_subnet(ip, far))))
}

/// Whether two addresses are likely on one subnet, where the subnet's addresses are public.
fn share_a_subnet(a: IpAddr, b: IpAddr) -> bool {
    match (a, b) {
        (IpAddr::V4(a), IpAddr::V4(b)) => a.octets()[..3] == b.octets()[..3],
        (IpAddr::V6(a), IpAddr::V6(b)) => a.segments()[..4] == b.segments()[..4],
        _ => false,
    }
}
