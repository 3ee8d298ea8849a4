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
    /// The appointed witness, if the terms keep a place for one. It has the seat after the players.
    pub witness: Option<Player>,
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
    #[error("a witness must be named if the terms keep a place for one, and not otherwise")]
    Witness,
    #[error("a match is the best of 1 to {} games", Terms::MAX_BEST_OF)]
    BestOf,
    #[error("the club's name is empty or too long, or its season is 0")]
    Club,
    #[error("the last two players of a club game need a witness")]
    ClubWitness,
    #[error("bots do not count in a club, so a club table seats none")]
    ClubBot,
}

impl Genesis {
    /// A genesis with these fields.
    pub fn new(terms: Terms, players: Vec<Player>) -> Self {
        Self { terms, players, witness: None }
    }

    /// Everything in it that version 1 has no field for.
    pub fn tags(&self) -> Tags {
        let (mut tags, witness) = (self.terms.tags(), self.witness.as_ref());
        tags.put("witness_key", witness.map(|witness| witness.key));
        tags.put("witness_name", witness.map(|witness| witness.name.as_signed()));
        tags.put("witness_nonce", witness.map(|witness| witness.nonce));
        tags
    }

    /// The same genesis, with what `tags` say. [`Terms::newer_term`] names any that is unknown.
    pub fn with_tags(self, mut tags: Tags) -> Result<Self, BadRules> {
        let witness = take_witness(&mut tags);
        Ok(Self { terms: self.terms.with_tags(tags)?, witness, ..self })
    }

    /// The version of its encoding, and of its log: 1 if it uses nothing new, or else 2.
    pub fn version(&self) -> u16 {
        EncodedGenesis::from(self.clone()).terms.rules.version()
    }

    /// The game's id.
    pub fn id(&self) -> Hash {
        wire::sha256(&self.signed_bytes())
    }

    /// Everyone who signs, in seat order: the players, and then any appointed witness.
    pub fn signers(&self) -> impl Iterator<Item = &Player> + Clone {
        self.players.iter().chain(&self.witness)
    }

    /// Whoever has this seat, be it a player or the appointed witness.
    pub fn signer(&self, seat: Seat) -> Option<&Player> {
        self.signers().nth(seat)
    }

    /// The seat of the appointed witness.
    pub fn witness_seat(&self) -> Option<Seat> {
        self.witness.as_ref().map(|_| self.players.len())
    }

    /// The seat of `key`, which may be that of the appointed witness.
    pub fn seat_of(&self, key: Key) -> Option<Seat> {
        self.signers().position(|signer| signer.key == key)
    }

    /// What to call each seat on a screen, that of an appointed witness included.
    pub fn names(&self) -> Vec<String> {
        seat_names(self.signers().map(|signer| &signer.name))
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
        let witness_is_a_bot = self.witness.as_ref().is_some_and(|witness| witness.owner.is_some());
        if self.terms.witness_seat != self.witness.is_some() || witness_is_a_bot {
            return Err(BadGenesis::Witness);
        }
        if self.terms.club.is_some() {
            if self.players.len() == 2 && self.witness.is_none() {
                return Err(BadGenesis::ClubWitness);
            } else if self.players.iter().any(|it| it.owner.is_some_and(|owner| owner != it.key)) {
                return Err(BadGenesis::ClubBot);
            }
        }
        let plays = |key| self.players.iter().any(|player| player.key == key);
        let check = |(seat, player): (Seat, &Player)| {
            if !player.name.fits(Text::MAX_NAME) {
                Err(BadGenesis::Name(seat))
            } else if self.seat_of(player.key) != Some(seat) {
                Err(BadGenesis::DuplicateKey(seat))
            } else if player.owner.is_some_and(|owner| !plays(owner)) {
                Err(BadGenesis::Owner(seat))
            } else {
                scheme(&player.key).ok_or(BadGenesis::WeakKey(seat))
            }
        };
        self.signers().enumerate().map(check).collect()
    }
}

/// Takes out the three tags that name a witness, unless one of them is missing or malformed.
fn take_witness(tags: &mut Tags) -> Option<Player> {
    let mut rest = tags.clone();
    let key = rest.take("witness_key", |hex| hex.parse().ok())?;
    let name = rest.take("witness_name", |raw| Some(Text::from_signed(raw)))?;
    let nonce = rest.take("witness_nonce", |hex| hex.parse().ok())?;
    *tags = rest;
    Some(Player::new(key, name, nonce, None))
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
