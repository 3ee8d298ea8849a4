//! Invites: a table's secret, and perhaps some addresses at which to find it.

mod code;
mod find;
mod mistake;
mod pack;
mod secret;
mod text;

use std::{fmt, str::FromStr};

use data_encoding::BASE32_NOPAD_NOCASE;
use liars_dice_language::t;
use libp2p::Multiaddr;

use crate::{NostrRelay, Reach, address::Address};
use code::{Code, WORDS};
pub(crate) use secret::Secret;

/// The most bytes of text that are searched for an invite.
const MAX_TEXT: usize = 32 * 1024;

/// The way into one table.
///
/// [`code`](Self::code) gives the short form, for reading aloud, and `Display` the full form,
/// which adds addresses. `FromStr` finds either in a pasted text, whatever words surround it and
/// however a chat program or a mail client has wrapped, quoted or escaped it.
#[derive(Clone)]
pub struct Invite {
    code: Code,
    addresses: Vec<Multiaddr>,
    /// The table was opened with [`Reach::Internet`].
    pub(crate) is_on_internet: bool,
    /// Made by this process, so there is nobody to look for yet.
    pub(crate) is_new: bool,
}

/// Why some text is no invite.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum InviteError {
    /// Words are missing.
    #[error("{}", t!("an invite starts with {words} words, and this has {count}. Copy the whole of it", words = WORDS, count = .0))]
    TooFewWords(usize),
    /// A word is not on the list.
    #[error(
        "{}", t!("word {position} of the invite, {word}, is not a code word. Did you mean {nearest}?", position, word = format_args!("{word:?}"), nearest = format_args!("{nearest:?}")))]
    UnknownWord {
        /// Counted from 1.
        position: usize,
        /// As typed.
        word: String,
        /// The most similar word on the list.
        nearest: &'static str,
    },
    /// The text ends in the middle of the last word.
    #[error("{}", t!("the invite is cut short in its last word. Copy the whole of it, or ask for it again"))]
    CutShort,
    /// Every word is on the list, but the last does not match the others.
    #[error("{}", t!("one of the invite's words is wrong, or two are swapped. Check them with your friend"))]
    WrongWord,
    /// What follows the words is damaged.
    #[error(
        "{}", t!("the part of the invite after the words is cut short or mistyped. Copy it again, or use \
         the {words} words alone", words = WORDS))]
    Damaged,
    /// A later version wrote it.
    #[error("{}", t!("this invite is from a newer liars-dice. Install the latest version"))]
    Newer,
    /// Far too much text.
    #[error("{}", t!("this is too long to be an invite. Paste the invite alone"))]
    TooLong,
    /// The text holds nothing like an invite.
    #[error(
        "{}", t!("there is no invite in this text. An invite starts with {words} words joined by hyphens; \
         ask your friend to send it again", words = WORDS))]
    Missing,
    /// The text holds invites to more than one table.
    #[error("{}", t!("this text holds invites to different tables. Paste only the one that you want"))]
    Several,
}

impl Invite {
    /// A new table's invite, from the operating system's randomness.
    pub fn generate() -> Self {
        Self { is_new: true, ..Self::of(Code::generate()) }
    }

    /// The invite that everyone who holds `secret` can work out.
    pub fn derived_from(secret: &[u8; 32]) -> Self {
        Self::of(Code::derived_from(secret))
    }

    fn of(code: Code) -> Self {
        Self { code, addresses: Vec::new(), is_on_internet: false, is_new: false }
    }

    /// The short form: words joined by hyphens.
    pub fn code(&self) -> String {
        self.code.words().join("-")
    }

    /// Adds addresses, each ending in `/p2p/<id>` or naming a Nostr relay. A peer's host name is resolved only by a peer that has a
    /// relay, or [`Reach::Internet`](crate::Reach::Internet).
    #[must_use]
    pub fn with_addresses(mut self, addresses: Vec<Multiaddr>) -> Self {
        for address in addresses {
            if !address.is_empty() && !self.addresses.contains(&address) {
                self.addresses.push(address);
            }
        }
        self
    }

    /// Adds Nostr relays on which the table meets.
    #[must_use]
    pub fn with_nostr(self, relays: &[NostrRelay]) -> Self {
        self.with_addresses(relays.iter().map(NostrRelay::multiaddr).collect())
    }

    /// Its Nostr relays, unless it has any other address.
    pub fn nostr_alone(&self) -> Option<Vec<NostrRelay>> {
        self.addresses.iter().map(NostrRelay::of).collect()
    }

    /// Where the table can be reached. A short code has none.
    pub fn addresses(&self) -> &[Multiaddr] {
        &self.addresses
    }

    /// The reach to join with, for a player who has not chosen one. A short code does not say.
    pub fn reach(&self) -> Option<Reach> {
        if self.addresses.is_empty() {
            None
        } else if self.is_on_internet {
            Some(Reach::Internet)
        } else if self.addresses.iter().all(Address::is_loopback) {
            Some(Reach::Loopback)
        } else {
            Some(Reach::Lan)
        }
    }

    /// Whether both carry the same secret.
    pub fn same_table(&self, other: &Self) -> bool {
        self.code == other.code
    }

    /// The same table, with no addresses.
    pub(crate) fn bare(&self) -> Self {
        Self::of(self.code)
    }
}

impl FromStr for Invite {
    type Err = InviteError;

    fn from_str(text: &str) -> Result<Self, InviteError> {
        if text.len() > MAX_TEXT {
            return Err(InviteError::TooLong);
        }
        find::invite(text)
    }
}

impl fmt::Display for Invite {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.code())?;
        if !self.addresses.is_empty() {
            let packed = pack::pack(&self.addresses, self.is_on_internet);
            let packed = BASE32_NOPAD_NOCASE.encode(&packed);
            write!(f, "-{}", packed.to_lowercase())?;
        }
        Ok(())
    }
}

impl fmt::Debug for Invite {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Invite").field("addresses", &self.addresses).finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests;
