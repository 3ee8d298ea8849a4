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
    /// Every address of the invite failed, and nobody is connected.
    #[error(
        "nobody answers at the invite's addresses. Check that the table is still open. If your \
         friend is on another network, both of you can add --network internet, or share a --relay"
    )]
    Unreachable,
    /// The invite is a code with no addresses, and discovery has found nobody who holds it.
    #[error(
        "no table with this code was found. Check that it is still open, and ask for the full \
         invite. If your friend is on another network, both of you can add --network internet, \
         or share a --relay"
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
    /// A relay that was asked for does not answer, or gives no reservation.
    #[error(
        "the relay does not answer, or has no room. Check its address and that it is running; \
         `liars-dice doctor --relay ADDRESS` tests it"
    )]
    RelayUnreachable,
}

impl Trouble {
    /// Whether a newcomer who is connected to nobody should give up.
    pub fn bars_joining(&self) -> bool {
        !matches!(self, Self::RelayUnreachable)
    }
}
