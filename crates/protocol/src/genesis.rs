//! What every player signs before the first roll.

use liars_dice_rules::{BadRules, Seat, Tags};
use serde::{Deserialize, Serialize};

use crate::{
    Hash, Key, NewerTerm, Nonce, Scheme, Signature, Signer, Terms, Text, Verifier,
    terms::EncodedTerms, wire,
};

/// A player, as the genesis names them.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Player {
    /// The key that signs for this seat.
    pub key: Key,
    /// What the table calls them.
    pub name: Text,
    /// Their own fresh randomness, so that no old genesis can be passed off as this one.
    pub nonce: Nonce,
    /// For a bot, the player who runs it: its own key if it plays that player's seat.
    pub owner: Option<Key>,
}

impl Player {
    /// A player with these fields.
    pub fn new(key: Key, name: Text, nonce: Nonce, owner: Option<Key>) -> Self {
        Self { key, name, nonce, owner }
    }
}

/// What to call each of these players on a screen: the name, numbered if an earlier seat has it.
pub fn seat_names<'a>(names: impl IntoIterator<Item = &'a Text>) -> Vec<String> {
    let mut shown: Vec<String> = Vec::new();
    for name in names {
        let taken = |label: &String| shown.iter().any(|s| s.to_lowercase() == label.to_lowercase());
        let numbered = (2..).map(|n| format!("{name} ({n})"));
        let label = std::iter::once(name.to_string()).chain(numbered).find(|label| !taken(label));
        shown.extend(label);
    }
    shown
}

/// The terms and the players, in seat order. Its hash is the game's id.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "EncodedGenesis", try_from = "EncodedGenesis")]
#[non_exhaustive]
pub struct Genesis {
    /// How the table plays.
    pub terms: Terms,
    /// Who plays.
    pub players: Vec<Player>,
}

/// A genesis as it is stored and signed. Its own tags stand among those of its terms.
#[derive(Serialize, Deserialize)]
#[serde(rename = "Genesis")]
struct EncodedGenesis {
    terms: EncodedTerms,
    players: Vec<Player>,
}

impl From<Genesis> for EncodedGenesis {
    fn from(genesis: Genesis) -> Self {
        let tags = genesis.tags();
        let mut terms = EncodedTerms::from(genesis.terms);
        *terms.rules.tags_mut() = tags;
        Self { terms, players: genesis.players }
    }
}

impl TryFrom<EncodedGenesis> for Genesis {
    type Error = BadRules;

    fn try_from(mut encoded: EncodedGenesis) -> Result<Self, BadRules> {
        let tags = std::mem::take(encoded.terms.rules.tags_mut());
        Self::new(encoded.terms.try_into()?, encoded.players).with_tags(tags)
    }
}

/// Why a genesis cannot start a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message is the documentation")]
pub enum BadGenesis {
    #[error(transparent)]
    Rules(#[from] BadRules),
    #[error("the wager is empty or too long")]
    Wager,
    #[error("the name in seat {0} is empty or too long")]
    Name(Seat),
    #[error("the key in seat {0} is weak or malformed")]
    WeakKey(Seat),
    #[error("the key in seat {0} already has a seat")]
    DuplicateKey(Seat),
    #[error("the owner of the bot in seat {0} is not at the table")]
    Owner(Seat),
    #[error("there is not one signature for each player")]
    Signatures,
    #[error("the signature of seat {0} does not match the terms and the players")]
    Signature(Seat),
    #[error(transparent)]
    Newer(#[from] NewerTerm),
}

impl Genesis {
    /// A genesis with these fields.
    pub fn new(terms: Terms, players: Vec<Player>) -> Self {
        Self { terms, players }
    }

    /// Everything in it that version 1 has no field for.
    pub fn tags(&self) -> Tags {
        self.terms.tags()
    }

    /// The same genesis, with what `tags` say. [`Terms::newer_term`] names any that is unknown.
    pub fn with_tags(self, tags: Tags) -> Result<Self, BadRules> {
        Ok(Self { terms: self.terms.with_tags(tags)?, ..self })
    }

    /// The version of its encoding, and of its log: 1 if it uses nothing new, or else 2.
    pub fn version(&self) -> u16 {
        EncodedGenesis::from(self.clone()).terms.rules.version()
    }

    /// The game's id.
    pub fn id(&self) -> Hash {
        wire::sha256(&self.signed_bytes())
    }

    /// The seat of `key`.
    pub fn seat_of(&self, key: Key) -> Option<Seat> {
        self.players.iter().position(|player| player.key == key)
    }

    /// What to call each seat on a screen.
    pub fn names(&self) -> Vec<String> {
        seat_names(self.players.iter().map(|player| &player.name))
    }

    /// One player's consent.
    pub fn sign(&self, signer: &dyn Signer) -> Signature {
        signer.sign(&self.signed_bytes())
    }

    pub(crate) fn signed_bytes(&self) -> Vec<u8> {
        wire::labelled(if self.version() == 1 { "genesis" } else { "genesis-2" }, self)
    }

    /// Checks everything but the signatures, and returns each seat's verifier.
    pub(crate) fn check(&self, scheme: Scheme) -> Result<Vec<Box<dyn Verifier>>, BadGenesis> {
        self.terms.check(self.players.len())?;
        let check = |(seat, player): (Seat, &Player)| {
            if !player.name.fits(Text::MAX_NAME) {
                Err(BadGenesis::Name(seat))
            } else if self.seat_of(player.key) != Some(seat) {
                Err(BadGenesis::DuplicateKey(seat))
            } else if player.owner.is_some_and(|owner| self.seat_of(owner).is_none()) {
                Err(BadGenesis::Owner(seat))
            } else {
                scheme(&player.key).ok_or(BadGenesis::WeakKey(seat))
            }
        };
        self.players.iter().enumerate().map(check).collect()
    }
}

/// A genesis with every player's signature: the proof that a game exists.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Founding {
    /// What was signed.
    pub genesis: Genesis,
    /// The signatures, by seat.
    pub signatures: Vec<Signature>,
}

impl Founding {
    /// A founding with these fields. [`Ledger::new`](crate::Ledger::new) checks it.
    pub fn new(genesis: Genesis, signatures: Vec<Signature>) -> Self {
        Self { genesis, signatures }
    }

    pub(crate) fn check(&self, scheme: Scheme) -> Result<Vec<Box<dyn Verifier>>, BadGenesis> {
        let verifiers = self.genesis.check(scheme)?;
        if self.signatures.len() != verifiers.len() {
            return Err(BadGenesis::Signatures);
        }
        let bytes = self.genesis.signed_bytes();
        match verifiers.iter().zip(&self.signatures).position(|(v, sig)| !v.verify(&bytes, sig)) {
            Some(seat) => Err(BadGenesis::Signature(seat)),
            None => Ok(verifiers),
        }
    }
}
