//! What two peers say to each other about their connection.

use libp2p::Multiaddr;
use serde::{Deserialize, Serialize};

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
    pub version: u16,
    /// Differs after a restart, which shows that the sender's older connections are dead.
    pub run: u64,
    /// Which of the code's two secrets made the proof.
    pub stretched: bool,
    pub proof: [u8; 32],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Parting {
    Leaving,
    /// Your proof or your version is not mine; my `Hello` has shown you which.
    Mismatch,
    Full,
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::wire::codec;

    #[test]
    fn a_hello_keeps_the_bytes_that_every_release_reads_and_writes() {
        let hello = Frame::Hello(Hello { version: 1, run: 7, stretched: true, proof: [9; 32] });
        let bytes = [&[0, 1, 7, 1][..], &[9; 32]].concat();
        assert_eq!(codec::encode(&hello), bytes);
        // Peers of versions 1 and 2 may add a number at the end.
        let heard = codec::decode(&[&bytes[..], &[2]].concat());
        assert!(matches!(heard, Some(Frame::Hello(Hello { version: 1, proof: [9, ..], .. }))));
    }
}
