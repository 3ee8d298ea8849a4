//! Sockets to web servers: a WebSocket to a Nostr relay, and a plain one to the page's host.

use std::{
    io,
    net::ToSocketAddrs,
    sync::{Arc, LazyLock},
    time::Duration,
};

use futures::{
    FutureExt,
    channel::oneshot,
    future,
    io::{BufReader, BufWriter},
};
use soketto::handshake::{Client, ServerResponse};
use tokio::{
    io::{AsyncRead, AsyncWrite},
    net::TcpStream,
    sync::mpsc,
    time::sleep,
};
use tokio_rustls::{
    TlsConnector,
    rustls::{ClientConfig, RootCertStore, crypto::aws_lc_rs, pki_types::ServerName},
};
use tokio_util::compat::{FuturesAsyncReadCompatExt, TokioAsyncReadCompatExt};

use super::websocket::ByteStream;
use crate::{HostedPage, NostrRelay, Reach, WebAddress, address::Address, nostr::MAX_MESSAGE};

/// Each of a host's addresses is tried this long after the one before it.
const HEAD_START: Duration = Duration::from_millis(250);

/// It trusts the certificates that the system trusts.
static TLS: LazyLock<Arc<ClientConfig>> = LazyLock::new(|| {
    let mut roots = RootCertStore::empty();
    roots.add_parsable_certificates(rustls_native_certs::load_native_certs().certs);
    let builder = ClientConfig::builder_with_provider(aws_lc_rs::default_provider().into());
    let builder = builder.with_safe_default_protocol_versions().expect("the provider has them");
    builder.with_root_certificates(roots).with_no_client_auth().into()
});

/// Runs on a thread of its own. The runtime would wait for one of its own before the program ends.
async fn blocking<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> io::Result<T> {
    let (done, result) = oneshot::channel();
    std::thread::Builder::new().spawn(move || drop(done.send(work())))?;
    result.await.map_err(io::Error::other)
}

async fn connect(host: String, port: u16) -> io::Result<TcpStream> {
    let addresses = blocking(move || (host, port).to_socket_addrs()).await??;
    let dial =
        |(place, address)| sleep(HEAD_START * place).then(move |()| TcpStream::connect(address));
    let dials: Vec<_> = (0..8).zip(addresses).map(dial).map(Box::pin).collect();
    if dials.is_empty() {
        return Err(io::ErrorKind::NotFound.into());
    }
    let (socket, _) = future::select_ok(dials).await?;
    socket.set_nodelay(true)?;
    Ok(socket)
}

async fn open(server: &WebAddress) -> io::Result<Box<dyn ByteStream>> {
    let socket = connect(server.host(), server.port()).await?;
    if !server.is_https() {
        return Ok(Box::new(socket.compat()));
    }
    let name = ServerName::try_from(server.host()).map_err(io::Error::other)?;
    let connector = TlsConnector::from(blocking(|| TLS.clone()).await?);
    Ok(Box::new(connector.connect(name, socket).await?.compat()))
}

impl HostedPage {
    /// A connection to its server, over TLS if its address says so.
    pub async fn connect(
        &self,
        reach: Reach,
    ) -> io::Result<impl AsyncRead + AsyncWrite + Send + Unpin + use<>> {
        if !self.server.multiaddr().is_dialable(reach) {
            return Err(io::Error::other(format!("it is beyond --network {reach}")));
        }
        Ok(open(&self.server).await?.compat())
    }
}

/// Sends and receives texts until either side ends.
pub(crate) async fn talk(
    relay: &NostrRelay,
    outgoing: mpsc::Receiver<String>,
    incoming: mpsc::Sender<String>,
) -> io::Result<()> {
    let socket = open(&relay.server).await?;
    exchange(relay, socket, outgoing, incoming).await.map_err(io::Error::other)
}

async fn exchange(
    relay: &NostrRelay,
    socket: impl ByteStream,
    mut outgoing: mpsc::Receiver<String>,
    incoming: mpsc::Sender<String>,
) -> Result<(), soketto::BoxedError> {
    let authority = relay.server.authority();
    let mut client = Client::new(BufReader::new(BufWriter::new(socket)), &authority, &relay.path);
    if !matches!(client.handshake().await?, ServerResponse::Accepted { .. }) {
        return Err("the server takes no WebSocket there".into());
    }
    let mut builder = client.into_builder();
    builder.set_max_message_size(MAX_MESSAGE);
    builder.set_max_frame_size(MAX_MESSAGE);
    let (mut sender, mut receiver) = builder.finish();
    let sending = async {
        while let Some(text) = outgoing.recv().await {
            sender.send_text_owned(text).await?;
            sender.flush().await?;
        }
        Ok::<_, soketto::BoxedError>(())
    };
    let receiving = async {
        loop {
            let mut message = Vec::new();
            receiver.receive_data(&mut message).await?;
            incoming.send(String::from_utf8(message).unwrap_or_default()).await?;
        }
    };
    tokio::select! {
        ended = sending => ended,
        ended = receiving => ended,
    }
}
