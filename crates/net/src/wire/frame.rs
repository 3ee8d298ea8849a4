//! What two peers say to each other about their connection.

use libp2p::Multiaddr;
use serde::{Deserialize, Deserializer, Serialize};

use crate::PeerKey;

/// The longest frame, in bytes.
pub(crate) const MAX_FRAME: usize = 4096;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum Frame {
    /// Comes first, and keeps its place and shape in every version, so that a peer of another
    /// version can be told so.
    Hello(Hello),
    /// Your proof is good, and I now accept gossip and requests on this connection.
    Welcome,
    /// I have sent all that I will. The receiver closes the connection.
    Bye(Parting),
    /// I am still here.
    Beat,
    /// A beat that wants a `Pong`.
    Ping,
    Pong,
    /// Where a holder of the invite can be reached: the sender, or someone it has admitted.
    Card(PeerKey, Vec<Multiaddr>),
    /// Everyone that my own gossip reaches.
    Neighbours(Vec<PeerKey>),
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Hello {
    /// The version that the table needs, as far as the sender knows.
    pub version: u16,
    /// Differs after a restart, which shows that the sender's older connections are dead.
    pub run: u64,
    /// Which of the code's two secrets made the proof.
    pub stretched: bool,
    pub proof: [u8; 32],
    /// The newest version that the sender speaks, or 0 if it speaks `version` alone. The first
    /// release does not send this, and ignores it.
    #[serde(deserialize_with = "zero_if_absent")]
    pub newest: u16,
}

impl Hello {
    /// Whether its sender can sit with a peer whose own `version` and `newest` are these.
    pub fn agrees_with(&self, version: u16, newest: u16) -> bool {
        self.version == version || self.version.max(version) <= self.newest.min(newest)
    }
}

fn zero_if_absent<'de, D: Deserializer<'de>>(from: D) -> Result<u16, D::Error> {
    Ok(u16::deserialize(from).unwrap_or(0))
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Parting {
    Leaving,
    /// Your proof or your version is not mine; my `Hello` has shown you which.
    Mismatch,
    Full,
}
