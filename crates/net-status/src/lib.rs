//! What the network finds, as plain values. `net` reports them and `view` words them, and neither
//! of those crates knows the other.

/// Whether a tab on this network is likely to reach other tabs without a relay.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DirectPath {
    /// The STUN servers that answer all see one address.
    Likely,
    /// They see different ones, as they do behind a symmetric NAT.
    SymmetricNat,
    /// None answers, as happens where UDP is blocked.
    NoStunServer,
}

/// Something that the player should know. The network goes on trying.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trouble {
    /// Every address of the invite failed, and neither a relay nor the internet was tried.
    Unreachable,
    /// The invite is a code, and nobody on this network holds it.
    NotFound,
    /// The peer that the invite names is at another table.
    WrongSecret,
    /// The table that a newcomer looked for runs an earlier release.
    OlderTable,
    /// The table that a newcomer looked for runs a later release.
    NewerTable,
    /// Someone who came to this table, or to whom this player returns, runs an earlier release.
    OlderPeer,
    /// Someone who came to this table, or to whom this player returns, runs a later release.
    NewerPeer,
    /// The table has no room for another connection.
    Full,
    /// A relay that was asked for does not answer.
    RelayUnreachable,
    /// A relay that was asked for answers, but gives no reservation.
    RelayFull,
    /// The invite is a code, and a relay that answers knows no table by it.
    NotFoundAtRelay,
    /// The invite's relay answers, but the table cannot be reached through it.
    GoneFromRelay,
    /// The table was to be reached through a relay, and none answers.
    TableRelayDown,
    /// No node of the DHT answered.
    DhtUnreachable,
    /// The invite is a code, and the DHT knows no table by it.
    NotFoundInDht,
    /// The invite's addresses failed, and the DHT knows no others.
    GoneFromInternet,
    /// A relay or the DHT gave addresses for the table, and none of them answered.
    FoundButUnreachable,
    /// The invite names another machine, and the reach is loopback.
    NeedsLan,
    /// The table is on the internet, and could not be reached with the lesser reach that was set.
    NeedsInternet,
    /// A relay that was asked for a witness sends none.
    NoRelayWitness,
    /// The table was to be reached through Nostr relays, and none answers.
    NoNostrRelay,
    /// Nostr relays answer, but nobody at the table answers through them.
    NotFoundOnNostr,
    /// The Nostr relays through which someone was reached have all stopped answering.
    NostrOutage,
}

impl Trouble {
    /// Whether a newcomer who is connected to nobody should give up.
    pub fn bars_joining(self) -> bool {
        use Trouble::*;
        !matches!(
            self,
            RelayUnreachable | RelayFull | NoRelayWitness | NostrOutage | OlderPeer | NewerPeer
        )
    }

    /// Whether a code was not found, and the internet has yet to be tried.
    pub fn may_be_on_the_internet(self) -> bool {
        matches!(self, Self::NotFound | Self::NotFoundAtRelay)
    }

    /// Whether the table may only be away for now, as a phone is while its owner sends the link.
    pub fn may_be_asleep(self) -> bool {
        use Trouble::*;
        matches!(self, NotFoundAtRelay | GoneFromRelay | FoundButUnreachable | NotFoundOnNostr)
    }
}
