//! A process's transports: QUIC, and TCP, a tab's WebSocket or a circuit with Noise and yamux.

use futures::future::Either;
use libp2p::{
    Multiaddr, PeerId, Swarm, Transport,
    core::{
        muxing::StreamMuxerBox,
        transport::{Boxed, OptionalTransport, dummy::DummyTransport},
    },
    dcutr, dns,
    identity::Keypair,
    quic, relay,
    swarm::{self, NetworkBehaviour, SwarmEvent},
    tcp,
};

use super::{TabSockets, routed::RoutedQuic};
use crate::{
    Config, NetError, Reach,
    address::Address,
    listen::Ports,
    wire::{
        guard::SecureConnection,
        meter::{Admitted, Metered},
        transport::{MAX_STREAMS, secure},
    },
};

/// What QUIC buffers for one connection, in bytes.
const QUIC_WINDOW: u32 = 1024 * 1024;

pub(crate) type HolePunch = dcutr::Behaviour;

pub(crate) fn hole_punch(me: PeerId) -> HolePunch {
    dcutr::Behaviour::new(me)
}

pub(crate) fn swarm_config() -> swarm::Config {
    swarm::Config::with_tokio_executor()
}

/// WebSocket addresses are kept and passed on for the sake of tabs, but never dialled.
pub(crate) fn for_dialing(address: Multiaddr) -> Option<Multiaddr> {
    (!address.is_websocket()).then_some(address)
}

pub(crate) fn transport(
    key: &Keypair,
    reach: Reach,
    circuits: Option<relay::client::Transport>,
    admitted: Option<Admitted>,
    tabs: TabSockets,
) -> Result<Boxed<SecureConnection>, NetError> {
    let mut quic = quic::Config::new(key);
    quic.max_concurrent_stream_limit = MAX_STREAMS;
    quic.max_connection_data = QUIC_WINDOW;
    quic.max_stream_data = QUIC_WINDOW / 4;

    // Only relays and the DHT's bootstrap nodes go by host names.
    let needs_names = circuits.is_some() && reach != Reach::Loopback;
    let sorter = tabs.clone();
    let tcp = tcp::tokio::Transport::new(tcp::Config::new().nodelay(true))
        .and_then(move |socket, endpoint| sorter.sort(socket, endpoint));
    let sockets = circuits
        .map_or_else(OptionalTransport::none, OptionalTransport::some)
        .or_transport(tcp)
        .or_transport(tabs)
        .map(move |socket, endpoint| Metered::new(socket, &endpoint, admitted));
    let all = secure(sockets.boxed(), key)?
        .or_transport(RoutedQuic(quic::tokio::Transport::new(quic)))
        .map(|connection, _| match connection {
            Either::Left(connection) => connection,
            Either::Right((peer, muxer)) => (peer, StreamMuxerBox::new(muxer)),
        })
        .boxed();
    // A LAN with no name server still has games: host names are then not dialled.
    let has_names = || dns::tokio::Transport::system(DummyTransport::<()>::new()).is_ok();
    if needs_names && has_names() {
        let with_names = dns::tokio::Transport::system(all);
        return Ok(with_names.map_err(|error| NetError::Setup(error.to_string()))?.boxed());
    }
    Ok(all)
}

/// Returns what was bound, with the real ports, and the events that came meanwhile.
pub(crate) async fn bind_ports<B: NetworkBehaviour>(
    swarm: &mut Swarm<B>,
    config: &Config,
) -> Result<(Vec<Multiaddr>, Vec<SwarmEvent<B::ToSwarm>>), NetError> {
    let earlier = config.saved.as_ref().map_or(&[][..], |saved| &saved.listen);
    Ports { reach: config.reach, asked: &config.listen, earlier }.listen(swarm).await
}
