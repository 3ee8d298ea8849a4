//! Open tables on the LAN.

use std::{collections::HashMap, time::Duration};

use ed25519_dalek::SigningKey;
use futures::StreamExt;
use libp2p::{
    Multiaddr, PeerId, StreamProtocol, mdns,
    request_response::{self, Message, ProtocolSupport},
    swarm::{NetworkBehaviour, SwarmEvent, behaviour::toggle::Toggle},
};
use tokio::time::{Instant, timeout_at};

use crate::{
    Invite, Listing, NetError, Reach,
    address::Address,
    identity,
    wire::{
        codec::{self, Opaque},
        transport::{self, Kind},
    },
};

/// libp2p's own interval is five minutes, so one lost answer would hide a table for that long.
const QUERY_INTERVAL: Duration = Duration::from_secs(3);
/// The most peers that one search asks for their listing.
const MAX_ASKED: usize = 256;
/// How much longer a search waits for peers that it has found and asked.
const OVERTIME: Duration = Duration::from_secs(3);

/// An empty request, answered by a listing and the table's code.
pub(crate) fn listings(support: ProtocolSupport) -> request_response::Behaviour<Opaque> {
    request_response::Behaviour::with_codec(
        Opaque { max_request: 0, max_answer: 4096 },
        [(StreamProtocol::new("/liars-dice/listing/1"), support)],
        request_response::Config::default().with_max_concurrent_streams(2),
    )
}

/// mDNS needs one instance for IPv4 and another for IPv6.
#[derive(NetworkBehaviour)]
#[behaviour(to_swarm = "mdns::Event")]
pub(crate) struct Multicast {
    v4: Toggle<mdns::tokio::Behaviour>,
    v6: Toggle<mdns::tokio::Behaviour>,
}

impl Multicast {
    /// It is switched off on loopback, and where the system will not list its interfaces.
    pub(crate) fn new(reach: Reach, me: PeerId) -> Self {
        let instance = |enable_ipv6| {
            let ttl = QUERY_INTERVAL * 10;
            let config = mdns::Config { ttl, query_interval: QUERY_INTERVAL, enable_ipv6 };
            let start = || mdns::tokio::Behaviour::new(config, me).ok();
            Toggle::from((reach != Reach::Loopback).then(start).flatten())
        };
        Self { v4: instance(false), v6: instance(true) }
    }
}

#[derive(NetworkBehaviour)]
struct LanSearch {
    multicast: Multicast,
    listings: request_response::Behaviour<Opaque>,
}

/// Listens for `wait`, and returns the open tables that answered, sorted by organiser.
pub async fn nearby(reach: Reach, wait: Duration) -> Result<Vec<(Listing, Invite)>, NetError> {
    if reach == Reach::Loopback {
        return Ok(Vec::new());
    }

    let key = identity::keypair(&SigningKey::from_bytes(&rand::random()));
    let search = LanSearch {
        multicast: Multicast::new(reach, key.public().to_peer_id()),
        listings: listings(ProtocolSupport::Outbound),
    };
    let mut swarm = transport::swarm(&key, reach, Kind::visitor(None), search)?;

    let mut addresses: HashMap<PeerId, Vec<Multiaddr>> = HashMap::new();
    let mut answers: HashMap<PeerId, (Listing, String)> = HashMap::new();
    let mut awaited = 0_usize;
    let deadline = Instant::now() + wait;
    while let end = deadline + if awaited > 0 { OVERTIME } else { Duration::ZERO }
        && let Ok(event) = timeout_at(end, swarm.select_next_some()).await
    {
        match event {
            SwarmEvent::Behaviour(LanSearchEvent::Multicast(mdns::Event::Discovered(found))) => {
                for (peer, address) in found {
                    if addresses.len() < MAX_ASKED && !addresses.contains_key(&peer) {
                        swarm.behaviour_mut().listings.send_request(&peer, Vec::new());
                        awaited += 1;
                    }
                    addresses.entry(peer).or_default().push(address);
                }
            }
            // Each request ends in one such event: its answer, or its failure.
            SwarmEvent::Behaviour(LanSearchEvent::Listings(event)) => {
                awaited = awaited.saturating_sub(1);
                if let request_response::Event::Message {
                    peer,
                    message: Message::Response { response, .. },
                    ..
                } = event
                {
                    answers.extend(codec::decode(&response).map(|answer| (peer, answer)));
                }
            }
            _ => {}
        }
    }
    let table = |(peer, (listing, code)): (PeerId, (Listing, String))| {
        let invite = code.parse::<Invite>().ok()?.bare();
        let mut addresses = addresses.remove(&peer)?;
        addresses.retain(|address| address.is_dialable(reach));
        Some((listing, invite.with_addresses(addresses)))
    };
    let mut tables: Vec<_> = answers.into_iter().filter_map(table).collect();
    tables.sort_by_cached_key(|(listing, invite)| (listing.organiser.clone(), invite.code()));
    Ok(tables)
}
