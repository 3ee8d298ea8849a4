//! Listening, and the limits on connections, size and time.

use std::{
    collections::HashMap,
    convert::Infallible,
    future,
    net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr},
    time::Duration,
};

use hyper::{server::conn::http1, service::service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use liars_dice_net::Entrance;
use tokio::{
    io::{AsyncRead, AsyncWrite},
    net::{TcpListener, TcpStream},
    task::{AbortHandle, JoinSet},
    time::{sleep, timeout},
};
use tokio_rustls::TlsAcceptor;

use crate::{Certificate, Page, SiteError, answer::Responder};

/// A browser keeps its key and its seats under the page's address, so the port should not change.
pub const USUAL_PORT: u16 = 4748;
/// The most bytes in a request. Other programs on the same host can leave many cookies there.
const MAX_REQUEST: usize = 32 * 1024;
/// Accepting fails when the process is out of files, and would fail again at once.
const PAUSE_AFTER_ERROR: Duration = Duration::from_millis(100);

/// What the server allows. A WebSocket comes under the network's limits once it is open.
#[derive(Clone, Copy, Debug)]
pub struct ServerLimits {
    /// Connections at once. Past that, the oldest from the busiest address makes way.
    pub connections: usize,
    /// For the TLS handshake, and for each request to arrive.
    pub request_time: Duration,
    /// For a whole connection, however slowly it reads.
    pub connection_time: Duration,
}

impl Default for ServerLimits {
    fn default() -> Self {
        Self {
            connections: 64,
            request_time: Duration::from_secs(10),
            connection_time: Duration::from_secs(180),
        }
    }
}

/// What is served, and how.
pub struct Site {
    /// The files.
    pub page: Page,
    /// Where the WebSockets go.
    pub entrance: Entrance,
    /// With one, the port speaks https.
    pub certificate: Option<Certificate>,
    /// Whether to believe `X-Forwarded-For` on connections from loopback or a private address.
    pub is_behind_proxy: bool,
    /// What is allowed.
    pub limits: ServerLimits,
}

impl Site {
    /// Plain HTTP, with limits that suit one table.
    pub fn new(page: Page, entrance: Entrance) -> Self {
        Self {
            page,
            entrance,
            certificate: None,
            is_behind_proxy: false,
            limits: ServerLimits::default(),
        }
    }
}

/// A port that is bound for the page.
pub struct PageServer {
    listener: TcpListener,
    address: SocketAddr,
}

impl PageServer {
    /// Binds exactly this address.
    pub async fn bind(address: SocketAddr) -> Result<Self, SiteError> {
        let failed = |error| SiteError::Listen(address, error);
        let listener = TcpListener::bind(address).await.map_err(failed)?;
        Ok(Self { address: listener.local_addr().map_err(failed)?, listener })
    }

    /// Binds a port on every interface, with IPv6 if the machine has it.
    pub async fn bind_everywhere(port: u16) -> Result<Self, SiteError> {
        // Except on Windows, an IPv6 socket takes IPv4 connections too.
        if !cfg!(windows)
            && let Ok(server) = Self::bind((Ipv6Addr::UNSPECIFIED, port).into()).await
        {
            return Ok(server);
        }
        Self::bind((Ipv4Addr::UNSPECIFIED, port).into()).await
    }

    /// Binds `port`, or else the first that is free of the nine after it, or else any.
    pub async fn bind_near(interface: IpAddr, port: u16) -> Result<Self, SiteError> {
        for port in port..=port.saturating_add(9) {
            if let Ok(server) = Self::bind((interface, port).into()).await {
                return Ok(server);
            }
        }
        Self::bind((interface, 0).into()).await
    }

    /// What was bound, with the real port.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Serves until dropped.
    pub async fn serve(self, mut site: Site) {
        let mut tasks = JoinSet::new();
        let mut open: Vec<(IpAddr, AbortHandle)> = Vec::new();
        loop {
            let Ok((socket, from)) = self.listener.accept().await else {
                sleep(PAUSE_AFTER_ERROR).await;
                continue;
            };
            while tasks.try_join_next().is_some() {}
            open.retain(|(_, task)| !task.is_finished());
            if open.len() >= site.limits.connections {
                close_one(&mut open);
            }
            let Site { page, is_behind_proxy, limits, .. } = site;
            let responder =
                Responder { page, entrance: site.entrance.clone(), from, is_behind_proxy };
            let tls = site.certificate.as_mut().map(Certificate::acceptor);
            let work = serve_connection(socket, tls, responder, limits.request_time);
            open.push((source(from), tasks.spawn(timeout(limits.connection_time, work))));
            // The connection that was closed gives its file back only when its task has run.
            tokio::task::yield_now().await;
        }
    }
}

/// What one machine can be assumed to control: an IPv4 address, or an IPv6 /64.
fn source(from: SocketAddr) -> IpAddr {
    match from.ip().to_canonical() {
        IpAddr::V6(ip) => IpAddr::V6((ip.to_bits() >> 64 << 64).into()),
        ip => ip,
    }
}

/// Refusing the newcomer instead would let a flood lock a friend out.
fn close_one(oldest_first: &mut Vec<(IpAddr, AbortHandle)>) {
    let mut crowds: HashMap<IpAddr, usize> = HashMap::new();
    for (source, _) in oldest_first.iter() {
        *crowds.entry(*source).or_default() += 1;
    }
    if let Some(at) = (0..oldest_first.len()).rev().max_by_key(|&at| crowds[&oldest_first[at].0]) {
        oldest_first.remove(at).1.abort();
    }
}

async fn serve_connection(
    socket: TcpStream,
    tls: Option<TlsAcceptor>,
    responder: Responder,
    request_time: Duration,
) {
    let _ = socket.set_nodelay(true);
    match tls {
        None => speak_http(socket, responder, request_time).await,
        Some(tls) => {
            if let Ok(Ok(socket)) = timeout(request_time, tls.accept(socket)).await {
                speak_http(socket, responder, request_time).await;
            }
        }
    }
}

async fn speak_http(
    socket: impl AsyncRead + AsyncWrite + Unpin + Send + 'static,
    responder: Responder,
    request_time: Duration,
) {
    let service =
        service_fn(move |request| future::ready(Ok::<_, Infallible>(responder.answer(request))));
    let connection = http1::Builder::new()
        .timer(TokioTimer::new())
        .header_read_timeout(request_time)
        .max_header_size(MAX_REQUEST)
        .max_buf_size(MAX_REQUEST)
        .serve_connection(TokioIo::new(socket), service);
    if let Err(error) = connection.with_upgrades().await {
        tracing::debug!(%error, "a connection to the page ended");
    }
}
