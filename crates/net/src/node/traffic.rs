//! The owner's bytes, in and out: gossip, requests and answers.

use libp2p::{
    PeerId,
    gossipsub::{self, MessageAcceptance},
    request_response::{self, Message},
};

use super::{
    Traffic,
    behaviour::{MAX_ASKS, TableProtocols, TableProtocolsEvent, topic},
    io::NodeIo,
    members::Members,
    nostr_bridge::NostrBridge,
};
use crate::{
    Event, MAX_ANSWER, MAX_GOSSIP, MAX_REQUEST, PeerKey, Reply, Ticket, event::ReplyWay, identity,
    platform::Instant,
};

/// What a peer is charged for each request or subscription, in bytes of its budget.
const WORK_COST: usize = 2048;
/// How many players carry gossip between two peers who cannot connect. With two, neither can
/// withhold it alone.
const FORWARDERS: usize = 2;

fn protocols(io: &mut NodeIo) -> &mut TableProtocols {
    &mut io.swarm.behaviour_mut().table.inner
}

pub(super) fn send(
    io: &mut NodeIo,
    members: &mut Members,
    nostr: &mut NostrBridge,
    traffic: Traffic,
) {
    match traffic {
        Traffic::Publish(bytes) if bytes.len() <= MAX_GOSSIP => {
            nostr.publish(&bytes);
            publish(io, bytes);
        }
        Traffic::Answer(Reply(ReplyWay::Nostr(reply)), bytes) if bytes.len() <= MAX_ANSWER => {
            if let Some(post) = nostr.post() {
                post.answer(Instant::now(), reply, bytes);
            }
        }
        Traffic::Answer(Reply(ReplyWay::Swarm(peer, channel)), bytes)
            if bytes.len() <= MAX_ANSWER =>
        {
            let length = bytes.len();
            if protocols(io).requests.send_response(channel, bytes).is_ok()
                && let Some(member) = members.get_mut(&peer)
            {
                // A small request must not buy a large answer for nothing.
                member.budget.spend(length);
                member.answering += 1;
            }
        }
        Traffic::Publish(bytes) | Traffic::Answer(_, bytes) => {
            tracing::warn!(length = bytes.len(), "too long to send");
        }
        Traffic::PassOn(ticket) => pass_on(io, members, nostr, ticket),
        Traffic::Ask(key, bytes)
            if nostr.far().contains(&key)
                && let Some(post) = nostr.post() =>
        {
            post.ask(Instant::now(), key, bytes);
        }
        Traffic::Ask(key, bytes) => ask(io, members, key, bytes),
    }
}

fn publish(io: &mut NodeIo, bytes: Vec<u8>) {
    if let Err(error) = protocols(io).gossip.publish(topic(), bytes) {
        tracing::trace!(%error, "not published");
    }
}

fn ask(io: &mut NodeIo, members: &mut Members, key: PeerKey, bytes: Vec<u8>) {
    let requests = &mut protocols(io).requests;
    let peer = members.iter().find(|(_, member)| member.key == key).map(|(peer, _)| *peer);
    if let Some(peer) = peer.filter(|peer| requests.is_connected(peer))
        && let Some(member) = members.get_mut(&peer).filter(|member| member.asking < MAX_ASKS)
        && bytes.len() <= MAX_REQUEST
    {
        member.asking += 1;
        requests.send_request(&peer, bytes);
    } else {
        io.tell_owner(Event::Unanswered(key));
    }
}

/// Those whom the deliverer does not reach, unless enough players ahead of us in line do.
fn in_need(io: &NodeIo, members: &Members, from: &PeerId) -> Vec<PeerId> {
    let Some(deliverer) = members.get(from) else {
        return Vec::new();
    };
    let forwarders_to = |key| {
        let forwarders = members.iter().filter(|(peer, forwarder)| {
            members.seats().contains(peer)
                && (forwarder.key < members.me() || members.is_spectator(io.swarm.local_peer_id()))
                && deliverer.neighbours.contains(&forwarder.key)
                && members.neighbours().contains(&forwarder.key)
                && forwarder.neighbours.contains(key)
        });
        forwarders.count()
    };
    let unreached = members
        .iter()
        .filter(|(peer, member)| *peer != from && !deliverer.neighbours.contains(&member.key));
    let needy = unreached.filter(|(_, member)| forwarders_to(&member.key) < FORWARDERS);
    needy.map(|(peer, _)| *peer).collect()
}

