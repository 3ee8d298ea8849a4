//! A TCP forwarder that counts bytes, and can go dead without closing anything.

use std::sync::{
    Arc, Mutex,
    atomic::{AtomicUsize, Ordering::Relaxed},
};

use liars_dice_net::Multiaddr;
use libp2p::multiaddr::Protocol;
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::{
        TcpListener, TcpStream,
        tcp::{OwnedReadHalf, OwnedWriteHalf},
    },
};

#[derive(Default)]
struct State {
    seen: Mutex<Vec<u8>>,
    connections: AtomicUsize,
    /// Connections up to this number swallow everything.
    dead: AtomicUsize,
}

pub struct Proxy {
    pub address: Multiaddr,
    state: Arc<State>,
}

impl Proxy {
    /// Stands in front of the first TCP address.
    pub async fn before(addresses: &[Multiaddr]) -> Self {
        let port = |address: &Multiaddr| match address.iter().nth(1) {
            Some(Protocol::Tcp(port)) => Some((address.clone(), port)),
            _ => None,
        };
        let (target, target_port) = addresses.iter().find_map(port).unwrap();
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let own_port = Protocol::Tcp(listener.local_addr().unwrap().port());
        let state = Arc::new(State::default());
        let proxy =
            Self { address: target.replace(1, |_| Some(own_port)).unwrap(), state: state.clone() };
        tokio::spawn(async move {
            while let Ok((near, _)) = listener.accept().await {
                let Ok(far) = TcpStream::connect(("127.0.0.1", target_port)).await else {
                    continue;
                };
                let number = state.connections.fetch_add(1, Relaxed) + 1;
                let ((near_in, near_out), (far_in, far_out)) =
                    (near.into_split(), far.into_split());
                tokio::spawn(pump(near_in, far_out, number, state.clone()));
                tokio::spawn(pump(far_in, near_out, number, state.clone()));
            }
        });
        proxy
    }

    /// Everything that has passed, both ways.
    pub fn seen(&self) -> Vec<u8> {
        self.state.seen.lock().unwrap().clone()
    }

    /// How many have been made in all.
    pub fn connections(&self) -> usize {
        self.state.connections.load(Relaxed)
    }

    /// The present connections fall silent for good. New ones work.
    pub fn strand(&self) {
        self.state.dead.store(self.state.connections.load(Relaxed), Relaxed);
    }
}

async fn pump(mut from: OwnedReadHalf, mut to: OwnedWriteHalf, number: usize, state: Arc<State>) {
    let is_dead = || number <= state.dead.load(Relaxed);
    let _ = to.as_ref().set_nodelay(true);
    let mut buffer = vec![0; 16 * 1024];
    while let Ok(length @ 1..) = from.read(&mut buffer).await {
        if !is_dead() {
            state.seen.lock().unwrap().extend(&buffer[..length]);
            let _ = to.write_all(&buffer[..length]).await;
        }
    }
    if is_dead() {
        std::future::pending::<()>().await;
    }
}
