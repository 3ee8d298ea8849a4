//! A tab's transports: a WebSocket or a circuit, with Noise and yamux.

use libp2p::{
    Multiaddr, PeerId, Swarm, Transport,
    core::transport::{Boxed, OptionalTransport},
    identity::Keypair,
    relay,
    swarm::{self, NetworkBehaviour, SwarmEvent, dummy},
    websocket_websys,
};

use crate::{
    Config, NetError, Reach,
    wire::{
        guard::SecureConnection,
        meter::{Admitted, Metered},
        transport::secure,
    },
};

/// A tab cannot punch holes.
pub(crate) type HolePunch = dummy::Behaviour;

pub(crate) fn hole_punch(_: PeerId) -> HolePunch {
    dummy::Behaviour
}

pub(crate) fn swarm_config() -> swarm::Config {
    swarm::Config::with_executor(wasm_bindgen_futures::spawn_local)
}

pub(crate) fn transport(
    key: &Keypair,
    _: Reach,
    circuits: Option<relay::client::Transport>,
    admitted: Option<Admitted>,
) -> Result<Boxed<SecureConnection>, NetError> {
    let sockets = circuits
        .map_or_else(OptionalTransport::none, OptionalTransport::some)
        .or_transport(websocket_websys::Transport::default())
        .map(move |socket, endpoint| Metered::new(socket, &endpoint, admitted));
    secure(sockets.boxed(), key)
}

/// A tab has no ports.
pub(crate) async fn bind_ports<B: NetworkBehaviour>(
    _: &mut Swarm<B>,
    _: &Config,
) -> Result<(Vec<Multiaddr>, Vec<SwarmEvent<B::ToSwarm>>), NetError> {
    Ok((Vec::new(), Vec::new()))
}
