//! Who can reach a table, in words for its organiser.

use std::fmt;

use liars_dice_language::t;
use serde::Serialize;

/// Who can reach this peer, as far as it has been able to confirm. `Display` gives the words.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Reachability {
    /// The reach is loopback.
    ThisMachine,
    /// The reach is the LAN, and there is no relay.
    ThisNetwork,
    /// A relay or a public port is being arranged.
    Preparing,
    /// A relay that the player or the invite named has given a reservation.
    ThroughRelay,
    /// There is a public relay or port, but the DHT does not list the table yet.
    ByInvite,
    /// There is a public relay or port, and the DHT was seen to list the table.
    ByCode,
    /// The relay that was named does not answer, or has no room.
    RelayFailed,
    /// No node of the DHT answers.
    NoDht,
    /// The DHT answers, but none of its nodes has agreed to relay.
    NoPublicRelay,
    /// A Nostr relay that the invite names passes on our events.
    ThroughNostr,
    /// No Nostr relay does.
    NoNostrRelay,
}

impl Reachability {
    /// Whether a better answer is expected within moments.
    pub fn is_pending(self) -> bool {
        matches!(self, Self::Preparing | Self::ByInvite)
    }

    /// Whether friends elsewhere were meant to get in, and cannot. The network goes on trying.
    pub fn has_failed(self) -> bool {
        matches!(self, Self::RelayFailed | Self::NoDht | Self::NoPublicRelay | Self::NoNostrRelay)
    }
}

impl fmt::Display for Reachability {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::ThisMachine => t!("Only players on this machine can join."),
            Self::ThisNetwork => {
                t!("Friends on this network can join. For others, use --network internet.")
            }
            Self::Preparing => t!("Friends elsewhere cannot join yet. Opening a way in for them."),
            Self::ThroughRelay => {
                t!("Friends elsewhere can join through the relay, by the full invite.")
            }
            Self::ByInvite => {
                t!("Friends elsewhere can join by the latest invite, but not yet by the code.")
            }
            Self::ByCode => t!("Friends elsewhere can join, by the code or the invite."),
            Self::RelayFailed => {
                t!("Friends elsewhere cannot join: the relay does not answer, or is full. Check it, \
                 or use another.")
            }
            Self::NoDht => {
                t!("Friends elsewhere cannot join: the public DHT does not answer. Check that this \
                 machine is online, or try another network.")
            }
            Self::NoPublicRelay => {
                t!("Friends elsewhere cannot join: no public relay has room so far. Wait, or let a \
                 friend open the table.")
            }
            Self::ThroughNostr => t!("Friends elsewhere can join, by the link or the full invite."),
            Self::NoNostrRelay => {
                t!("Friends elsewhere cannot join: no Nostr relay answers. Check that you are online, \
                 and then try another network or other relays.")
            }
        })
    }
}
