//! The canonical encoding, and hashing under a label.

use serde::{Serialize, de::DeserializeOwned};
use sha2::{Digest, Sha256};

use crate::Hash;

/// The most bytes that one encoded value may take.
pub const MAX_BYTES: usize = 256 * 1024;

/// bincode counts the memory that a value claims, which is more than its bytes on the wire.
const MAX_DECODED: usize = 8 * MAX_BYTES;

/// Precedes every label, so that no hash or signature can be taken for another protocol's.
const DOMAIN: &str = "liars-dice/1";

/// Bytes that are not the one encoding of any value of the type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the bytes are not a canonical encoding")]
pub struct Malformed;

/// Encodes a value with bincode's standard configuration.
pub fn encode(value: &impl Serialize) -> Vec<u8> {
    let mut bytes = EncodeBuffer(Vec::with_capacity(256));
    bincode::serde::encode_into_writer(value, &mut bytes, bincode::config::standard())
        .expect("plain data always encodes");
    bytes.0
}

/// A writer that, unlike bincode's own, starts with room for a message and cannot fail.
struct EncodeBuffer(Vec<u8>);

impl bincode::enc::write::Writer for EncodeBuffer {
    #[inline(always)]
    fn write(&mut self, bytes: &[u8]) -> Result<(), bincode::error::EncodeError> {
        self.0.extend_from_slice(bytes);
        Ok(())
    }
}

/// Decodes a value, refusing every encoding but the one that [`encode`] gives.
pub fn decode<T: Serialize + DeserializeOwned>(bytes: &[u8]) -> Result<T, Malformed> {
    if bytes.len() > MAX_BYTES {
        return Err(Malformed);
    }
    let config = bincode::config::standard().with_limit::<MAX_DECODED>();
    let (value, _) = bincode::serde::decode_from_slice(bytes, config).map_err(|_| Malformed)?;
    // bincode accepts padded integers and trailing bytes.
    if encode(&value) == bytes { Ok(value) } else { Err(Malformed) }
}

/// The bytes that are hashed or signed for `value` under `label`.
pub fn labelled(label: &str, value: &impl Serialize) -> Vec<u8> {
    encode(&(DOMAIN, label, value))
}

/// The protocol's `H(label, value)`.
pub fn hash(label: &str, value: &impl Serialize) -> Hash {
    sha256(&labelled(label, value))
}

/// SHA-256, with no label.
pub fn sha256(bytes: &[u8]) -> Hash {
    Hash(Sha256::digest(bytes).into())
}
