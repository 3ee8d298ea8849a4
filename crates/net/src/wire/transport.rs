//! QUIC, and TCP with Noise, behind the two rules that nothing above them may break: where a peer
//! may dial, and how many handshakes strangers may keep open.

use std::{
    collections::VecDeque,
    io,
    net::IpAddr,
    pin::Pin,
    task::{Context, Poll},
    time::Duration,
};

use futures::{
    FutureExt,
    channel::oneshot,
    future::{self, BoxFuture, Either},
};
use libp2p::{
    Multiaddr, PeerId, Swarm, Transport, TransportError,
    core::{
        muxing::StreamMuxerBox,
        transport::{
            Boxed, DialOpts, ListenerId, OptionalTransport, TransportEvent, dummy::DummyTransport,
        },
        upgrade::Version,
    },
    dns, identify,
    identity::Keypair,
    noise, quic, relay,
    swarm::{self, NetworkBehaviour},
    tcp, yamux,
};

use super::meter::{Admitted, Metered};
use crate::{NetError, Reach, address::Address};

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

type Connection = (PeerId, StreamMuxerBox);
type Upgrade = BoxFuture<'static, io::Result<Connection>>;

/// Whom a transport serves.
pub(crate) enum Kind {
    Player { circuits: Option<relay::client::Transport>, admitted: Admitted },
    Relay,
}

impl Kind {
    /// One that admits nobody.
    pub(crate) fn visitor(circuits: Option<relay::client::Transport>) -> Self {
        Self::Player { circuits, admitted: Admitted::default() }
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
    let (circuits, admitted, max_handshakes) = match kind {
        Kind::Player { circuits, admitted } => (circuits, Some(admitted), PLAYER_HANDSHAKES),
        Kind::Relay => (None, None, RELAY_HANDSHAKES),
    };
    let noise = noise::Config::new(key).map_err(|error| NetError::Setup(error.to_string()))?;
    let mut yamux = yamux::Config::default();
    yamux.set_max_num_streams(MAX_STREAMS as usize);
    let mut quic = quic::Config::new(key);
    quic.max_concurrent_stream_limit = MAX_STREAMS;
    quic.max_connection_data = QUIC_WINDOW;
    quic.max_stream_data = QUIC_WINDOW / 4;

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
    if reach != Reach::Loopback && has_names() {
        let names = dns::tokio::Transport::system(inner);
        inner = names.map_err(|error| NetError::Setup(error.to_string()))?.boxed();
    }
    Ok(Guard { inner, reach, max_handshakes, handshakes: VecDeque::new() }.boxed())
}

/// Which of these to drop for a newcomer: the oldest from the most crowded source. Refusing the
/// newcomer instead would let a flood lock a returning player out.
pub(crate) fn most_crowded(oldest_first: &[Option<IpAddr>]) -> Option<usize> {
    let crowd = |ip| oldest_first.iter().filter(|other| **other == ip).count();
    (0..oldest_first.len()).rev().max_by_key(|&at| crowd(oldest_first[at]))
}

struct Guard {
    inner: Boxed<Connection>,
    reach: Reach,
    max_handshakes: usize,
    /// Oldest first. Dropping a sender ends its handshake.
    handshakes: VecDeque<(Option<IpAddr>, oneshot::Sender<()>)>,
}

impl Guard {
    fn track(&mut self, source: Option<IpAddr>, upgrade: Upgrade) -> Upgrade {
        self.handshakes.retain(|(_, sender)| !sender.is_canceled());
        if self.handshakes.len() >= self.max_handshakes {
            let sources: Vec<_> = self.handshakes.iter().map(|(source, _)| *source).collect();
            most_crowded(&sources).and_then(|at| self.handshakes.remove(at));
        }
        let (sender, evicted) = oneshot::channel();
        self.handshakes.push_back((source, sender));
        Box::pin(future::select(evicted, upgrade).map(|first| match first {
            Either::Left(_) => Err(io::Error::other("too many handshakes at once")),
            Either::Right((connection, _)) => connection,
        }))
    }
}

impl Transport for Guard {
    type Output = Connection;
    type Error = io::Error;
    type ListenerUpgrade = Upgrade;
    type Dial = Upgrade;

    fn listen_on(
        &mut self,
        id: ListenerId,
        address: Multiaddr,
    ) -> Result<(), TransportError<io::Error>> {
        self.inner.listen_on(id, address)
    }

    fn remove_listener(&mut self, id: ListenerId) -> bool {
        self.inner.remove_listener(id)
    }

    fn dial(
        &mut self,
        address: Multiaddr,
        options: DialOpts,
    ) -> Result<Upgrade, TransportError<io::Error>> {
        if !address.is_dialable(self.reach) {
            return Err(TransportError::MultiaddrNotSupported(address));
        }
        self.inner.dial(address, options)
    }

    fn poll(
        mut self: Pin<&mut Self>,
        cx: &mut Context<'_>,
    ) -> Poll<TransportEvent<Upgrade, io::Error>> {
        Pin::new(&mut self.inner).poll(cx).map(|event| {
            let source = match &event {
                TransportEvent::Incoming { send_back_addr, .. } => send_back_addr.source(),
                _ => None,
            };
            event.map_upgrade(|upgrade| self.track(source, upgrade))
        })
    }
}

/// Tells the other end what address it is seen at, which hole punching needs, and little else.
pub(crate) fn identify(key: &Keypair) -> identify::Behaviour {
    let config = identify::Config::new("/liars-dice/1".into(), key.public());
    let config = config.with_agent_version("liars-dice".into());
    identify::Behaviour::new(config.with_hide_listen_addrs(true).with_cache_size(0))
}
