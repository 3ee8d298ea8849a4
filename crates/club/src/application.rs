//! A key's answer to "who are you?", which a member can then approve.

use liars_dice_protocol::{Hash, Key, Nonce, Signature, Signer, Text, wire};
use serde::{Deserialize, Serialize};

use crate::record::is_signed;

/// Who a key says that it is.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Applicant {
    /// The member who has this other key.
    Member(Key),
    /// Someone new, of this name.
    Newcomer(Text),
}

/// A key's own wish to belong to a club.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Application {
    /// The key that asks.
    pub key: Key,
    /// Who it says that it is.
    pub who: Applicant,
    /// Lets the same be asked again, after a refusal or an annulment.
    nonce: Nonce,
    signature: Signature,
}

impl Application {
    /// Applies to `club` with the key of `signer`.
    pub fn sign(signer: &dyn Signer, club: Hash, who: Applicant, nonce: Nonce) -> Self {
        let key = signer.key();
        let signature = signer.sign(&Self::signed_bytes(club, key, &who, nonce));
        Self { key, who, nonce, signature }
    }

    fn signed_bytes(club: Hash, key: Key, who: &Applicant, nonce: Nonce) -> Vec<u8> {
        wire::labelled("club-application", &(club, key, who, nonce))
    }

    /// What an answer to it names, so that the answer cannot fall on a later one.
    pub fn id(&self) -> Hash {
        wire::hash("club-application-id", self)
    }

    pub(crate) fn fits(&self) -> bool {
        !matches!(&self.who, Applicant::Newcomer(name) if !name.fits(Text::MAX_NAME))
    }

    pub(crate) fn holds(&self, club: Hash) -> bool {
        let bytes = Self::signed_bytes(club, self.key, &self.who, self.nonce);
        is_signed(self.key, &bytes, &self.signature)
    }
}
