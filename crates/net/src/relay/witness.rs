//! Hearing organisers who ask for a witness. The relay's owner decides, and supplies it.

use std::net::IpAddr;

use futures::StreamExt;
use libp2p::{Multiaddr, multiaddr::Protocol, request_response::Message, swarm::SwarmEvent};

use super::{Relay, RelayProtocolsEvent};
use crate::{
    Invite, Reach,
    address::Address,
    wire::witness::{ACCEPTED, WitnessEvent},
};

impl Relay {
    /// Like [`run`](Self::run), for a relay that has [`witnesses`](super::RelayConfig::witnesses).
    /// `accept` is given each table that wants a witness, with the IPv4 address or IPv6 /64 that
    /// asks, and says whether one is on its way. The invite is a code, with no addresses.
    pub async fn run_witnessing(mut self, mut accept: impl FnMut(Invite, Option<IpAddr>) -> bool) {
        while let Some(event) = self.swarm.next().await {
            match event {
                SwarmEvent::Behaviour(RelayProtocolsEvent::Witness(WitnessEvent::Message {
                    connection_id,
                    message: Message::Request { request, channel, .. },
                    ..
                })) => {
                    let asking = code_in(&request).zip(self.clients.get(&connection_id));
                    let accepted = asking.is_some_and(|(code, client)| accept(code, client.source));
                    let answer = if accepted { ACCEPTED.to_vec() } else { Vec::new() };
                    if let Some(requests) = self.swarm.behaviour_mut().witness.as_mut() {
                        // An organiser who has gone needs no answer.
                        let _ = requests.send_response(channel, answer);
                    }
                }
                event => self.on_event(event),
            }
        }
    }

    /// The addresses by which a peer on the relay's own machine reaches it. Its public ones may not
    /// work from there.
    pub fn own_addresses(&self, reach: Reach) -> Vec<Multiaddr> {
        let bound = self.swarm.listeners().filter(|address| address.is_dialable(reach));
        bound
            .map(|address| address.clone().with(Protocol::P2p(*self.swarm.local_peer_id())))
            .collect()
    }
}

/// Drops any addresses, so that a request cannot name a machine for the relay to dial.
fn code_in(request: &[u8]) -> Option<Invite> {
    str::from_utf8(request).ok()?.parse::<Invite>().ok()?.code().parse().ok()
}
