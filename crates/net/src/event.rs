//! What the network tells its owner.

use std::time::Duration;

use libp2p::{PeerId, gossipsub::MessageId, request_response::ResponseChannel};

use crate::{DirectPath, NostrRelay, NostrState, PeerKey, Reachability, Saved, Trouble, nostr};

/// Something that happened. Events about one peer come in order.
#[derive(Debug)]
pub enum Event<T = Ticket, R = Reply> {
    /// The peer holds the invite, and gossip reaches it. Repeated on every change of connection,
    /// since a change can lose messages.
    Connected(PeerKey),
    /// The peer is gone. A break that mends within moments is not reported.
    Disconnected(PeerKey),
    /// Something published.
    Gossip {
        /// The neighbour that delivered it, which need not be its author.
        from: PeerKey,
        /// What was published.
        bytes: Vec<u8>,
        /// For [`Net::pass_on`](crate::Net::pass_on).
        ticket: T,
    },
    /// A request.
    Asked {
        /// Who asks.
        peer: PeerKey,
        /// The request.
        bytes: Vec<u8>,
        /// For [`Net::answer`](crate::Net::answer).
        reply: R,
    },
    /// The answer to a [`Net::ask`](crate::Net::ask).
    Answered {
        /// Who answers.
        peer: PeerKey,
        /// The answer.
        bytes: Vec<u8>,
    },
    /// A [`Net::ask`](crate::Net::ask) failed or timed out.
    Unanswered(PeerKey),
    /// The way to a peer is new, or has become notably faster or slower.
    Link {
        /// The peer.
        peer: PeerKey,
        /// The way that traffic goes.
        route: Route,
        /// The round-trip time, once measured.
        rtt: Option<Duration>,
    },
    /// [`Net::invite`](crate::Net::invite) has other addresses now.
    InviteChanged,
    /// Who can reach this peer. It is sent at the start, and again whenever it changes.
    Reachability(Reachability),
    /// How each Nostr relay is doing, if there are any. It is sent whenever that changes.
    Nostr(Vec<(NostrRelay, NostrState)>),
    /// What a tab has learnt from its STUN servers. It asks again when its network may have changed.
    DirectPath(DirectPath),
    /// Store this, for [`Config::saved`](crate::Config::saved).
    Save(Saved),
    /// Something that the player should know.
    Trouble(Trouble),
}

/// The way that a connection takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Route {
    /// Straight to the peer.
    Direct,
    /// Through a relay of either kind, encrypted end to end.
    Relayed,
}

/// Lets one piece of gossip be forwarded. Dropping it means: do not forward.
#[derive(Debug)]
pub struct Ticket {
    /// Its id and its deliverer, unless it came through a Nostr relay.
    pub(crate) in_swarm: Option<(MessageId, PeerId)>,
    pub(crate) bytes: Vec<u8>,
}

/// Lets one request be answered. Dropping it leaves the request unanswered.
#[derive(Debug)]
pub struct Reply(pub(crate) ReplyWay);

#[derive(Debug)]
pub(crate) enum ReplyWay {
    Swarm(PeerId, ResponseChannel<Vec<u8>>),
    Nostr(nostr::Reply),
}
