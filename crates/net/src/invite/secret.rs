//! Everything that is derived from a code.

use std::sync::{Mutex, PoisonError};

use argon2::{Algorithm, Argon2, Params, Version};
use sha2::{Digest, Sha256};
use subtle::ConstantTimeEq;

use super::{Invite, code::Code};
use crate::PeerKey;

const STRETCH_KIB: u32 = 32 * 1024;
const STRETCH_PASSES: u32 = 2;

/// A key made from a code.
#[derive(Clone, Copy)]
pub(crate) struct Secret([u8; 32]);

impl Secret {
    /// Guesses are cheap to test against this one, so its proofs must never leave the machine.
    pub(crate) fn plain(invite: &Invite) -> Self {
        let hash = Sha256::new_with_prefix("liars-dice/1/plain").chain_update(invite.code.bytes());
        Self(hash.finalize().into())
    }

    /// Blocks for tens of milliseconds, once for all the peers that a process runs at one table.
    pub(crate) fn stretched(invite: &Invite) -> Self {
        static LAST: Mutex<Option<(Code, Secret)>> = Mutex::new(None);
        let mut last = LAST.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, secret)) = last.filter(|(code, _)| *code == invite.code) {
            return secret;
        }
        let params = Params::new(STRETCH_KIB, STRETCH_PASSES, 1, None).expect("within range");
        let mut key = [0; 32];
        Argon2::new(Algorithm::Argon2id, Version::V0x13, params)
            .hash_password_into(&invite.code.bytes(), b"liars-dice/1/stretch", &mut key)
            .expect("the lengths are valid, and the memory is there");
        last.insert((invite.code, Self(key))).1
    }

    /// The handshake has proved both keys, so a proof that names them is of no use to any other
    /// peer, nor in the other direction.
    pub(crate) fn proof(&self, prover: &PeerKey, verifier: &PeerKey) -> [u8; 32] {
        let hash = Sha256::new_with_prefix("liars-dice/1/proof").chain_update(self.0);
        hash.chain_update(prover).chain_update(verifier).finalize().into()
    }

    pub(crate) fn accepts(&self, proof: &[u8; 32], prover: &PeerKey, verifier: &PeerKey) -> bool {
        self.proof(prover, verifier).ct_eq(proof).into()
    }

    /// A key or a name for one purpose, which says nothing of any other.
    pub(crate) fn derive(&self, purpose: &str) -> [u8; 32] {
        let hash = Sha256::new_with_prefix("liars-dice/1/").chain_update(purpose);
        hash.chain_update(self.0).finalize().into()
    }

    /// The public name under which the table meets, at a rendezvous point or in the DHT.
    pub(crate) fn meeting_place(&self) -> [u8; 32] {
        self.derive("meet")
    }
}
