//! From secret rolls and shares to the faces on the table.

use std::fmt;

use rand::{CryptoRng, RngExt};
use serde::{Deserialize, Serialize};
use zeroize::Zeroize;

use crate::{Body, Hash, Key, Nonce, wire};

/// Whose commitment, and for what: without it, one player could copy another's.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Context {
    game: Hash,
    round: u32,
    key: Key,
}

impl Context {
    /// The context of `key` in one round of one game.
    pub fn new(game: Hash, round: u32, key: Key) -> Self {
        Self { game, round, key }
    }

    /// The commitment to `rolls`.
    pub fn commit_rolls(&self, rolls: &[u8], salt: &Nonce) -> Hash {
        wire::hash("roll", &(self, rolls, salt))
    }

    /// The commitment to `share`.
    pub fn commit_share(&self, share: &Nonce) -> Hash {
        wire::hash("share", &(self, share))
    }
}

/// One player's secrets for one round.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Secrets {
    rolls: Vec<u8>,
    salt: Nonce,
    share: Nonce,
}

impl Secrets {
    /// Fresh secrets for a cup that starts the game with `dice` dice.
    pub fn draw(dice: u8, rng: &mut (impl CryptoRng + ?Sized)) -> Self {
        let rolls = (0..dice).map(|_| rng.random_range(0..6)).collect();
        Self::new(rolls, Nonce::random(rng), Nonce::random(rng))
    }

    /// Secrets of one's own choosing. The cut makes the choice of rolls worthless.
    pub fn new(rolls: Vec<u8>, salt: Nonce, share: Nonce) -> Self {
        Self { rolls, salt, share }
    }

    /// The message that fixes these secrets.
    pub fn commit(&self, context: &Context) -> Body {
        let rolls = context.commit_rolls(&self.rolls, &self.salt);
        Body::Commit { rolls, share: context.commit_share(&self.share) }
    }

    /// The message that opens the share.
    pub fn cut(&self, commits: Hash) -> Body {
        Body::Cut { commits, share: self.share }
    }

    /// The message that opens the rolls.
    pub fn reveal(&self, challenge: Hash) -> Body {
        Body::Reveal { challenge, rolls: self.rolls.clone(), salt: self.salt }
    }

    /// The owner's cup of `held` dice.
    pub fn cup(&self, beacon: Hash, key: Key, held: u8) -> Vec<u8> {
        cup(beacon, key, &self.rolls, held)
    }
}

impl fmt::Debug for Secrets {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Secrets(hidden)")
    }
}

impl Drop for Secrets {
    fn drop(&mut self) {
        self.rolls.zeroize();
        self.salt.0.zeroize();
        self.share.0.zeroize();
    }
}

/// A round's shared randomness, from the shares of its players in seat order.
pub(crate) fn beacon(state: Hash, shares: &[Nonce]) -> Hash {
    wire::hash("beacon", &(state, shares))
}

/// How far the beacon turns die `index` of `key`, from 0 to 5.
pub fn offset(beacon: Hash, key: Key, index: u8) -> u8 {
    (number(wire::hash("die", &(beacon, key, index))) % 6) as u8
}

/// The faces of the first `held` rolls, sorted.
pub(crate) fn cup(beacon: Hash, key: Key, rolls: &[u8], held: u8) -> Vec<u8> {
    let face = |(index, roll): (u8, &u8)| (roll % 6 + offset(beacon, key, index)) % 6 + 1;
    let mut faces: Vec<u8> = (0..held).zip(rolls).map(face).collect();
    faces.sort_unstable();
    faces
}

/// The number that picks who bids first, until some round has ended in a showdown.
pub(crate) fn opener_draw(beacon: Hash) -> u64 {
    number(wire::hash("opener", &beacon))
}

/// The first eight bytes of a hash, big-endian.
fn number(hash: Hash) -> u64 {
    u64::from_be_bytes(hash.0.as_chunks().0[0])
}
