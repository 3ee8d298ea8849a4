//! The ways to find a table that only a process has: mDNS, open listings, and the public DHT.

use libp2p::{
    PeerId, autonat, mdns,
    request_response::{self, Message, ProtocolSupport, ResponseChannel},
    swarm::{NetworkBehaviour, behaviour::toggle::Toggle},
    upnp,
};

use super::{
    Instant,
    dht::{BoundedKademlia, DhtWalks},
};
use crate::{
    Config, NetError, Reach, address, identity,
    nearby::{self, Multicast},
    platform::{DhtStatus, DhtWishes, Finding},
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
    dht: BoundedKademlia,
    autonat: autonat::v2::client::Behaviour,
    upnp: upnp::tokio::Behaviour,
}

impl LanAndDhtProtocols {
    pub(crate) fn new(reach: Reach, me: PeerId) -> Self {
        let internet = (reach == Reach::Internet).then(|| {
            let dht = BoundedKademlia::new(me);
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
    /// `None` short of the internet reach.
    walks: Option<DhtWalks>,
}

impl LanAndDht {
    pub(crate) fn new(config: &Config) -> Result<Self, NetError> {
        let bootstrap = address::bootstrap(&config.bootstrap, config.reach)?;
        let me = identity::keypair(&config.key).public().to_peer_id();
        Ok(Self { walks: (!bootstrap.is_empty()).then(|| DhtWalks::new(me, bootstrap)) })
    }

    /// `None` if there is no DHT.
    pub(crate) fn dht_status(&self) -> Option<DhtStatus> {
        Some(self.walks.as_ref()?.status)
    }

    /// Returns when it should next be called.
    pub(crate) fn tend_dht(
        &mut self,
        protocols: &mut LanAndDhtProtocols,
        wishes: &DhtWishes,
        now: Instant,
    ) -> Option<Instant> {
        self.walks.as_mut()?.tend(&mut protocols.internet.as_mut()?.dht, wishes, now)
    }

    pub(crate) fn on_event(
        &mut self,
        protocols: &mut LanAndDhtProtocols,
        event: LanAndDhtEvent,
    ) -> Vec<Finding> {
        match (event, protocols.internet.as_mut()) {
            (LanAndDhtEvent::Multicast(mdns::Event::Discovered(found)), _) => found
                .into_iter()
                .map(|(peer, address)| Finding::Nearby(peer, vec![address]))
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
                self.walks.as_mut().map_or(Vec::new(), |w| w.on_event(&mut internet.dht, event))
            }
            (LanAndDhtEvent::Internet(event), _) => {
                tracing::debug!(?event, "reachability");
                Vec::new()
            }
            _ => Vec::new(),
        }
    }
}
