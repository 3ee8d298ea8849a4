//! Caps what a stranger can send before it has proved the invite.
//!
//! QUIC has a window for a whole connection. Yamux has one for each stream only, so over TCP or a
//! circuit a stranger could otherwise park megabytes in streams that nobody reads.

use std::{
    collections::HashSet,
    io,
    pin::Pin,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    task::{Context, Poll, ready},
};

use futures::{AsyncRead, AsyncWrite};
use libp2p::{Multiaddr, core::ConnectedPoint};

/// Many times what the handshakes take.
const STRANGER_BYTES: usize = 64 * 1024;

/// The remote addresses of admitted connections. Clones share them.
#[derive(Clone, Default)]
pub(crate) struct Admitted(Arc<Mutex<HashSet<Multiaddr>>>);

impl Admitted {
    pub(crate) fn addresses(&self) -> MutexGuard<'_, HashSet<Multiaddr>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub(crate) struct Metered<S> {
    socket: S,
    read: usize,
    /// `None` once there is no cap.
    stranger: Option<(Admitted, Multiaddr)>,
}

impl<S> Metered<S> {
    /// What we dial ourselves, a relay for one, has no cap.
    pub(crate) fn new(socket: S, endpoint: &ConnectedPoint, admitted: Option<Admitted>) -> Self {
        let inbound = endpoint.is_listener().then(|| endpoint.get_remote_address().clone());
        Self { socket, read: 0, stranger: admitted.zip(inbound) }
    }
}

impl<S: AsyncRead + Unpin> AsyncRead for Metered<S> {
    fn poll_read(
        mut self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        buffer: &mut [u8],
    ) -> Poll<io::Result<usize>> {
        if let Some((admitted, address)) =
            self.stranger.as_ref().filter(|_| self.read > STRANGER_BYTES)
        {
            if !admitted.addresses().contains(address) {
                return Poll::Ready(Err(io::Error::other("a stranger sent too much")));
            }
            self.stranger = None;
        }
        let length = ready!(Pin::new(&mut self.socket).poll_read(cx, buffer))?;
        self.read = self.read.saturating_add(length);
        Poll::Ready(Ok(length))
    }
}

impl<S: AsyncWrite + Unpin> AsyncWrite for Metered<S> {
    fn poll_write(
        mut self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        Pin::new(&mut self.socket).poll_write(cx, bytes)
    }

    fn poll_flush(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.socket).poll_flush(cx)
    }

    fn poll_close(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.socket).poll_close(cx)
    }
}

#[cfg(test)]
mod tests {
    use futures::{AsyncReadExt, executor::block_on, io::repeat};

    use super::*;

    #[test]
    fn only_an_admitted_connection_is_read_past_the_cap() {
        let from: Multiaddr = "/ip4/127.0.0.1/tcp/1".parse().unwrap();
        let endpoint = ConnectedPoint::Listener {
            local_addr: Multiaddr::empty(),
            send_back_addr: from.clone(),
        };
        let admitted = Admitted::default();
        let read_much = || {
            let socket = repeat(0).take(8 * STRANGER_BYTES as u64);
            block_on(
                Metered::new(socket, &endpoint, Some(admitted.clone()))
                    .read_to_end(&mut Vec::new()),
            )
        };
        assert!(read_much().is_err());
        admitted.addresses().insert(from);
        assert_eq!(read_much().unwrap(), 8 * STRANGER_BYTES);
    }
}
