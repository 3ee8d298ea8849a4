//! The swarm and its transports: QUIC, and TCP or a circuit with Noise and yamux.

use std::{collections::VecDeque, time::Duration};

use futures::future::Either;
use libp2p::{
    Swarm, Transport,
    core::{
        muxing::StreamMuxerBox,
        transport::{Boxed, OptionalTransport, dummy::DummyTransport},
        upgrade::Version,
    },
    dns, identify,
    identity::Keypair,
    noise, quic, relay,
    swarm::{self, NetworkBehaviour},
    tcp, yamux,
};

use super::{
    guard::{Connection, Dials, Guard},
    meter::{Admitted, Metered},
};
use crate::{NetError, Reach};

const HANDSHAKE_TIMEOUT: Duration = Duration::from_secs(10);
/// For connections that nothing keeps alive, as to a DHT node.
const IDLE_TIMEOUT: Duration = Duration::from_secs(30);
/// Streams on one connection. A connection to a relay needs one for each other peer.
const MAX_STREAMS: u32 = 96;
/// What QUIC buffers for one connection, in bytes.
const QUIC_WINDOW: u32 = 1024 * 1024;
/// Inbound handshakes at once.
const PLAYER_HANDSHAKES: usize = 64;
const RELAY_HANDSHAKES: usize = 512;

/// Whom a transport serves.
pub(crate) enum Kind {
    Player { circuits: Option<relay::client::Transport>, admitted: Admitted, dials: Dials },
    Relay,
}

impl Kind {
    /// One that admits nobody.
    pub(crate) fn visitor(circuits: Option<relay::client::Transport>) -> Self {
        Self::Player { circuits, admitted: Admitted::default(), dials: Dials::default() }
    }
}

pub(crate) fn swarm<B: NetworkBehaviour>(
    key: &Keypair,
    reach: Reach,
    kind: Kind,
    behaviour: B,
) -> Result<Swarm<B>, NetError> {
    let config = swarm::Config::with_tokio_executor().with_idle_connection_timeout(IDLE_TIMEOUT);
    Ok(Swarm::new(transport(key, reach, kind)?, behaviour, key.public().to_peer_id(), config))
}

fn transport(key: &Keypair, reach: Reach, kind: Kind) -> Result<Boxed<Connection>, NetError> {
    let (circuits, admitted, dials, max_handshakes) = match kind {
        Kind::Player { circuits, admitted, dials } => {
            (circuits, Some(admitted), dials, PLAYER_HANDSHAKES)
        }
        Kind::Relay => (None, None, Dials::default(), RELAY_HANDSHAKES),
    };
    let noise = noise::Config::new(key).map_err(|error| NetError::Setup(error.to_string()))?;
    let mut yamux = yamux::Config::default();
    yamux.set_max_num_streams(MAX_STREAMS as usize);
    let mut quic = quic::Config::new(key);
    quic.max_concurrent_stream_limit = MAX_STREAMS;
    quic.max_connection_data = QUIC_WINDOW;
    quic.max_stream_data = QUIC_WINDOW / 4;

    // Only relays and the DHT's bootstrap nodes go by host names.
    let needs_names = circuits.is_some() && reach != Reach::Loopback;
    let circuits = circuits.map_or_else(OptionalTransport::none, OptionalTransport::some);
    let mut inner = circuits
        .or_transport(tcp::tokio::Transport::new(tcp::Config::new().nodelay(true)))
        .map(move |socket, endpoint| Metered::new(socket, &endpoint, admitted))
        .upgrade(Version::V1Lazy)
        .authenticate(noise)
        .multiplex(yamux)
        .timeout(HANDSHAKE_TIMEOUT)
        .or_transport(quic::tokio::Transport::new(quic))
        .map(|connection, _| match connection {
            Either::Left((peer, muxer)) => (peer, StreamMuxerBox::new(muxer)),
            Either::Right((peer, muxer)) => (peer, StreamMuxerBox::new(muxer)),
        })
        .boxed();
    // A LAN with no name server still has games: host names are then not dialled.
    let has_names = || dns::tokio::Transport::system(DummyTransport::<()>::new()).is_ok();
    if needs_names && has_names() {
        let names = dns::tokio::Transport::system(inner);
        inner = names.map_err(|error| NetError::Setup(error.to_string()))?.boxed();
    }
    Ok(Guard { inner, reach, dials, max_handshakes, handshakes: VecDeque::new() }.boxed())
}

/// Tells the other end what address it is seen at, which hole punching needs, and little else.
pub(crate) fn identify(key: &Keypair) -> identify::Behaviour {
    let config = identify::Config::new("/liars-dice/1".into(), key.public());
    let config = config.with_agent_version("liars-dice".into());
    identify::Behaviour::new(config.with_hide_listen_addrs(true).with_cache_size(0))
}
