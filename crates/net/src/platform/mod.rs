//! Everything that differs between a process and a browser tab: the clock, tasks, the transports,
//! and the ways of discovery that need more than a WebSocket.
//!
//! Both halves export the same names, and the node uses nothing else of its surroundings. tokio's
//! channels and `select!` need no runtime, so they are used on both sides.

#[cfg(target_family = "wasm")]
mod browser;
#[cfg(not(target_family = "wasm"))]
mod native;

#[cfg(target_family = "wasm")]
pub use browser::*;
use libp2p::{Multiaddr, PeerId, request_response::ResponseChannel, swarm::ConnectionId};
#[cfg(not(target_family = "wasm"))]
pub use native::*;
use serde::{Deserialize, Serialize};

use crate::{DirectPath, PeerKey};

/// The file beside the page that tells a tab who serves it: a role and then a peer id, or
/// `static` and then any Nostr relays and STUN servers.
const HOST_FILE: &str = "host.txt";

/// WebRTC's offer of a data channel, or the answer to one.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Signal {
    /// Drawn for the offer, and repeated in its answer.
    pub attempt: u32,
    pub is_offer: bool,
    /// In SDP, with the sender's addresses.
    pub description: String,
}

/// What a tab's data channels need of the node.
#[cfg_attr(not(target_family = "wasm"), expect(dead_code, reason = "only tabs have them"))]
pub(crate) enum ChannelNews {
    Send(PeerKey, Signal),
    Judged(DirectPath),
}

/// What the LAN or the DHT has to tell the node.
pub(crate) enum Finding {
    /// A libp2p program on the LAN, which may be at any table or none.
    Nearby(PeerId, Vec<Multiaddr>),
    /// Someone whom the DHT lists under this table's name.
    AtMeetingPlace(PeerId, Vec<Multiaddr>),
    /// A walk has got on, which may have changed the [`DhtStatus`].
    DhtProgress,
    /// Someone asks whether this is an open table.
    ListingWanted(ConnectionId, ResponseChannel<Vec<u8>>),
}

/// What the node wants of the DHT at this moment.
#[derive(Default)]
pub(crate) struct DhtWishes {
    /// The name under which the table meets.
    pub place: [u8; 32],
    pub looks: bool,
    pub announces: bool,
    /// Whether we have any address worth announcing.
    pub has_addresses: bool,
    pub needs_relays: bool,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct DhtStatus {
    /// Whether some node answered the latest walk.
    pub answers: bool,
    /// Whether a lookup has found our own announcement.
    pub lists_us: bool,
}
