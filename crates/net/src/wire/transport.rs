//! Builds a swarm on the platform's transports, with the same limits everywhere.

use std::{collections::VecDeque, sync::Arc, time::Duration};

use futures::{AsyncRead, AsyncWrite};
use libp2p::{
    Swarm, Transport,
    core::{transport::Boxed, upgrade::Version},
    identify,
    identity::Keypair,
    noise, relay,
    swarm::NetworkBehaviour,
    yamux,
};

use super::{
    guard::{Dials, Guard, SecureConnection},
    meter::Admitted,
};
use crate::{
    NetError, Reach,
    platform::{self, TabSockets},
};

/// What this program calls itself to its peers.
pub(crate) const AGENT: &str = "liars-dice";
const HANDSHAKE_TIMEOUT: Duration = Duration::from_secs(10);
/// For connections that nothing keeps alive, as to a DHT node.
const IDLE_TIMEOUT: Duration = Duration::from_secs(30);
/// Streams on one connection. A connection to a relay needs one for each other peer.
pub(crate) const MAX_STREAMS: u32 = 96;
/// Inbound handshakes at once.
const PLAYER_HANDSHAKES: usize = 64;
const RELAY_HANDSHAKES: usize = 512;

/// Changes each connection before the swarm has it.
pub(crate) type ConnectionWrapper = Arc<dyn Fn(SecureConnection) -> SecureConnection + Send + Sync>;

/// Whom a transport serves.
pub(crate) enum Kind {
    Player { circuits: Option<relay::client::Transport>, admitted: Admitted, dials: Dials },
    Relay(ConnectionWrapper),
}

impl Kind {
    /// A player's transport that admits nobody, for looking at the network.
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
    swarm_with_tabs(key, reach, kind, TabSockets::default(), behaviour)
}

/// For a caller that hands WebSockets over, or needs to know which connections are tabs.
pub(crate) fn swarm_with_tabs<B: NetworkBehaviour>(
    key: &Keypair,
    reach: Reach,
    kind: Kind,
    tabs: TabSockets,
    behaviour: B,
) -> Result<Swarm<B>, NetError> {
    let (inner, dials, max_handshakes) = match kind {
        Kind::Player { circuits, admitted, dials } => (
            platform::transport(key, reach, circuits, Some(admitted), tabs)?,
            dials,
            PLAYER_HANDSHAKES,
        ),
        Kind::Relay(wrap) => {
            let inner = platform::transport(key, reach, None, None, tabs)?;
            (
                inner.map(move |connection, _| wrap(connection)).boxed(),
                Dials::default(),
                RELAY_HANDSHAKES,
            )
        }
    };
    let guard = Guard { inner, reach, dials, max_handshakes, handshakes: VecDeque::new() };
    let config = platform::swarm_config().with_idle_connection_timeout(IDLE_TIMEOUT);
    Ok(Swarm::new(guard.boxed(), behaviour, key.public().to_peer_id(), config))
}

/// Puts Noise and yamux on plain byte streams.
pub(crate) fn secure<S: AsyncRead + AsyncWrite + Unpin + Send + 'static>(
    sockets: Boxed<S>,
    key: &Keypair,
) -> Result<Boxed<SecureConnection>, NetError> {
    let noise = noise::Config::new(key).map_err(|error| NetError::Setup(error.to_string()))?;
    let mut yamux = yamux::Config::default();
    yamux.set_max_num_streams(MAX_STREAMS as usize);
    let upgraded = sockets.upgrade(Version::V1Lazy).authenticate(noise).multiplex(yamux);
    Ok(upgraded.timeout(HANDSHAKE_TIMEOUT).boxed())
}

/// Tells the other end what address it is seen at, which hole punching needs, and little else.
pub(crate) fn identify(key: &Keypair) -> identify::Behaviour {
    let config = identify::Config::new("/liars-dice/1".into(), key.public());
    let config = config.with_agent_version(AGENT.into());
    identify::Behaviour::new(config.with_hide_listen_addrs(true).with_cache_size(0))
}
