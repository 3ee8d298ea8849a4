//! What members sign about their club. The order of fields and variants is the encoding.

use liars_dice_language::t;
use liars_dice_protocol::{Hash, Key, Nonce, Signature, Signer, Text, ed25519, wire};
use liars_dice_rules::MAX_SEATS;
use serde::{Deserialize, Serialize};

use crate::{Applicant, Application, VERSION};

/// The most keys or ids in any one list of a record.
pub(crate) const MAX_LIST: usize = 512;

/// The most results in one closing.
pub(crate) const MAX_RESULTS: usize = 128;

/// What a record says.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase", deny_unknown_fields)]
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
    /// Makes a key a member. An [`Approval`](Self::Approval) has taken its place.
    Admission {
        /// The key.
        key: Key,
        /// What the standings call them.
        name: Text,
    },
    /// A [`Ruling`](Self::Ruling) of version 1.
    #[serde(rename = "ruling")]
    NumberedRuling {
        /// Of two rulings on a member, the one with the higher serial holds.
        serial: u32,
        /// The member's keys.
        keys: Vec<Key>,
        /// Their rank.
        rank: Rank,
        /// The admissions and ties by those keys that stand although they may no longer admit.
        upheld: Vec<Hash>,
    },
    /// An admin starts a season.
    Season {
        /// Its number, from 2.
        number: u16,
    },
    /// Grants a request to tie a key to a member. An [`Approval`](Self::Approval) has taken its place.
    Tie(TieRequest),
    /// A [`Settlement`](Self::Settlement) of version 1, which can only say that a wager is paid.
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
    /// An admin undoes ties or mergers that were made by mistake or in bad faith.
    Annulment {
        /// The ids of their records.
        ties: Vec<Hash>,
    },
    /// An admin sets a member's rank.
    #[serde(rename = "ruling-2")]
    Ruling {
        /// The rulings that the admin had seen, over which this one holds.
        after: Vec<Hash>,
        /// The member's keys.
        keys: Vec<Key>,
        /// Their rank.
        rank: Rank,
        /// The admissions and ties by those keys that stand although they may no longer admit.
        upheld: Vec<Hash>,
    },
    /// The signer saw a player go out.
    Receipt(Receipt),
    /// The receipt of a witness who is no member, and so can add no record of their own.
    #[serde(rename = "witness-receipt")]
    WitnessReceipt {
        /// What the witness saw.
        receipt: Receipt,
        /// Their key.
        witness: Key,
        /// Their signature of the record that would say so.
        signature: Signature,
    },
    /// An admin names results as they stood at the close of a season.
    Closing {
        /// The results.
        results: Vec<KeptResult>,
    },
    /// A member lets a key in, as whoever it says that it is.
    Approval(Application),
    /// Two members are one person.
    Merger {
        /// Lets them be merged again after an annulment.
        serial: u32,
        /// The first key of the one whose name stays.
        kept: Key,
        /// The first key of the other.
        other: Key,
    },
    /// From an admin, this makes these keys admins. From another member, it is a vote for that.
    Appointment {
        /// The keys.
        keys: Vec<Key>,
    },
    /// An admin says who may approve applications.
    Door {
        /// The records of this kind that the admin had seen, over which this one holds.
        after: Vec<Hash>,
        /// Whether every member may, or else only those who are allowed to.
        open: bool,
        /// The approvals that stand although the door is closed.
        upheld: Vec<Hash>,
    },
    /// The winner of a game says whether its wager has been paid.
    Settlement {
        /// The payments and settlements over which this one holds.
        after: Vec<Hash>,
        /// The game.
        game: Hash,
        /// The keys of those whom this is about.
        payers: Vec<Key>,
        /// Whether they have paid.
        paid: bool,
    },
}

impl Statement {
    /// The key that this makes a new member, and its name.
    pub(crate) fn admission(&self) -> Option<(Key, &Text)> {
        match self {
            Self::Admission { key, name }
            | Self::Approval(Application { key, who: Applicant::Newcomer(name), .. }) => {
                Some((*key, name))
            }
            _ => None,
        }
    }

    /// The key that this ties to a member, and a key of that member's.
    pub(crate) fn tie(&self) -> Option<(Key, Key)> {
        match self {
            Self::Tie(TieRequest { key, member, .. })
            | Self::Approval(Application { key, who: Applicant::Member(member), .. }) => {
                Some((*key, *member))
            }
            _ => None,
        }
    }

    /// The key that this lets in, in either of those ways.
    pub(crate) fn entrant(&self) -> Option<Key> {
        self.admission().map(|(key, _)| key).or(self.tie().map(|(key, _)| key))
    }

    /// The version that brought this kind, which is the one that its records bear.
    fn version(&self) -> u16 {
        match self {
            Self::Charter { .. }
            | Self::Admission { .. }
            | Self::NumberedRuling { .. }
            | Self::Season { .. }
            | Self::Tie(_)
            | Self::Payment { .. }
            | Self::Naming { .. }
            | Self::Annulment { .. } => 1,
            Self::Ruling { .. }
            | Self::Receipt(_)
            | Self::WitnessReceipt { .. }
            | Self::Closing { .. }
            | Self::Approval(_)
            | Self::Merger { .. }
            | Self::Appointment { .. }
            | Self::Door { .. }
            | Self::Settlement { .. } => 2,
        }
    }
}

