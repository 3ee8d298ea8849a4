//! Fixed-size byte strings: raw on the wire, hex in text.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Deserializer, Serialize, Serializer};

macro_rules! byte_string {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub [u8; 32]);

        impl Serialize for $name {
            fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
                if to.is_human_readable() { hex::serialize(self.0, to) } else { self.0.serialize(to) }
            }
        }

        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
                let readable = from.is_human_readable();
                if readable { hex::deserialize(from) } else { <[u8; 32]>::deserialize(from) }.map(Self)
            }
        }

        impl FromStr for $name {
            type Err = hex::FromHexError;

            fn from_str(text: &str) -> Result<Self, Self::Err> {
                hex::FromHex::from_hex(text).map(Self)
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(&hex::encode(self.0))
            }
        }

        impl fmt::Debug for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, "{self:.8}")
            }
        }
    };
}

byte_string! {
    /// A SHA-256 digest.
    Hash
}

byte_string! {
    /// A player's ed25519 public key.
    Key
}

byte_string! {
    /// 32 random bytes: a nonce, a salt or a share.
    Nonce
}

impl Key {
    /// The first 64 bits of the key, for people to compare.
    pub fn fingerprint(&self) -> String {
        self.0[..8].chunks(2).map(hex::encode).collect::<Vec<_>>().join("-")
    }
}

impl Nonce {
    /// Draws a fresh value.
    pub fn random(rng: &mut (impl rand::CryptoRng + ?Sized)) -> Self {
        let mut bytes = [0; 32];
        rng.fill_bytes(&mut bytes);
        Self(bytes)
    }
}

/// An ed25519 signature.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Signature(pub [u8; 64]);

impl Serialize for Signature {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        if to.is_human_readable() {
            return hex::serialize(self.0, to);
        }
        // serde's arrays stop at 32.
        let halves = self.0.as_chunks::<32>().0;
        (halves[0], halves[1]).serialize(to)
    }
}

impl<'de> Deserialize<'de> for Signature {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        if from.is_human_readable() {
            return hex::deserialize(from).map(Self);
        }
        let halves = <[[u8; 32]; 2]>::deserialize(from)?;
        let mut bytes = [0; 64];
        bytes.copy_from_slice(halves.as_flattened());
        Ok(Self(bytes))
    }
}

impl fmt::Debug for Signature {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&hex::encode(&self.0[..4]))
    }
}
