//! Which traffic only repeats or checks, so that a network with few messages to spare can thin it.
//!
//! Such a network passes on every change at once, and a repeat at least every [`SLOWEST_REPEAT`].

use std::time::Duration;

use crate::{
    Nonce, PauseAccount,
    packet::{Note, Packet, Presence, Request, Roster, Said, Sealable, Sealed, Wave},
    wire,
};

const SLOWEST_REPEAT: Duration = Duration::from_secs(25);

/// Someone who repeats themselves is not missed for this long, unless their connection ends.
pub(crate) const LONGEST_SILENCE: Duration = SLOWEST_REPEAT.saturating_mul(2);

fn gist<T: Sealable>(sealed: Sealed<T>, blank: impl FnOnce(T) -> T) -> (Vec<u8>, Vec<u8>) {
    (wire::encode(&(T::LABEL, sealed.key)), wire::encode(&blank(sealed.value)))
}

impl Packet {
    /// For a kind of packet that is repeated every few seconds: who speaks about what, and what they
    /// say, without whatever tells one repeat from the next.
    pub fn gist(self) -> Option<(Vec<u8>, Vec<u8>)> {
        let nonce = Nonce::default();
        match self {
            Self::Roster(it) => Some(gist(it, |it| Roster { serial: 0, ..it })),
            Self::Presence(it) => Some(gist(it, |it| Presence { serial: (0, 0), ..it })),
            Self::Wave(it) if it.value.said.is_none() => Some(gist(it, |it| Wave { nonce, ..it })),
            Self::Note(it) => {
                let calls: Option<Vec<_>> = match &it.value.said {
                    Said::Pauses(accounts) => {
                        Some(accounts.iter().map(PauseAccount::stage).collect())
                    }
                    Said::StillWaiting => None,
                    Said::Chat(_) | Said::Paused(_) | Said::Reaction(_) | Said::SideScore(_) => {
                        return None;
                    }
                };
                Some((wire::encode(&(Note::LABEL, it.key)), wire::encode(&(it.value.place, calls))))
            }
            Self::Messages(_) | Self::Founding(_) | Self::Wave(_) | Self::Farewell(_) => None,
        }
    }
}

impl Request {
    /// Whether it only checks that no gossip was lost.
    pub fn is_probe(&self) -> bool {
        match self {
            Self::Founding => true,
            Self::Sync(summary) => summary.is_probe,
            Self::Log { .. } | Self::Club(_) | Self::Receipts(_) => false,
        }
    }
}
