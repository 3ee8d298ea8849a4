//! Signatures. The game uses ed25519 alone; the traits let the simulator put in something cheaper.

use std::fmt;

use ed25519_dalek::{SigningKey, VerifyingKey};

use crate::{Key, Nonce, Signature};

/// Signs for one key.
pub trait Signer: Send + Sync {
    /// The public key.
    fn key(&self) -> Key;

    /// Signs `bytes`.
    fn sign(&self, bytes: &[u8]) -> Signature;

    /// How signatures of this kind are checked.
    fn scheme(&self) -> Scheme {
        ed25519
    }
}

/// Checks the signatures of one key.
pub trait Verifier: Send + Sync {
    /// Whether `signature` is this key's signature of `bytes`.
    fn verify(&self, bytes: &[u8], signature: &Signature) -> bool;
}

/// Prepares a key for checking signatures, or refuses the key.
pub type Scheme = fn(&Key) -> Option<Box<dyn Verifier>>;

/// The game's scheme: strict ed25519, with weak and non-canonical keys refused.
pub fn ed25519(key: &Key) -> Option<Box<dyn Verifier>> {
    let verifier = VerifyingKey::from_bytes(&key.0).ok()?;
    let canonical = verifier.to_edwards().compress().0 == key.0;
    (canonical && !verifier.is_weak()).then(|| Box::new(verifier) as _)
}

impl Verifier for VerifyingKey {
    fn verify(&self, bytes: &[u8], signature: &Signature) -> bool {
        self.verify_strict(bytes, &ed25519_dalek::Signature::from_bytes(&signature.0)).is_ok()
    }
}

/// A player's secret key.
#[derive(Clone)]
pub struct Identity(SigningKey);

impl Identity {
    /// A new identity.
    pub fn generate(rng: &mut (impl rand::CryptoRng + ?Sized)) -> Self {
        Self::from_secret(&Nonce::random(rng).0)
    }

    /// The identity with this ed25519 secret.
    pub fn from_secret(secret: &[u8; 32]) -> Self {
        Self(SigningKey::from_bytes(secret))
    }

    /// The secret, for storing it and for the network's handshake.
    pub fn secret(&self) -> &[u8; 32] {
        self.0.as_bytes()
    }
}

impl Signer for Identity {
    fn key(&self) -> Key {
        Key(self.0.verifying_key().to_bytes())
    }

    fn sign(&self, bytes: &[u8]) -> Signature {
        Signature(ed25519_dalek::Signer::sign(&self.0, bytes).to_bytes())
    }
}

impl fmt::Debug for Identity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Identity({:?})", self.key())
    }
}
