//! What can go wrong, each with its cause and the next step.

use liars_dice_language::t;
use libp2p::Multiaddr;

use crate::Reach;

/// Why the network could not start.
#[derive(Debug, thiserror::Error)]
pub enum NetError {
    /// An address could not be bound.
    #[error(
        "{}", t!("cannot listen on {address}: {cause}. Pass another address to --listen, or leave it out", address, cause))]
    Listen {
        /// The address.
        address: Multiaddr,
        /// What the system said.
        cause: String,
    },
    /// An address is beyond [`Reach::Loopback`](crate::Reach::Loopback).
    #[error(
        "{}", t!("{address} is not on loopback, which is all that --network loopback allows. Use \
         --network lan", address = .0))]
    OutOfReach(Multiaddr),
    /// A Nostr relay or a STUN server is beyond the reach, or is no host at all.
    #[error("{}", t!("{server} cannot be reached with --network {network}. Name another server, or another \
         network", server = .0, network = .1))]
    ServerOutOfReach(String, Reach),
    /// A relay or bootstrap address does not say who answers there.
    #[error("{}", t!("{address} does not end in /p2p/<id>. Use a whole line that `liars-dice relay` printed", address = .0))]
    NoPeerId(Multiaddr),
    /// An address is of a kind that nobody could dial.
    #[error("{}", t!("nobody could dial {address}. Write /ip4/HOST/tcp/PORT or /ip4/HOST/udp/PORT/quic-v1", address = .0))]
    NotDialable(Multiaddr),
    /// The system refused something that the network needs.
    #[error("{}", t!("cannot set up the network: {why}. Run `liars-dice doctor` to see what works here", why = .0))]
    Setup(String),
}
