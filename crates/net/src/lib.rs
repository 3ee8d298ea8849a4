//! The network under a Liar's Dice table: libp2p and Nostr relays behind one handle, [`Net`].
//!
//! The crate carries opaque bytes between holders of one [`Invite`], and knows nothing of the
//! game. Gossip is the fast path and may lose a message. A caller that needs everything asks its
//! peers for what it lacks whenever it sees [`Event::Connected`].
//!
//! ```
//! use liars_dice_net::{Config, Event, Invite, Net, Reach};
//!
//! # #[tokio::main(flavor = "current_thread")]
//! # async fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let key = |seed| ed25519_dalek::SigningKey::from_bytes(&[seed; 32]);
//! let mut anne = Net::start(Config::new(key(1), Invite::generate(), Reach::Loopback, 1)).await?;
//! let mut jack = Net::start(Config::new(key(2), anne.invite(), Reach::Loopback, 1)).await?;
//!
//! while !matches!(anne.next().await, Some(Event::Connected(_))) {}
//! anne.publish(b"three fives".to_vec());
//! while let Some(event) = jack.next().await {
//!     if let Event::Gossip { bytes, .. } = event {
//!         assert_eq!(bytes, b"three fives");
//!         break;
//!     }
//! }
//! # Ok(())
//! # }
//! ```

// Some shared helpers serve only the parts that a browser lacks.
#![cfg_attr(target_family = "wasm", allow(dead_code))]

mod address;
mod alarm;
mod config;
#[cfg(not(target_family = "wasm"))]
mod doctor;
mod error;
mod event;
mod handle;
mod hosted_page;
mod identity;
mod inbox;
mod invite;
#[cfg(not(target_family = "wasm"))]
mod listen;
mod listing;
#[cfg(not(target_family = "wasm"))]
mod nearby;
mod node;
mod nostr;
mod platform;
mod reachability;
#[cfg(not(target_family = "wasm"))]
mod relay;
mod stun;
mod web_address;
mod wire;

pub use config::{Config, Reach, Saved};
#[cfg(not(target_family = "wasm"))]
pub use doctor::{Diagnosis, Nat, Probe, diagnose, try_stun};
pub use error::NetError;
pub use event::{Event, Reply, Route, Ticket};
pub use handle::Net;
pub use hosted_page::HostedPage;
pub use invite::{Invite, InviteError};
pub use liars_dice_net_status::{DirectPath, Trouble};
pub use libp2p::Multiaddr;
pub use listing::Listing;
#[cfg(not(target_family = "wasm"))]
pub use nearby::nearby;
pub use nostr::{Gist, NostrRelay, NostrState, Routine, Urgency};
#[cfg(not(target_family = "wasm"))]
pub use platform::Entrance;
#[cfg(target_family = "wasm")]
pub use platform::{PageHost, page_host};
pub use reachability::Reachability;
#[cfg(not(target_family = "wasm"))]
pub use relay::{Relay, RelayConfig, RelayGauge, RelayLimits, RelayLoad};
pub use stun::StunServer;
pub use web_address::WebAddress;

/// A peer's ed25519 public key, which is also its identity on the network.
pub type PeerKey = [u8; 32];

/// The most bytes that [`Net::publish`] carries.
pub const MAX_GOSSIP: usize = 64 * 1024;
/// The most bytes that [`Net::ask`] carries.
pub const MAX_REQUEST: usize = 16 * 1024;
/// The most bytes that [`Net::answer`] carries.
pub const MAX_ANSWER: usize = 256 * 1024;

/// Holders of the invite beside the seated players.
const MAX_UNSEATED: usize = 24;
