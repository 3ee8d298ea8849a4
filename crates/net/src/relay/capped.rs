//! A connection whose streams wait for the relay's [`Bandwidth`] before each write.
//!
//! A circuit is copied through a small buffer, so holding up its writes also holds up its reads,
//! and the transport's flow control then slows the sender down.

use std::{
    io,
    pin::Pin,
    sync::Arc,
    task::{Context, Poll, ready},
};

use futures::{AsyncRead, AsyncWrite, FutureExt};
use libp2p::{
    PeerId,
    core::muxing::{StreamMuxer, StreamMuxerBox, StreamMuxerEvent, StreamMuxerExt, SubstreamBox},
};
use tokio::task::JoinHandle;

use super::bandwidth::{Bandwidth, TURN};
use crate::wire::transport::ConnectionWrapper;

/// Either a connection to `peer`, or one of its streams.
struct Capped<T> {
    inner: T,
    peer: PeerId,
    bandwidth: Arc<Bandwidth>,
}

pub(super) fn by(bandwidth: Arc<Bandwidth>) -> ConnectionWrapper {
    Arc::new(move |(peer, inner)| {
        (peer, StreamMuxerBox::new(Capped { inner, peer, bandwidth: bandwidth.clone() }))
    })
}

impl Capped<StreamMuxerBox> {
    fn stream(&self, inner: SubstreamBox) -> CappedStream {
        let capped = Capped { inner, peer: self.peer, bandwidth: self.bandwidth.clone() };
        CappedStream { capped, paid_for: 0, waiting: None }
    }
}

impl StreamMuxer for Capped<StreamMuxerBox> {
    type Substream = CappedStream;
    type Error = io::Error;

    fn poll_inbound(
        mut self: Pin<&mut Self>,
        cx: &mut Context<'_>,
    ) -> Poll<io::Result<CappedStream>> {
        self.inner.poll_inbound_unpin(cx).map_ok(|stream| self.stream(stream))
    }

    fn poll_outbound(
        mut self: Pin<&mut Self>,
        cx: &mut Context<'_>,
    ) -> Poll<io::Result<CappedStream>> {
        self.inner.poll_outbound_unpin(cx).map_ok(|stream| self.stream(stream))
    }

    fn poll_close(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        self.inner.poll_close_unpin(cx)
    }

    fn poll(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<io::Result<StreamMuxerEvent>> {
        self.inner.poll_unpin(cx)
    }
}

struct CappedStream {
    capped: Capped<SubstreamBox>,
    /// Bytes that may be written once `waiting` is over.
    paid_for: usize,
    /// A task keeps our place in the queue, so that a stream that is no longer polled cannot hold
    /// up those behind it.
    waiting: Option<JoinHandle<()>>,
}

impl AsyncWrite for CappedStream {
    fn poll_write(
        mut self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        if self.paid_for == 0 && !bytes.is_empty() {
            self.paid_for = bytes.len().min(TURN);
            let Capped { peer, bandwidth, .. } = &self.capped;
            let mut clearance = Box::pin(bandwidth.clone().clear(*peer, self.paid_for));
            if clearance.poll_unpin(cx).is_pending() {
                self.waiting = Some(tokio::spawn(clearance));
            }
        }
        if let Some(waiting) = &mut self.waiting {
            let cleared = ready!(waiting.poll_unpin(cx));
            self.waiting = None;
            cleared?;
        }
        let allowed = &bytes[..bytes.len().min(self.paid_for)];
        let written = ready!(Pin::new(&mut self.capped.inner).poll_write(cx, allowed))?;
        self.paid_for -= written;
        Poll::Ready(Ok(written))
    }

    fn poll_flush(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.capped.inner).poll_flush(cx)
    }

    fn poll_close(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.capped.inner).poll_close(cx)
    }
}

impl AsyncRead for CappedStream {
    fn poll_read(
        mut self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        buffer: &mut [u8],
    ) -> Poll<io::Result<usize>> {
        Pin::new(&mut self.capped.inner).poll_read(cx, buffer)
    }
}

impl Drop for CappedStream {
    fn drop(&mut self) {
        if let Some(waiting) = &self.waiting {
            waiting.abort();
        }
    }
}
