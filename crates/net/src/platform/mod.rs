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
pub(crate) use browser::*;
use libp2p::{Multiaddr, PeerId, request_response::ResponseChannel, swarm::ConnectionId};
#[cfg(not(target_family = "wasm"))]
pub(crate) use native::*;

/// What the LAN or the DHT has to tell the node.
pub(crate) enum Finding {
    /// Someone who may be at this table.
    Peer(PeerId, Vec<Multiaddr>),
    Announced,
    AnnouncementFailed,
    /// Someone asks whether this is an open table.
    ListingWanted(ConnectionId, ResponseChannel<Vec<u8>>),
}
