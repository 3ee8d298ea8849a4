//! What is said to a relay and heard from it, as NIP-01 has it.

use data_encoding::HEXLOWER;
use k256::schnorr::{SigningKey, signature::hazmat::PrehashSigner};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::invite::Secret;

/// Relays pass on events of these kinds, and do not keep them.
const EPHEMERAL: std::ops::Range<u16> = 20_000..30_000;

/// Signs one table's events, with a key that is used for nothing else and never stored.
pub(super) struct Author {
    key: SigningKey,
    kind: u16,
    topic: String,
}

#[derive(Clone)]
pub(super) struct SignedEvent {
    pub id: String,
    /// The message that publishes it.
    pub message: String,
}

impl Author {
    pub(super) fn new(secret: &Secret) -> Self {
        let [high, low, ..] = secret.derive("nostr-kind");
        let mut keys =
            std::iter::repeat_with(|| SigningKey::from_bytes(&rand::random::<[u8; 32]>()));
        Self {
            key: keys.find_map(Result::ok).expect("the search ends only with a key"),
            kind: EPHEMERAL.start + u16::from_be_bytes([high, low]) % EPHEMERAL.len() as u16,
            topic: HEXLOWER.encode(&secret.derive("nostr-topic")),
        }
    }

    /// It names no time, since clocks differ. Stored events are of no use, and some relays take a
    /// limit of 0 for none.
    pub(super) fn subscription(&self) -> String {
        json!(["REQ", "0", { "kinds": [self.kind], "#x": [self.topic], "limit": 1 }]).to_string()
    }

    pub(super) fn sign(&self, content: &str, created_at: u64) -> SignedEvent {
        let key = HEXLOWER.encode(&self.key.verifying_key().to_bytes());
        let (kind, tags) = (self.kind, json!([["x", self.topic]]));
        let hash = Sha256::digest(json!([0, key, created_at, kind, tags, content]).to_string());
        let signature = self.key.sign_prehash(&hash).expect("it fails only if a hash is zero");
        let (id, signature) = (HEXLOWER.encode(&hash), HEXLOWER.encode(&signature.to_bytes()));
        let event = json!({
            "id": id, "pubkey": key, "created_at": created_at, "kind": kind, "tags": tags,
            "content": content, "sig": signature,
        });
        SignedEvent { id, message: json!(["EVENT", event]).to_string() }
    }
}

/// A relay's message, if it is of any use.
pub(super) enum Heard {
    /// An event's content. Its signature is not checked, since a throwaway key proves nothing.
    Content(String),
    Refused {
        id: String,
        reason: String,
    },
    Subscribed,
    Unsubscribed,
}

impl Heard {
    pub(super) fn read(message: &str) -> Option<Self> {
        let message: Value = serde_json::from_str(message).ok()?;
        let text = |value: &Value| value.as_str().map(str::to_owned);
        match message[0].as_str()? {
            "EVENT" => text(&message[2]["content"]).map(Self::Content),
            "OK" if message[2] == false => Some(Self::Refused {
                id: text(&message[1])?,
                reason: text(&message[3]).unwrap_or_default(),
            }),
            "EOSE" => Some(Self::Subscribed),
            "CLOSED" => Some(Self::Unsubscribed),
            _ => None,
        }
    }
}
