//! The content of an event: a letter, signed by its sender and encrypted for the table.
//!
//! The table's key keeps relays out. Everyone with the invite has it, so each letter is also signed
//! with its sender's lasting key, and what is meant for one peer is encrypted for that peer.

use chacha20poly1305::{AeadInPlace, KeyInit, XChaCha20Poly1305, XNonce};
use data_encoding::BASE64;
use ed25519_dalek::{Signature, Signer, SigningKey, VerifyingKey};
use libp2p::Multiaddr;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use x25519_dalek::{X25519_BASEPOINT_BYTES, x25519};

use crate::{PeerKey, invite::Secret, wire::codec};

/// The most characters of content that some relays take.
pub(super) const MAX_CONTENT: usize = 4096;
const NONCE: usize = 24;
const MAX_PLAIN: usize = MAX_CONTENT / 4 * 3 - NONCE - 16;
/// Lengths are rounded up to a multiple of this, so that a bid looks like a roll or a line of chat.
const PADDING: usize = 512;
/// The most challenges in a letter, and the most proofs.
pub(super) const MAX_GREETINGS: usize = 8;
/// The bytes that a letter has for items, whatever else it holds.
pub(super) const ROOM: usize = 2540;
/// The most bytes in a piece. It leaves room for a move, so a busy peer's long answers get through.
pub(super) const PIECE: usize = ROOM - 512;

pub(super) type Challenge = [u8; 16];
/// A short name for a [`Sender`], which says whom something is for and grants nothing.
pub(super) type Tag = [u8; 8];

/// One run of one peer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Sender {
    pub key: PeerKey,
    /// An X25519 key, which lasts only as long as the run.
    pub run: [u8; 32],
}

impl Sender {
    pub(super) fn tag(&self) -> Tag {
        let hash = Sha256::new().chain_update(self.key).chain_update(self.run).finalize();
        std::array::from_fn(|at| hash[at])
    }
}

/// It keeps this shape in every version, so that a peer of another version can be told so.
#[derive(Serialize, Deserialize)]
pub(super) struct Letter {
    pub sender: Sender,
    pub version: u16,
    /// Counts the run's letters.
    pub serial: u64,
    /// For runs that have yet to show that they are no recording.
    pub challenges: Vec<(Tag, Challenge)>,
    /// The challenges that the sender has been given.
    pub proofs: Vec<Challenge>,
    /// A list of [`Item`]s, in that version's encoding.
    pub items: Vec<u8>,
}

#[derive(PartialEq, Serialize, Deserialize)]
pub(super) enum Item {
    /// Where libp2p can reach me.
    Card(Vec<Multiaddr>),
    /// Letters between me and this peer, or all of you, may have been lost. Answer with a letter.
    Missed(Option<Tag>),
    Piece(Piece),
    Bye,
    /// I take WebRTC data channels.
    Tab,
}

/// Some or all of a message.
#[derive(PartialEq, Serialize, Deserialize)]
pub(super) struct Piece {
    /// `None` for gossip. Otherwise the message is encrypted with the [`PairKey`] towards this peer.
    pub to: Option<Tag>,
    /// Counts the run's messages.
    pub message: u64,
    pub index: u8,
    pub count: u8,
    pub bytes: Vec<u8>,
}

/// The key for one direction between two runs.
pub(super) struct PairKey(XChaCha20Poly1305);

impl PairKey {
    fn nonce(message: u64) -> XNonce {
        let mut nonce = [0; NONCE];
        nonce[..8].copy_from_slice(&message.to_be_bytes());
        nonce.into()
    }

    /// No number may be used twice in a run.
    pub(super) fn encrypt(&self, message: u64, bytes: Vec<u8>) -> Vec<u8> {
        encrypt(&self.0, &Self::nonce(message), bytes)
    }

    pub(super) fn decrypt(&self, message: u64, bytes: Vec<u8>) -> Option<Vec<u8>> {
        decrypt(&self.0, &Self::nonce(message), bytes)
    }
}

fn encrypt(cipher: &XChaCha20Poly1305, nonce: &XNonce, mut bytes: Vec<u8>) -> Vec<u8> {
    let tag = cipher.encrypt_in_place_detached(nonce, &[], &mut bytes);
    bytes.extend(tag.expect("no message has gigabytes"));
    bytes
}

fn decrypt(cipher: &XChaCha20Poly1305, nonce: &XNonce, mut bytes: Vec<u8>) -> Option<Vec<u8>> {
    let tag: [u8; 16] = *bytes.last_chunk()?;
    bytes.truncate(bytes.len() - tag.len());
    cipher.decrypt_in_place_detached(nonce, &[], &mut bytes, &tag.into()).ok()?;
    Some(bytes)
}

/// A letter that some holder of the invite once wrote.
pub(super) struct Unverified {
    pub letter: Letter,
    signed: Vec<u8>,
    signature: Signature,
}

impl Unverified {
    pub(super) fn verify(self) -> Option<Letter> {
        let key = VerifyingKey::from_bytes(&self.letter.sender.key).ok()?;
        key.verify_strict(&self.signed, &self.signature).ok().map(|()| self.letter)
    }
}