/// Gossip crosses between the swarm and the Nostr relays for the sake of peers who use only one.
fn pass_on(io: &mut NodeIo, members: &Members, nostr: &mut NostrBridge, ticket: Ticket) {
    let Some((id, from)) = &ticket.in_swarm else {
        if members.neighbours().iter().any(|key| !members.on_nostr.contains(key)) {
            publish(io, ticket.bytes);
        }
        return;
    };
    if let Some(deliverer) = members.get(from).filter(|it| !members.on_nostr.contains(&it.key))
        && nostr.far().iter().any(|key| !deliverer.neighbours.contains(key))
    {
        nostr.forward(&ticket.bytes);
    }
    let mut needy = in_need(io, members, from);
    needy.retain(|peer| protocols(io).requests.is_connected(peer));
    if needy.is_empty() {
        return;
    }
    // With no mesh, gossipsub forwards to its explicit peers and nobody else.
    let gossip = &mut protocols(io).gossip;
    for peer in &needy {
        gossip.add_explicit_peer(peer);
    }
    gossip.report_message_validation_result(id, from, MessageAcceptance::Accept);
    for peer in &needy {
        gossip.remove_explicit_peer(peer);
    }
}

/// Charges a member, and returns its key.
fn charge(members: &Members, peer: &PeerId, cost: usize) -> Option<PeerKey> {
    let member = members.get(peer)?;
    member.budget.spend(cost);
    Some(member.key)
}

pub(super) fn on_event(io: &mut NodeIo, members: &mut Members, event: TableProtocolsEvent) {
    match event {
        TableProtocolsEvent::Gossip(gossipsub::Event::Message {
            propagation_source,
            message_id,
            message,
        }) => {
            if let Some(from) = charge(members, &propagation_source, message.data.len())
                && message.data.len() <= MAX_GOSSIP
            {
                let in_swarm = Some((message_id, propagation_source));
                let ticket = Ticket { in_swarm, bytes: message.data.clone() };
                io.tell_owner(Event::Gossip { from, bytes: message.data, ticket });
            }
        }
        TableProtocolsEvent::Gossip(gossipsub::Event::Subscribed { peer_id, .. }) => {
            charge(members, &peer_id, WORK_COST);
            members.on_subscribed(io, &peer_id);
        }
        TableProtocolsEvent::Gossip(_) => {}
        TableProtocolsEvent::Requests(event) => on_request(io, members, event),
    }
}

fn on_request(
    io: &NodeIo,
    members: &mut Members,
    event: request_response::Event<Vec<u8>, Vec<u8>>,
) {
    use request_response::Event::{InboundFailure, Message as Got, OutboundFailure, ResponseSent};
    match event {
        Got { peer, message: Message::Request { request, channel, .. }, .. } => {
            if let Some(key) = charge(members, &peer, WORK_COST + request.len()) {
                let reply = Reply(ReplyWay::Swarm(peer, channel));
                io.tell_owner(Event::Asked { peer: key, bytes: request, reply });
            }
        }
        Got { peer, message: Message::Response { response, .. }, .. } => {
            end_ask(io, members, &peer, Some(response));
        }
        OutboundFailure { peer, .. } => end_ask(io, members, &peer, None),
        ResponseSent { peer, .. } | InboundFailure { peer, .. } => {
            if let Some(member) = members.get_mut(&peer) {
                member.answering = member.answering.saturating_sub(1);
            }
        }
    }
}

fn end_ask(io: &NodeIo, members: &mut Members, peer: &PeerId, answer: Option<Vec<u8>>) {
    let member = members.get_mut(peer).map(|member| {
        member.asking = member.asking.saturating_sub(1);
        member.key
    });
    if let Some(peer) = member.or_else(|| identity::peer_key(peer)) {
        io.tell_owner(
            answer.map_or(Event::Unanswered(peer), |bytes| Event::Answered { peer, bytes }),
        );
    }
}
