//! Nostr relays, as a second way for a table to talk. `docs/networking.md` describes the design.
//!
//! [`Post`] decides everything, from inputs and the time. [`Carrier`] gives it sockets and a timer.

mod carrier;
mod event;
mod letter;
mod outbox;
mod peer;
mod pool;
mod post;
mod relay;
mod repeats;
mod requests;
mod strangers;
#[cfg(test)]
mod tests;

use libp2p::Multiaddr;

pub(crate) use self::{
    carrier::{Carrier, Line},
    pool::Health,
    post::{Post, Reply},
};
pub use self::{
    pool::NostrState,
    relay::NostrRelay,
    repeats::{Gist, Routine, Urgency},
};
use crate::{PeerKey, platform::Signal};

/// The longest message that is read from a relay, in bytes.
pub(crate) const MAX_MESSAGE: usize = 64 * 1024;

/// What has come of the letters.
#[derive(Debug, PartialEq)]
pub(crate) enum News {
    /// The peer has proved that it is here now. It comes again whenever a letter may have been lost.
    Met(PeerKey),
    Lost(PeerKey),
    /// A holder of the invite, who is here now, runs another version.
    OtherVersion {
        is_newer: bool,
    },
    Card(PeerKey, Vec<Multiaddr>),
    Gossip(PeerKey, Vec<u8>),
    Asked(PeerKey, Vec<u8>, Reply),
    Answered(PeerKey, Vec<u8>),
    Unanswered(PeerKey),
    Signal(PeerKey, Signal),
    /// The relays' states or their health have changed.
    Relays,
}
