//! Invites: a table's secret, and perhaps some addresses at which to find it.

mod code;
mod pack;
mod secret;

use std::{fmt, str::FromStr};

use data_encoding::BASE32_NOPAD_NOCASE;
use libp2p::Multiaddr;

use code::{Code, WORDS};
pub(crate) use secret::Secret;

/// No real invite comes near this many bytes of text.
const MAX_TEXT: usize = 8 * 1024;

/// The way into one table.
///
/// [`code`](Self::code) gives the short form, for reading aloud, and `Display` the full form,
/// which adds addresses. `FromStr` reads either, as people paste them.
#[derive(Clone)]
pub struct Invite {
    code: Code,
    addresses: Vec<Multiaddr>,
    /// Made by this process, so there is nobody to look for yet.
    pub(crate) is_new: bool,
}

/// Why some text is no invite.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum InviteError {
    /// Words are missing.
    #[error("an invite starts with {WORDS} words, and this has {0}. Copy the whole of it")]
    TooFewWords(usize),
    /// A word is not on the list.
    #[error(
        "word {position} of the invite, {word:?}, is not a code word. Did you mean {nearest:?}?"
    )]
    UnknownWord {
        /// Counted from 1.
        position: usize,
        /// As typed.
        word: String,
        /// The most similar word on the list.
        nearest: &'static str,
    },
    /// Every word is on the list, but the last does not match the others.
    #[error("one of the invite's words is wrong, or two are swapped. Check them with your friend")]
    WrongWord,
    /// What follows the words is damaged.
    #[error(
        "the part of the invite after the words is cut short or mistyped. Copy it again, or use \
         the {WORDS} words alone"
    )]
    Damaged,
    /// A later version wrote it.
    #[error("this invite is from a newer liars-dice. Install the latest version")]
    Newer,
    /// Far too much text.
    #[error("this is too long to be an invite. Paste the invite alone")]
    TooLong,
}

impl Invite {
    /// A new table's invite, from the operating system's randomness.
    pub fn generate() -> Self {
        Self { code: Code::generate(), addresses: Vec::new(), is_new: true }
    }

    /// The short form: words joined by hyphens.
    pub fn code(&self) -> String {
        self.code.words().join("-")
    }

    /// Adds addresses, each ending in `/p2p/<id>`. A host name is resolved only by a peer that has a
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

    /// Where the table can be reached. A short code has none.
    pub fn addresses(&self) -> &[Multiaddr] {
        &self.addresses
    }

    /// Whether both carry the same secret.
    pub fn same_table(&self, other: &Self) -> bool {
        self.code == other.code
    }

    /// The same table, with no addresses.
    pub(crate) fn bare(&self) -> Self {
        Self { code: self.code, addresses: Vec::new(), is_new: false }
    }

    fn from_tokens<'a>(tokens: impl Iterator<Item = &'a str>) -> Result<Self, InviteError> {
        let tokens: Vec<_> = tokens.filter(|token| !token.is_empty()).collect();
        let (words, rest) = tokens.split_at(tokens.len().min(WORDS));
        let code = Code::from_words(words)?;
        let addresses = if rest.is_empty() {
            Vec::new()
        } else {
            let bytes = BASE32_NOPAD_NOCASE.decode(rest.concat().as_bytes());
            pack::unpack(&bytes.map_err(|_| InviteError::Damaged)?)?
        };
        Ok(Self { code, addresses, is_new: false })
    }
}

impl FromStr for Invite {
    type Err = InviteError;

    fn from_str(text: &str) -> Result<Self, InviteError> {
        if text.len() > MAX_TEXT {
            return Err(InviteError::TooLong);
        }
        let text = text.to_lowercase();
        let text = without_command(&text);
        let is_gap = |c: char| !c.is_alphanumeric();
        Self::from_tokens(text.split(is_gap)).or_else(|error| {
            // A line may have been wrapped in the middle of a word.
            let unwrapped: String = text.split_whitespace().collect();
            Self::from_tokens(unwrapped.split(is_gap)).map_err(|_| error)
        })
    }
}

/// People paste the whole command that they were sent, flags and all.
fn without_command(text: &str) -> &str {
    let Some((_, command)) = text.split_once("liars-dice") else {
        return text;
    };
    let after = ["join ", "watch "].into_iter().filter_map(|verb| command.split_once(verb));
    let arguments = after.min_by_key(|(before, _)| before.len());
    let arguments = arguments.map_or(command, |(_, arguments)| arguments);
    arguments.split(" --").next().unwrap_or(arguments)
}

impl fmt::Display for Invite {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.code())?;
        if !self.addresses.is_empty() {
            let packed = BASE32_NOPAD_NOCASE.encode(&pack::pack(&self.addresses));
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