/// This run's keys at one table.
pub(super) struct Keys {
    pub me: Sender,
    lasting: SigningKey,
    run: [u8; 32],
    table: XChaCha20Poly1305,
    /// Makes a signature or a pair's key worthless at any other table.
    context: [u8; 32],
}

impl Keys {
    pub(super) fn new(lasting: SigningKey, secret: &Secret) -> Self {
        let (key, run) = (lasting.verifying_key().to_bytes(), rand::random());
        Self {
            me: Sender { key, run: x25519(run, X25519_BASEPOINT_BYTES) },
            lasting,
            run,
            table: XChaCha20Poly1305::new(&secret.derive("nostr-table").into()),
            context: secret.derive("nostr-context"),
        }
    }

    fn to_sign(&self, body: &[u8]) -> Vec<u8> {
        [b"liars-dice/1/nostr-letter", &self.context[..], body].concat()
    }

    pub(super) fn seal(&self, letter: &Letter) -> String {
        let mut body = codec::encode(letter);
        let length = Signature::BYTE_SIZE + body.len();
        debug_assert!(length <= MAX_PLAIN, "the items fit their room");
        body.resize(length.next_multiple_of(PADDING).min(MAX_PLAIN) - Signature::BYTE_SIZE, 0);
        let plain = [&self.lasting.sign(&self.to_sign(&body)).to_bytes()[..], &body].concat();
        let nonce: [u8; NONCE] = rand::random();
        BASE64.encode(&[&nonce[..], &encrypt(&self.table, &nonce.into(), plain)].concat())
    }

    pub(super) fn open(&self, content: &str) -> Option<Unverified> {
        let content = Some(content.as_bytes()).filter(|content| content.len() <= MAX_CONTENT)?;
        let bytes = BASE64.decode(content).ok()?;
        let (nonce, encrypted) = bytes.split_first_chunk::<NONCE>()?;
        let plain = decrypt(&self.table, &(*nonce).into(), encrypted.to_vec())?;
        let (signature, body) = plain.split_first_chunk()?;
        let (signed, signature) = (self.to_sign(body), Signature::from_bytes(signature));
        Some(Unverified { letter: codec::decode(body)?, signed, signature })
    }

    /// The keys towards `other` and from it. `None` if its key would make them known to anyone.
    pub(super) fn pair(&self, other: &Sender) -> Option<(PairKey, PairKey)> {
        let shared = Some(x25519(self.run, other.run)).filter(|shared| *shared != [0; 32])?;
        let key = |from: &Sender, to: &Sender| {
            let parts = [self.context, shared, from.key, from.run, to.key, to.run];
            let hash = Sha256::new_with_prefix("liars-dice/1/nostr-pair");
            let key: [u8; 32] = hash.chain_update(parts.as_flattened()).finalize().into();
            PairKey(XChaCha20Poly1305::new(&key.into()))
        };
        Some((key(&self.me, other), key(other, &self.me)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Invite;

    fn letter(sender: Sender) -> Letter {
        let bytes = vec![255; PIECE];
        let piece = Piece { to: Some([255; 8]), message: u64::MAX, index: 255, count: 255, bytes };
        assert!(codec::encode(&Item::Piece(piece)).len() <= ROOM);
        Letter {
            sender,
            version: u16::MAX,
            serial: u64::MAX,
            challenges: vec![([255; 8], [255; 16]); MAX_GREETINGS],
            proofs: vec![[255; 16]; MAX_GREETINGS],
            items: vec![255; ROOM + 3],
        }
    }

    fn keys(seed: u8, table: &Invite) -> Keys {
        Keys::new((&[seed; 32]).into(), &Secret::plain(table))
    }

    #[test]
    fn the_fullest_letter_fits_and_opens_only_at_its_table_and_in_its_senders_name() {
        let table = Invite::generate();
        let (anne, jack) = (keys(1, &table), keys(2, &table));
        let content = anne.seal(&letter(anne.me));
        assert!(content.len() <= MAX_CONTENT);
        assert!(jack.open(&content).unwrap().verify().is_some());
        assert!(keys(2, &Invite::generate()).open(&content).is_none());
        assert!(anne.open(&jack.seal(&letter(anne.me))).unwrap().verify().is_none());
    }

    #[test]
    fn a_message_for_one_peer_is_closed_to_the_rest_of_the_table() {
        let table = Invite::generate();
        let [anne, jack, mary, later_jack] = [1, 2, 3, 2].map(|seed| keys(seed, &table));
        let (to_jack, from_jack) = anne.pair(&jack.me).unwrap();
        let message = to_jack.encrypt(7, b"hello".to_vec());
        let read = |keys: &Keys, number| keys.pair(&anne.me)?.1.decrypt(number, message.clone());
        assert_eq!(read(&jack, 7).unwrap(), b"hello");
        assert_eq!([read(&jack, 8), read(&mary, 7), read(&later_jack, 7)], [None, None, None]);
        assert_eq!(from_jack.decrypt(7, message), None);
        assert!(anne.pair(&Sender { run: [0; 32], ..jack.me }).is_none());
    }
}
