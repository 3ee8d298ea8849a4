//! The rules that nothing above the transport may break: where a peer may dial, how many handshakes
//! strangers may keep open, and that of several dials to one address only the first gets through.

use std::{
    collections::VecDeque,
    io,
    net::IpAddr,
    pin::Pin,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    task::{Context, Poll},
};

use futures::{
    FutureExt, TryFutureExt,
    channel::oneshot,
    future::{self, BoxFuture, Either},
};
use libp2p::{
    Multiaddr, PeerId, Transport, TransportError,
    core::{
        muxing::StreamMuxerBox,
        transport::{Boxed, DialOpts, ListenerId, TransportEvent},
    },
};

use crate::{Reach, address::Address};

/// An authenticated peer, and the streams to it.
pub(crate) type SecureConnection = (PeerId, StreamMuxerBox);
type Upgrade = BoxFuture<'static, io::Result<SecureConnection>>;
/// A handshake is ended by dropping its leash.
type Leash = oneshot::Sender<()>;

fn leashed(upgrade: Upgrade, why_ended: &'static str) -> (Leash, Upgrade) {
    let (leash, dropped) = oneshot::channel();
    let upgrade = future::select(dropped, upgrade).map(move |first| match first {
        Either::Left(_) => Err(io::Error::other(why_ended)),
        Either::Right((connection, _)) => connection,
    });
    (leash, Box::pin(upgrade))
}

/// Which of these to drop for a newcomer: the oldest from the most crowded source. Refusing the
/// newcomer instead would let a flood lock a returning player out.
pub(crate) fn most_crowded(oldest_first: &[Option<IpAddr>]) -> Option<usize> {
    let crowd = |ip| oldest_first.iter().filter(|other| **other == ip).count();
    (0..oldest_first.len()).rev().max_by_key(|&at| crowd(oldest_first[at]))
}

/// Dials under way, which the swarm has no means to call off one by one. Clones share them.
#[derive(Clone, Default)]
pub(crate) struct Dials(Arc<Mutex<Vec<(Multiaddr, Leash)>>>);

impl Dials {
    fn all(&self) -> MutexGuard<'_, Vec<(Multiaddr, Leash)>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn call_off(&self, address: &Multiaddr) {
        self.all().retain(|(other, _)| other != address);
    }

    /// Probes that were lost in an outage are sent again, and would each make a connection.
    fn race(&self, address: Multiaddr, dial: Upgrade) -> Upgrade {
        let (leash, dial) = leashed(dial, "no longer needed");
        self.all().retain(|(_, leash)| !leash.is_canceled());
        self.all().push((address.clone(), leash));
        let dials = self.clone();
        Box::pin(dial.inspect_ok(move |_| dials.call_off(&address)))
    }
}

pub(super) struct Guard {
    pub inner: Boxed<SecureConnection>,
    pub reach: Reach,
    pub dials: Dials,
    pub max_handshakes: usize,
    /// Inbound, oldest first.
    pub handshakes: VecDeque<(Option<IpAddr>, Leash)>,
}

impl Guard {
    fn track(&mut self, source: Option<IpAddr>, upgrade: Upgrade) -> Upgrade {
        self.handshakes.retain(|(_, leash)| !leash.is_canceled());
        if self.handshakes.len() >= self.max_handshakes {
            let sources: Vec<_> = self.handshakes.iter().map(|(source, _)| *source).collect();
            most_crowded(&sources).and_then(|at| self.handshakes.remove(at));
        }
        let (leash, upgrade) = leashed(upgrade, "too many handshakes at once");
        self.handshakes.push_back((source, leash));
        upgrade
    }
}

impl Transport for Guard {
    type Output = SecureConnection;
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
        if !address.is_dialable(self.reach) && !address.is_data_channel() {
            return Err(TransportError::MultiaddrNotSupported(address));
        }
        let dial = self.inner.dial(address.clone(), options)?;
        Ok(self.dials.race(address, dial))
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
