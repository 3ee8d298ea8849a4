//! How tabs get in: by a WebSocket to the ordinary TCP port, or one that the page's server hands over.
//!
//! Sharing the TCP port makes every terminal and relay dialable by a tab, at the addresses that
//! invites hold anyway and with no other firewall rule.

use std::{
    collections::{HashSet, VecDeque},
    io,
    net::SocketAddr,
    pin::Pin,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    task::{Context, Poll, Waker},
};

use futures::future::{self, Either, Ready};
use libp2p::{
    Multiaddr, PeerId, Transport, TransportError,
    core::{
        ConnectedPoint,
        transport::{DialOpts, ListenerId, TransportEvent},
    },
    multiaddr::Protocol,
    tcp::tokio::TcpStream,
};
use tokio_util::compat::TokioAsyncReadCompatExt;

use super::websocket::WebSocket;
use crate::{
    PeerKey,
    platform::{ChannelNews, Signal},
};

/// Sockets that may wait for the network's task.
const MAX_WAITING: usize = 64;

/// The WebSockets of one swarm, and the transport for those that are handed over. Clones share them.
#[derive(Clone, Default)]
pub(crate) struct TabSockets(Arc<Mutex<TabSocketsState>>);

#[derive(Default)]
struct TabSocketsState {
    waiting: VecDeque<(WebSocket, Multiaddr)>,
    swarm: Option<Waker>,
    /// The remote address of each open one.
    open: HashSet<Multiaddr>,
}

/// Takes a WebSocket off the list of open ones when it is dropped.
struct Registration(TabSockets, Multiaddr);

impl Drop for Registration {
    fn drop(&mut self) {
        self.0.state().open.remove(&self.1);
    }
}

impl TabSockets {
    fn state(&self) -> MutexGuard<'_, TabSocketsState> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Whether the connection from this address is a WebSocket.
    pub(crate) fn contains(&self, from: &Multiaddr) -> bool {
        self.state().open.contains(from)
    }

    fn register(&self, socket: WebSocket, from: &Multiaddr) -> WebSocket {
        self.state().open.insert(from.clone());
        socket.holding(Registration(self.clone(), from.clone()))
    }

    /// libp2p's dialler speaks first and starts with a length, where a browser starts with "GET".
    pub(super) async fn sort(
        self,
        socket: TcpStream,
        endpoint: ConnectedPoint,
    ) -> io::Result<Either<TcpStream, WebSocket>> {
        let mut first = [0];
        if endpoint.is_listener() {
            socket.0.peek(&mut first).await?;
        }
        if first != *b"G" {
            return Ok(Either::Left(socket));
        }
        let socket = WebSocket::accept(socket).await?;
        Ok(Either::Right(self.register(socket, endpoint.get_remote_address())))
    }
}

/// A process has no data channels.
impl TabSockets {
    pub(crate) fn on_signal(&self, _: PeerKey, _: Signal) {}

    pub(crate) fn ask_stun_servers(&self) {}

    pub(crate) async fn next(&self) -> ChannelNews {
        future::pending().await
    }
}

impl Transport for TabSockets {
    type Output = WebSocket;
    type Error = io::Error;
    type ListenerUpgrade = Ready<io::Result<WebSocket>>;
    type Dial = Ready<io::Result<WebSocket>>;

    fn listen_on(&mut self, _: ListenerId, at: Multiaddr) -> Result<(), TransportError<io::Error>> {
        Err(TransportError::MultiaddrNotSupported(at))
    }

    fn remove_listener(&mut self, _: ListenerId) -> bool {
        false
    }

    fn dial(
        &mut self,
        at: Multiaddr,
        _: DialOpts,
    ) -> Result<Self::Dial, TransportError<io::Error>> {
        Err(TransportError::MultiaddrNotSupported(at))
    }

    fn poll(
        self: Pin<&mut Self>,
        cx: &mut Context<'_>,
    ) -> Poll<TransportEvent<Self::ListenerUpgrade, io::Error>> {
        let mut state = self.state();
        let Some((socket, from)) = state.waiting.pop_front() else {
            state.swarm = Some(cx.waker().clone());
            return Poll::Pending;
        };
        drop(state);
        Poll::Ready(TransportEvent::Incoming {
            listener_id: ListenerId::next(),
            upgrade: future::ok(self.register(socket, &from)),
            local_addr: Multiaddr::empty(),
            send_back_addr: from,
        })
    }
}

/// Lets a web server pass the WebSockets of its page to a [`Net`](crate::Net) or a
/// [`Relay`](crate::Relay), where they meet the same limits as any other connection.
#[derive(Clone)]
pub struct Entrance {
    sockets: TabSockets,
    host_file: String,
}

impl Entrance {
    /// The name of the file, beside the page, that tells a tab who serves it.
    pub const HOST_FILE: &str = crate::platform::HOST_FILE;
    /// What that file starts with in a copy of the page on a plain web host. Each further line names
    /// a Nostr relay or a STUN server.
    pub const STATIC_HOST: &str = "static\n";

    pub(crate) fn new(sockets: TabSockets, role: &str, id: PeerId) -> Self {
        Self { sockets, host_file: format!("{role} {id}\n") }
    }

    /// What [`HOST_FILE`](Self::HOST_FILE) must hold: a role and a public key, and no secret.
    pub fn host_file(&self) -> &str {
        &self.host_file
    }

    /// Takes a socket whose WebSocket handshake the server has answered.
    pub fn hand_over(
        &self,
        socket: impl tokio::io::AsyncRead + tokio::io::AsyncWrite + Unpin + Send + 'static,
        from: SocketAddr,
    ) {
        let from = Multiaddr::from(from.ip().to_canonical())
            .with(Protocol::Tcp(from.port()))
            .with(Protocol::Ws("/".into()));
        let mut state = self.sockets.state();
        if state.waiting.len() < MAX_WAITING {
            state.waiting.push_back((WebSocket::already_open(socket.compat()), from));
        }
        if let Some(swarm) = state.swarm.take() {
            swarm.wake();
        }
    }
}
