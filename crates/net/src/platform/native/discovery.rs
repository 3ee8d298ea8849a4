//! The ways to find a table that only a process has: mDNS, open listings, and the public DHT.

use libp2p::{
    Multiaddr, PeerId, autonat,
    core::Endpoint,
    kad::{self, GetProvidersOk, QueryId, QueryResult, RecordKey, store::MemoryStore},
    mdns,
    request_response::{self, Message, ProtocolSupport, ResponseChannel},
    swarm::{ConnectionId, NetworkBehaviour, behaviour::toggle::Toggle},
    upnp,
};

use crate::{
    Config, NetError, Reach, address,
    nearby::{self, Multicast},
    platform::Finding,
    wire::codec::Opaque,
};

/// Those that a reach has no use for are switched off.
#[derive(NetworkBehaviour)]
pub(crate) struct LanAndDhtProtocols {
    multicast: Multicast,
    listings: Toggle<request_response::Behaviour<Opaque>>,
    internet: Toggle<InternetProtocols>,
}

pub(crate) type LanAndDhtEvent = LanAndDhtProtocolsEvent;

#[derive(NetworkBehaviour)]
pub(crate) struct InternetProtocols {
    dht: kad::Behaviour<MemoryStore>,
    autonat: autonat::v2::client::Behaviour,
    upnp: upnp::tokio::Behaviour,
}

impl LanAndDhtProtocols {
    pub(crate) fn new(reach: Reach, me: PeerId) -> Self {
        let internet = (reach == Reach::Internet).then(|| {
            let mut dht = kad::Behaviour::new(me, MemoryStore::new(me));
            dht.set_mode(Some(kad::Mode::Client));
            InternetProtocols { dht, autonat: Default::default(), upnp: Default::default() }
        });
        let listings =
            (reach != Reach::Loopback).then(|| nearby::listings(ProtocolSupport::Inbound));
        Self {
            multicast: Multicast::new(reach, me),
            listings: listings.into(),
            internet: internet.into(),
        }
    }

    pub(crate) fn send_listing(&mut self, channel: ResponseChannel<Vec<u8>>, listing: Vec<u8>) {
        if let Some(listings) = self.listings.as_mut() {
            let _ = listings.send_response(channel, listing);
        }
    }
}

/// Drives the [`LanAndDhtProtocols`].
pub(crate) struct LanAndDht {
    bootstrap: Vec<(PeerId, Multiaddr)>,
    lookup: Option<QueryId>,
}

impl LanAndDht {
    pub(crate) fn new(config: &Config) -> Result<Self, NetError> {
        Ok(Self { bootstrap: address::bootstrap(&config.bootstrap, config.reach)?, lookup: None })
    }

    pub(crate) fn has_dht(&self) -> bool {
        !self.bootstrap.is_empty()
    }

    /// Tells the DHT that we are at the table's meeting place.
    pub(crate) fn announce(&mut self, protocols: &mut LanAndDhtProtocols, place: &[u8; 32]) {
        if let Some(dht) = self.dht(protocols) {
            let _ = dht.start_providing(record_key(place));
        }
    }

    /// Asks the DHT who else is there, unless it is still being asked.
    pub(crate) fn look(&mut self, protocols: &mut LanAndDhtProtocols, place: &[u8; 32]) {
        if let Some(dht) = self.dht(protocols)
            && self.lookup.is_none()
        {
            self.lookup = Some(dht.get_providers(record_key(place)));
        }
    }

    fn dht<'a>(
        &self,
        protocols: &'a mut LanAndDhtProtocols,
    ) -> Option<&'a mut kad::Behaviour<MemoryStore>> {
        let dht = &mut protocols.internet.as_mut()?.dht;
        // The DHT forgets a node that it once failed to reach, as when we were offline.
        for (peer, address) in &self.bootstrap {
            dht.add_address(peer, address.clone());
        }
        Some(dht)
    }

    pub(crate) fn on_event(
        &mut self,
        protocols: &mut LanAndDhtProtocols,
        event: LanAndDhtEvent,
    ) -> Vec<Finding> {
        match (event, protocols.internet.as_mut()) {
            (LanAndDhtEvent::Multicast(mdns::Event::Discovered(found)), _) => found
                .into_iter()
                .map(|(peer, address)| Finding::Peer(peer, vec![address]))
                .collect(),
            (
                LanAndDhtEvent::Listings(request_response::Event::Message {
                    connection_id,
                    message: Message::Request { channel, .. },
                    ..
                }),
                _,
            ) => vec![Finding::ListingWanted(connection_id, channel)],
            (LanAndDhtEvent::Internet(InternetProtocolsEvent::Dht(event)), Some(internet)) => {
                self.on_dht(&mut internet.dht, event)
            }
            (LanAndDhtEvent::Internet(event), _) => {
                tracing::debug!(?event, "reachability");
                Vec::new()
            }
            _ => Vec::new(),
        }
    }

    fn on_dht(&mut self, dht: &mut kad::Behaviour<MemoryStore>, event: kad::Event) -> Vec<Finding> {
        let kad::Event::OutboundQueryProgressed { id, result, step, stats } = event else {
            return Vec::new();
        };
        if step.last && self.lookup == Some(id) {
            self.lookup = None;
        }
        match result {
            QueryResult::GetProviders(Ok(GetProvidersOk::FoundProviders { providers, .. })) => {
                // The event has no addresses; the running query gives them up for a dial.
                let locate = |peer| {
                    let unused = ConnectionId::new_unchecked(0);
                    let addresses = dht.handle_pending_outbound_connection(
                        unused,
                        Some(peer),
                        &[],
                        Endpoint::Dialer,
                    );
                    Finding::Peer(peer, addresses.unwrap_or_default())
                };
                providers.into_iter().map(locate).collect()
            }
            QueryResult::StartProviding(_) if stats.num_successes() == 0 => {
                vec![Finding::AnnouncementFailed]
            }
            QueryResult::StartProviding(_) => vec![Finding::Announced],
            _ => Vec::new(),
        }
    }
}

/// Other implementations expect a multihash: SHA-256, 32 bytes.
fn record_key(place: &[u8; 32]) -> RecordKey {
    RecordKey::new(&[&[0x12, 32], &place[..]].concat())
}
