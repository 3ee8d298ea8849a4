//! What can go wrong, each with its cause and the next step.

use libp2p::Multiaddr;

/// Why the network could not start.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum NetError {
    /// An address could not be bound.
    #[error(
        "cannot listen on {address}: {cause}. Pass another address to --listen, or leave it out"
    )]
    Listen {
        /// The address.
        address: Multiaddr,
        /// What the system said.
        cause: String,
    },
    /// An address is beyond [`Reach::Loopback`](crate::Reach::Loopback).
    #[error(
        "{0} is not on loopback, which is all that --network loopback allows. Use --network lan"
    )]
    OutOfReach(Multiaddr),
    /// A relay or bootstrap address does not say who answers there.
    #[error("{0} does not end in /p2p/<id>. Use a whole line that `liars-dice relay` printed")]
    NoPeerId(Multiaddr),
    /// An address is of a kind that nobody could dial.
    #[error("nobody could dial {0}. Write /ip4/HOST/tcp/PORT or /ip4/HOST/udp/PORT/quic-v1")]
    NotDialable(Multiaddr),
    /// The system refused something that the network needs.
    #[error("cannot set up the network: {0}. Run `liars-dice doctor` to see what works here")]
    Setup(String),
}

/// Something that the player should know. The network goes on trying.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Trouble {
    /// Every address of the invite failed, and neither a relay nor the internet was tried.
    #[error(
        "nobody answers at the invite's addresses. Check that the table is still open, and that \
         your friend's firewall lets liars-dice in. If your friend is on another network, both of \
         you can add --network internet, or share a --relay"
    )]
    Unreachable,
    /// The invite is a code, and nobody on this network holds it.
    #[error(
        "no table with this code was found on this network. Check that it is still open, and ask \
         for the full invite. If your friend is on another network, both of you can add \
         --network internet, or share a --relay"
    )]
    NotFound,
    /// The peer that the invite names is at another table.
    #[error("the peer at the invite's address is at another table. Ask for a fresh invite")]
    WrongSecret,
    /// The table speaks another version of the protocol.
    #[error(
        "the table speaks another version of the protocol. Both of you should install the latest \
         liars-dice"
    )]
    OtherVersion,
    /// The table has no room for another connection.
    #[error("the table is full, spectators included. Try again when someone has left")]
    Full,
    /// A relay that was asked for does not answer.
    #[error(
        "the relay does not answer, or has no room. Check its address and that it is running; \
         `liars-dice doctor --relay ADDRESS` tests it"
    )]
    RelayUnreachable,
    /// A relay that was asked for answers, but gives no reservation.
    #[error(
        "the relay answers, but has no room for another player. It will be asked again from time \
         to time; another relay may be quicker"
    )]
    RelayFull,
    /// The invite is a code, and a relay that answers knows no table by it.
    #[error(
        "the relay answers, but no table with this code was found there. Check that the table is \
         still open and uses the same relay, or ask for the full invite"
    )]
    NotFoundAtRelay,
    /// The invite's relay answers, but the table cannot be reached through it.
    #[error(
        "the relay answers, but nobody answers through it at the invite's addresses. Check that \
         the table is still open, and ask for a fresh invite"
    )]
    GoneFromRelay,
    /// The table was to be reached through a relay, and none answers.
    #[error(
        "the table's relay does not answer. Ask whoever runs it to check it, or have your friend \
         open the table with another relay"
    )]
    TableRelayDown,
    /// No node of the DHT answered.
    #[error(
        "no node of the public DHT answers, so the table could not be looked up. Check that this \
         machine is online. If this network blocks the DHT, try another, such as a phone's hotspot"
    )]
    DhtUnreachable,
    /// The invite is a code, and the DHT knows no table by it.
    #[error(
        "the public DHT answers, but no table with this code was found in it. Ask your friend \
         whether their lobby says that friends elsewhere can join, and ask for the full invite"
    )]
    NotFoundInDht,
    /// The invite's addresses failed, and the DHT knows no others.
    #[error(
        "nobody answers at the invite's addresses, and the public DHT knows no others. Ask your \
         friend whether the table is still open, and whether their lobby says that friends \
         elsewhere can join"
    )]
    GoneFromInternet,
    /// A relay or the DHT gave addresses for the table, and none of them answered.
    #[error(
        "the table was found, but no connection to it could be made. It may have closed. If it \
         is still open, ask your friend to open a new one, or try from another network"
    )]
    FoundButUnreachable,
    /// The invite names another machine, and the reach is loopback.
    #[error(
        "the table is not on this machine's loopback, which is all that your network setting \
         allows. Add --network lan"
    )]
    NeedsLan,
    /// The table is on the internet, and could not be reached with the lesser reach that was set.
    #[error(
        "nobody answers at the invite's addresses, and your network setting does not allow \
         looking for the table on the internet. Add --network internet"
    )]
    NeedsInternet,
    /// A relay that was asked for a witness sends none.
    #[error(
        "the relay sends no witness: it was started without --witness, or has no room. A friend \
         can take the place with `liars-dice witness INVITE`"
    )]
    NoRelayWitness,
}

impl Trouble {
    /// Whether a newcomer who is connected to nobody should give up.
    pub fn bars_joining(&self) -> bool {
        !matches!(self, Self::RelayUnreachable | Self::RelayFull | Self::NoRelayWitness)
    }

    /// Whether a code was not found, and [`Reach::Internet`](crate::Reach::Internet) has yet to be
    /// tried.
    pub fn may_be_on_the_internet(&self) -> bool {
        matches!(self, Self::NotFound | Self::NotFoundAtRelay)
    }
}