/// That the signer saw a game go on without a player who had been put out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Receipt {
    /// The game.
    pub game: Hash,
    /// The player.
    pub out: Key,
    /// Whether the signer had been in touch with them. If not, the signer saw the game end, but
    /// cannot know whether it had already ended elsewhere.
    pub met: bool,
}

/// One game's result at the close of a season.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct KeptResult {
    /// The game.
    pub game: Hash,
    /// Who had won it.
    pub winner: Key,
    /// Who was placed last as a cheat.
    pub cheats: Vec<Key>,
}

/// What a member is to the club, from the least to the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Rank {
    /// They have no seat at its tables. Their games still count.
    Removed,
    /// They play.
    Member,
    /// They may admit others even when the door is closed.
    Admitter,
}

/// An [`Application`] of version 1, from a member who has other keys.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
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
/// [`Membership`](crate::Membership) to say.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ClubRecord {
    id: Hash,
    signed: SignedStatement,
}

/// Why some bytes are not a record.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[expect(missing_docs, reason = "each message is the documentation")]
pub enum BadRecord {
    #[error("{}", t!("it is not a club's record"))]
    Malformed,
    #[error("{}", t!("it is from a newer liars-dice; install the latest version"))]
    Newer,
    #[error("{}", t!("a name or a list in it is empty or too long"))]
    Size,
    #[error("{}", t!("its signature does not match"))]
    Signature,
}

impl ClubRecord {
    /// The most bytes in a record's line of JSON.
    pub const MAX_BYTES: usize = 128 << 10;

    /// Signs a statement about `club`. A charter, and a payment outside any club, name the zero hash.
    pub fn sign(signer: &dyn Signer, club: Hash, mut says: Statement) -> Self {
        if let Statement::Ruling { after, keys, upheld, .. } = &mut says {
            after.truncate(MAX_LIST);
            keys.truncate(MAX_LIST);
            upheld.truncate(MAX_LIST);
        }
        let version = says.version();
        let key = signer.key();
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
            Statement::NumberedRuling { keys, upheld, .. } => {
                keys.len().max(upheld.len()) <= MAX_LIST
            }
            Statement::Ruling { after, keys, upheld, .. } => {
                after.len().max(keys.len()).max(upheld.len()) <= MAX_LIST
            }
            Statement::Closing { results } => {
                results.len() <= MAX_RESULTS && results.iter().all(|it| it.cheats.len() < MAX_SEATS)
            }
            Statement::Payment { payers, .. } => payers.len() < MAX_SEATS,
            Statement::Settlement { after, payers, .. } => {
                after.len() <= MAX_LIST && payers.len() < MAX_SEATS
            }
            Statement::Annulment { ties } => ties.len() <= MAX_LIST,
            Statement::Appointment { keys } => keys.len() <= MAX_LIST,
            Statement::Door { after, upheld, .. } => after.len().max(upheld.len()) <= MAX_LIST,
            Statement::Approval(application) => application.fits(),
            Statement::Season { .. }
            | Statement::Merger { .. }
            | Statement::Tie(_)
            | Statement::Receipt(_)
            | Statement::WitnessReceipt { .. } => true,
        };
        let inner_holds = || match says {
            Statement::Tie(request) => request.holds(club),
            Statement::Approval(application) => application.holds(club),
            Statement::WitnessReceipt { receipt, witness, signature } => {
                let says = Statement::Receipt(*receipt);
                let content = (says.version(), club, witness, &says);
                is_signed(*witness, &wire::labelled("club-record", &content), signature)
            }
            _ => true,
        };
        if version != says.version() {
            Err(if version > VERSION { BadRecord::Newer } else { BadRecord::Malformed })
        } else if !fits {
            Err(BadRecord::Size)
        } else if !is_signed(signer, &wire::labelled("club-record", &content), signature)
            || !inner_holds()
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

    /// The receipt in it, if it holds one, and whose word that is.
    pub fn receipt(&self) -> Option<(Receipt, Key)> {
        match *self.says() {
            Statement::Receipt(receipt) => Some((receipt, self.signer())),
            Statement::WitnessReceipt { receipt, witness, .. } => Some((receipt, witness)),
            _ => None,
        }
    }

    /// What a member must sign to pass on this record, if it is a receipt.
    pub fn as_witness_receipt(&self) -> Option<Statement> {
        let Statement::Receipt(receipt) = *self.says() else { return None };
        let signature = self.signed.signature;
        Some(Statement::WitnessReceipt { receipt, witness: self.signer(), signature })
    }
}

pub(crate) fn is_signed(key: Key, bytes: &[u8], signature: &Signature) -> bool {
    ed25519(&key).is_some_and(|verifier| verifier.verify(bytes, signature))
}
