//! What a peer is started with.

use std::{fmt, str::FromStr};

use ed25519_dalek::SigningKey;
use libp2p::Multiaddr;
use serde::{Deserialize, Serialize};

use crate::{Invite, NostrRelay, Routine};

/// How far a peer may reach.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Reach {
    /// Binds and dials loopback only, with no discovery.
    Loopback,
    /// Adds every interface and mDNS, and dials what an invite or a relay setting names.
    #[default]
    Lan,
    /// Adds UPnP, AutoNAT, the public DHT, public relays and the built-in Nostr relays.
    Internet,
}

impl fmt::Display for Reach {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Loopback => "loopback",
            Self::Lan => "lan",
            Self::Internet => "internet",
        })
    }
}

impl FromStr for Reach {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        [Self::Loopback, Self::Lan, Self::Internet]
            .into_iter()
            .find(|reach| text.trim().eq_ignore_ascii_case(&reach.to_string()))
            .ok_or_else(|| format!("{text:?} is not a network: use loopback, lan or internet"))
    }
}

/// What [`Net::start`](crate::Net::start) needs. An empty list means the default.
#[derive(Clone)]
pub struct Config {
    /// The player's key.
    pub key: SigningKey,
    /// The table to open or join.
    pub invite: Invite,
    /// How far to reach.
    pub reach: Reach,
    /// Where to listen. Default: a free TCP and a free QUIC port on what `reach` allows.
    /// A relay's address followed by `/p2p-circuit` listens there, and binds no port.
    pub listen: Vec<Multiaddr>,
    /// Relays to use beside those in the invite, each ending in `/p2p/<id>`.
    pub relays: Vec<Multiaddr>,
    /// Ways into the DHT, for [`Reach::Internet`]. Default: libp2p's public bootstrap nodes.
    pub bootstrap: Vec<Multiaddr>,
    /// Nostr relays to use beside those in the invite.
    pub nostr: Vec<NostrRelay>,
    /// Those to use if none is named. [`Config::new`] has any only for [`Reach::Internet`].
    pub usual_nostr: Vec<NostrRelay>,
    /// Which traffic need not all go through Nostr relays.
    pub routine: Routine,
    /// Peers with another version are turned away, and each side is told which must upgrade.
    pub protocol_version: u16,
    /// The last [`Event::Save`](crate::Event::Save) of an earlier run at this table.
    pub saved: Option<Saved>,
}

impl Config {
    /// A configuration with every default.
    pub fn new(key: SigningKey, invite: Invite, reach: Reach, protocol_version: u16) -> Self {
        Self {
            key,
            invite,
            reach,
            listen: Vec::new(),
            relays: Vec::new(),
            bootstrap: Vec::new(),
            nostr: Vec::new(),
            usual_nostr: if reach == Reach::Internet { NostrRelay::built_in() } else { Vec::new() },
            routine: Routine::default(),
            protocol_version,
            saved: None,
        }
    }
}

/// What a later run needs to find the table again. It holds no secret, and only hints: the file
/// that it is stored in carries the format's version.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Saved {
    /// What was bound, with the real ports.
    pub(crate) listen: Vec<Multiaddr>,
    pub(crate) relays: Vec<Multiaddr>,
    /// The other peers' addresses, each ending in its id.
    pub(crate) peers: Vec<Multiaddr>,
    /// Where the page was served. Tabs keep their seats only if it comes back there.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) page_port: Option<u16>,
}
