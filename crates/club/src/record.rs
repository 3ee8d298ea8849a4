//! What members sign about their club. The order of fields and variants is the encoding.

use liars_dice_protocol::{Hash, Key, Nonce, Signature, Signer, Text, ed25519, wire};
use serde::{Deserialize, Serialize};

use crate::VERSION;

/// The most keys or ids in any one list of a record.
const MAX_LIST: usize = 512;

/// What a record says.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase", deny_unknown_fields)]
#[non_exhaustive]
pub enum Statement {
    /// Founds a club, whose id is that of this record.
    Charter {
        /// What the club is called.
        name: Text,
        /// What its founder is called.
        founder: Text,
        /// Tells it from any other club of theirs.
        nonce: Nonce,
    },
    /// Makes a key a member.
    Admission {
        /// The key.
        key: Key,
        /// What the standings call them.
        name: Text,
    },
    /// The founder sets a member's rank.
    Ruling {
        /// Of two rulings on a member, the one with the higher serial holds.
        serial: u32,
        /// The member's keys.
        keys: Vec<Key>,
        /// Their rank.
        rank: Rank,
        /// The admissions and ties by those keys that stand although they may no longer admit.
        upheld: Vec<Hash>,
    },
    /// The founder starts a season.
    Season {
        /// Its number, from 2.
        number: u16,
    },
    /// Grants a request to tie a key to a member.
    Tie(TieRequest),
    /// The winner of a game says that its wager has been paid.
    Payment {
        /// The game.
        game: Hash,
        /// The keys of those who have paid.
        payers: Vec<Key>,
    },
    /// A member takes another name.
    Naming {
        /// Of two namings of a member, the one with the higher serial holds.
        serial: u32,
        /// The member's first key.
        key: Key,
        /// What the standings call them from now on.
        name: Text,
    },
    /// The founder undoes ties that were approved by mistake or in bad faith.
    Annulment {
        /// The ids of their records.
        ties: Vec<Hash>,
    },
}

/// What a member is to the club.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Rank {
    /// They have no seat at its tables. Their games still count.
    Removed,
    /// They play.
    Member,
    /// They may also admit others.
    Admitter,
}

/// A key's own wish to be known as a member who has other keys.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct TieRequest {
    /// The key that asks.
    pub key: Key,
    /// Any key of that member's.
    pub member: Key,
    signature: Signature,
}

impl TieRequest {
    /// Asks, in `club`, that the key of `signer` be tied to `member`.
    pub fn sign(signer: &dyn Signer, club: Hash, member: Key) -> Self {
        let key = signer.key();
        Self { key, member, signature: signer.sign(&Self::signed_bytes(club, key, member)) }
    }

    fn signed_bytes(club: Hash, key: Key, member: Key) -> Vec<u8> {
        wire::labelled("club-tie", &(club, key, member))
    }

    pub(crate) fn holds(&self, club: Hash) -> bool {
        is_signed(self.key, &Self::signed_bytes(club, self.key, self.member), &self.signature)
    }
}

/// A signed statement, as it is stored and sent.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SignedStatement {
    version: u16,
    club: Hash,
    signer: Key,
    says: Statement,
    signature: Signature,
}

/// A statement whose signature holds. Whether its signer had the right to make it is for the
/// [`Roll`](crate::Roll) to say.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Record {
    id: Hash,
    signed: SignedStatement,
}

/// Why some bytes are not a record.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message is the documentation")]
pub enum BadRecord {
    #[error("it is not a club's record")]
    Malformed,
    #[error("it is from a newer liars-dice; install the latest version")]
    Newer,
    #[error("a name or a list in it is empty or too long")]
    Size,
    #[error("its signature does not match")]
    Signature,
}

impl Record {
    /// The most bytes in a record's line of JSON.
    pub const MAX_BYTES: usize = 128 << 10;

    /// Signs a statement about `club`. A charter, and a payment outside any club, name the zero hash.
    pub fn sign(signer: &dyn Signer, club: Hash, mut says: Statement) -> Self {
        if let Statement::Ruling { keys, upheld, .. } = &mut says {
            keys.truncate(MAX_LIST);
            upheld.truncate(MAX_LIST);
        }
        let (version, key) = (VERSION, signer.key());
        let content = (version, club, key, &says);
        let id = wire::hash("club-record", &content);
        let signature = signer.sign(&wire::labelled("club-record", &content));
        Self { id, signed: SignedStatement { version, club, signer: key, says, signature } }
    }

    /// Reads and checks a record's JSON.
    pub fn from_json(text: &[u8]) -> Result<Self, BadRecord> {
        #[derive(Deserialize)]
        struct Versioned {
            version: u64,
        }

        if text.len() > Self::MAX_BYTES {
            return Err(BadRecord::Size);
        }
        let text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text);
        match serde_json::from_slice(text) {
            Ok(signed) => Self::check(signed),
            Err(_) => match serde_json::from_slice(text) {
                Ok(Versioned { version }) if version > VERSION.into() => Err(BadRecord::Newer),
                _ => Err(BadRecord::Malformed),
            },
        }
    }

    /// The record as one line of JSON, with its end.
    pub fn to_json(&self) -> String {
        serde_json::to_string(&self.signed).expect("a record is plain data") + "\n"
    }

    pub(crate) fn decode(bytes: &[u8]) -> Result<Self, BadRecord> {
        Self::check(wire::decode(bytes).map_err(|_| BadRecord::Malformed)?)
    }

    pub(crate) fn encode(&self) -> Vec<u8> {
        wire::encode(&self.signed)
    }

    fn check(signed: SignedStatement) -> Result<Self, BadRecord> {
        let SignedStatement { version, club, signer, ref says, ref signature } = signed;
        let content = (version, club, signer, says);
        let fits = match says {
            Statement::Charter { name, founder, .. } => {
                name.fits(Text::MAX_NAME) && founder.fits(Text::MAX_NAME)
            }
            Statement::Admission { name, .. } | Statement::Naming { name, .. } => {
                name.fits(Text::MAX_NAME)
            }
            Statement::Ruling { keys, upheld, .. } => keys.len().max(upheld.len()) <= MAX_LIST,
            Statement::Payment { payers, .. } => payers.len() < liars_dice_rules::MAX_SEATS,
            Statement::Annulment { ties } => ties.len() <= MAX_LIST,
            Statement::Season { .. } | Statement::Tie(_) => true,
        };
        if version != VERSION {
            Err(if version > VERSION { BadRecord::Newer } else { BadRecord::Malformed })
        } else if !fits {
            Err(BadRecord::Size)
        } else if !is_signed(signer, &wire::labelled("club-record", &content), signature)
            || matches!(says, Statement::Tie(request) if !request.holds(club))
        {
            Err(BadRecord::Signature)
        } else {
            Ok(Self { id: wire::hash("club-record", &content), signed })
        }
    }

    /// The hash of what was signed.
    pub fn id(&self) -> Hash {
        self.id
    }

    /// The club that it is about.
    pub fn club(&self) -> Hash {
        match self.signed.says {
            Statement::Charter { .. } => self.id,
            _ => self.signed.club,
        }
    }

    /// Who signed it.
    pub fn signer(&self) -> Key {
        self.signed.signer
    }

    /// What it says.
    pub fn says(&self) -> &Statement {
        &self.signed.says
    }
}

fn is_signed(key: Key, bytes: &[u8], signature: &Signature) -> bool {
    ed25519(&key).is_some_and(|verifier| verifier.verify(bytes, signature))
}
