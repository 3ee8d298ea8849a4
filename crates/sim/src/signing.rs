//! A stand-in for ed25519 that is a thousand times cheaper, and that anyone could forge.
//!
//! The simulator's cheats never forge, so to them it is as good as the real thing. It lives in
//! this crate alone, which the game does not link.

use std::sync::Arc;

use liars_dice_protocol::{Identity, Key, Nonce, Scheme, Signature, Signer, Verifier};
use rand::CryptoRng;

/// How a simulated table signs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Signatures {
    /// With a keyed checksum.
    StandIn,
    /// With ed25519, as the game does.
    Real,
}

impl Signatures {
    /// A new player's signer.
    pub fn signer(self, rng: &mut impl CryptoRng) -> Arc<dyn Signer> {
        match self {
            Self::StandIn => Arc::new(StandInSigner(Key(Nonce::random(rng).0))),
            Self::Real => Arc::new(Identity::generate(rng)),
        }
    }
}

struct StandInSigner(Key);

impl Signer for StandInSigner {
    fn key(&self) -> Key {
        self.0
    }

    fn sign(&self, bytes: &[u8]) -> Signature {
        let mix =
            |sum: u64, word: u64| (sum.rotate_left(23) ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let (words, tail) = bytes.as_chunks();
        let words = self.0.0.as_chunks().0.iter().chain(words).copied().map(u64::from_le_bytes);
        let sum = words.chain(tail.iter().copied().map(u64::from)).fold(bytes.len() as u64, mix);
        let mut signature = [0; 64];
        signature[..8].copy_from_slice(&sum.to_le_bytes());
        Signature(signature)
    }

    fn scheme(&self) -> Scheme {
        |key| Some(Box::new(Self(*key)))
    }
}

impl Verifier for StandInSigner {
    fn verify(&self, bytes: &[u8], signature: &Signature) -> bool {
        // The rest is free, so that a test can sign one body in two ways, as ed25519 can.
        self.sign(bytes).0[..8] == signature.0[..8]
    }
}
