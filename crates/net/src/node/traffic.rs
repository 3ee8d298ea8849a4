//! The owner's bytes, in and out: gossip, requests and answers.

use libp2p::{
    PeerId,
    gossipsub::{self, MessageAcceptance},
    request_response::{self, Message},
};

use super::{
    Node, Traffic,
    behaviour::{MAX_ASKS, Table, TableEvent, topic},
};
use crate::{Event, MAX_ANSWER, MAX_GOSSIP, MAX_REQUEST, PeerKey, Reply, Ticket, identity};

/// What making the owner work costs a peer, in bytes of its budget.
const WORK_COST: usize = 2048;
/// How many players carry gossip between two peers who cannot connect. With two, neither can
/// withhold it alone.
const CARRIERS: usize = 2;

impl Node {
    fn protocols(&mut self) -> &mut Table {
        &mut self.swarm.behaviour_mut().table.inner
    }

    pub(super) fn on_traffic(&mut self, traffic: Traffic) {
        match traffic {
            Traffic::Publish(bytes) if bytes.len() <= MAX_GOSSIP => {
                if let Err(error) = self.protocols().gossip.publish(topic(), bytes) {
                    tracing::trace!(%error, "not published");
                }
            }
            Traffic::Answer(Reply { peer, channel }, bytes) if bytes.len() <= MAX_ANSWER => {
                let length = bytes.len();
                if self.protocols().requests.send_response(channel, bytes).is_ok()
                    && let Some(member) = self.members.get_mut(&peer)
                {
                    // A small request must not buy a large answer for nothing.
                    member.budget.spend(length);
                    member.answering += 1;
                }
            }
            Traffic::Publish(bytes) | Traffic::Answer(_, bytes) => {
                tracing::warn!(length = bytes.len(), "too long to send");
            }
            Traffic::PassOn(ticket) => self.pass_on(&ticket),
            Traffic::Ask(key, bytes) => self.ask(key, bytes),
        }
    }

    fn ask(&mut self, key: PeerKey, bytes: Vec<u8>) {
        let requests = &mut self.swarm.behaviour_mut().table.inner.requests;
        match self.members.iter_mut().find(|(_, member)| member.key == key) {
            Some((peer, member))
                if requests.is_connected(peer)
                    && member.asking < MAX_ASKS
                    && bytes.len() <= MAX_REQUEST =>
            {
                member.asking += 1;
                requests.send_request(peer, bytes);
            }
            _ => self.tell(Event::Unanswered(key)),
        }
    }

    /// Those whom the deliverer does not reach, unless enough players ahead of us in line do.
    fn in_need(&self, from: &PeerId) -> Vec<PeerId> {
        let Some(deliverer) = self.members.get(from) else {
            return Vec::new();
        };
        let carriers_to = |key| {
            let carriers = self.members.iter().filter(|(peer, carrier)| {
                self.seats.contains(peer)
                    && (carrier.key < self.me || self.is_spectator(self.swarm.local_peer_id()))
                    && deliverer.neighbours.contains(&carrier.key)
                    && self.neighbours.contains(&carrier.key)
                    && carrier.neighbours.contains(key)
            });
            carriers.count()
        };
        let unreached = self
            .members
            .iter()
            .filter(|(peer, member)| *peer != from && !deliverer.neighbours.contains(&member.key));
        let needy = unreached.filter(|(_, member)| carriers_to(&member.key) < CARRIERS);
        needy.map(|(peer, _)| *peer).collect()
    }

    fn pass_on(&mut self, Ticket { id, from }: &Ticket) {
        let mut needy = self.in_need(from);
        needy.retain(|peer| self.protocols().requests.is_connected(peer));
        if needy.is_empty() {
            return;
        }
        // With no mesh, gossipsub forwards to its explicit peers and nobody else.
        let gossip = &mut self.protocols().gossip;
        for peer in &needy {
            gossip.add_explicit_peer(peer);
        }
        gossip.report_message_validation_result(id, from, MessageAcceptance::Accept);
        for peer in &needy {
            gossip.remove_explicit_peer(peer);
        }
    }

    /// Charges a member, and returns its key.
    fn charge(&self, peer: &PeerId, cost: usize) -> Option<PeerKey> {
        let member = self.members.get(peer)?;
        member.budget.spend(cost);
        Some(member.key)
    }

    pub(super) fn on_table(&mut self, event: TableEvent) {
        match event {
            TableEvent::Gossip(gossipsub::Event::Message {
                propagation_source,
                message_id,
                message,
            }) => {
                if let Some(from) = self.charge(&propagation_source, message.data.len())
                    && message.data.len() <= MAX_GOSSIP
                {
                    let ticket = Ticket { id: message_id, from: propagation_source };
                    self.tell(Event::Gossip { from, bytes: message.data, ticket });
                }
            }
            TableEvent::Gossip(gossipsub::Event::Subscribed { peer_id, .. }) => {
                self.charge(&peer_id, WORK_COST);
                self.on_subscribed(&peer_id);
            }
            TableEvent::Gossip(_) => {}
            TableEvent::Requests(event) => self.on_request(event),
        }
    }

    fn on_request(&mut self, event: request_response::Event<Vec<u8>, Vec<u8>>) {
        use request_response::Event::{
            InboundFailure, Message as Got, OutboundFailure, ResponseSent,
        };
        match event {
            Got { peer, message: Message::Request { request, channel, .. }, .. } => {
                if let Some(key) = self.charge(&peer, WORK_COST + request.len()) {
                    let reply = Reply { peer, channel };
                    self.tell(Event::Asked { peer: key, bytes: request, reply });
                }
            }
            Got { peer, message: Message::Response { response, .. }, .. } => {
                self.end_ask(&peer, Some(response));
            }
            OutboundFailure { peer, .. } => self.end_ask(&peer, None),
            ResponseSent { peer, .. } | InboundFailure { peer, .. } => {
                if let Some(member) = self.members.get_mut(&peer) {
                    member.answering = member.answering.saturating_sub(1);
                }
                self.stirred |= self.closing.is_some();
            }
        }
    }

    fn end_ask(&mut self, peer: &PeerId, answer: Option<Vec<u8>>) {
        let member = self.members.get_mut(peer).map(|member| {
            member.asking = member.asking.saturating_sub(1);
            member.key
        });
        if let Some(peer) = member.or_else(|| identity::peer_key(peer)) {
            self.tell(
                answer.map_or(Event::Unanswered(peer), |bytes| Event::Answered { peer, bytes }),
            );
        }
    }
}
