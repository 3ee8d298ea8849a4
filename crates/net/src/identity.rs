//! A player's ed25519 key is its libp2p identity; these convert between the two.

use ed25519_dalek::SigningKey;
use libp2p::{
    PeerId,
    identity::{Keypair, PublicKey, ed25519},
};

use crate::PeerKey;

pub(crate) fn keypair(key: &SigningKey) -> Keypair {
    Keypair::ed25519_from_bytes(key.to_bytes()).expect("any 32 bytes are a secret key")
}

/// `None` if the bytes are no point on the curve.
pub(crate) fn peer_id(key: &PeerKey) -> Option<PeerId> {
    let key = ed25519::PublicKey::try_from_bytes(key).ok()?;
    Some(PublicKey::from(key).to_peer_id())
}

/// `None` for any other kind of identity. An ed25519 id holds the key itself, not its hash.
pub(crate) fn peer_key(peer: &PeerId) -> Option<PeerKey> {
    let key = PublicKey::try_decode_protobuf(peer.as_ref().digest()).ok()?;
    Some(key.try_into_ed25519().ok()?.to_bytes())
}
