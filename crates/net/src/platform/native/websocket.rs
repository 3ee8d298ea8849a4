//! The server's side of a tab's WebSocket, as a plain stream of bytes for Noise and yamux.

use std::{
    io,
    pin::Pin,
    task::{Context, Poll, ready},
};

use futures::{
    AsyncRead, AsyncWrite, Sink, TryStreamExt,
    io::{BufReader, BufWriter},
    sink, stream,
};
use soketto::{
    connection::{Builder, Error, Mode},
    handshake::{Server, server::Response},
};

/// A tab sends one Noise message at a time, and those hold 64 KiB at most.
const MAX_MESSAGE: usize = 128 * 1024;

pub(super) trait ByteStream: AsyncRead + AsyncWrite + Unpin + Send + 'static {}

impl<S: AsyncRead + AsyncWrite + Unpin + Send + 'static> ByteStream for S {}

pub(crate) struct WebSocket {
    reader: Pin<Box<dyn AsyncRead + Send>>,
    writer: Pin<Box<dyn Sink<Vec<u8>, Error = io::Error> + Send>>,
    /// The writer would panic if it were used again after an error.
    has_failed: bool,
    _held: Option<Box<dyn Send>>,
}

/// Frames are read and written in several small pieces, which should not each cost a packet.
fn buffered(socket: impl ByteStream) -> impl ByteStream {
    BufReader::new(BufWriter::new(socket))
}

impl WebSocket {
    /// Answers the HTTP request that opens a WebSocket.
    pub(super) async fn accept(socket: impl ByteStream) -> io::Result<Self> {
        let mut server = Server::new(buffered(socket));
        let key = server.receive_request().await.map_err(io::Error::other)?.key();
        let response = Response::Accept { key, protocol: None };
        server.send_response(&response).await.map_err(io::Error::other)?;
        Ok(Self::framed(server.into_builder()))
    }

    /// For a socket whose opening request has been answered elsewhere.
    pub(super) fn already_open(socket: impl ByteStream) -> Self {
        Self::framed(Builder::new(buffered(socket), Mode::Server))
    }

    /// Keeps `guard` for as long as the socket lasts.
    pub(super) fn holding(self, guard: impl Send + 'static) -> Self {
        Self { _held: Some(Box::new(guard)), ..self }
    }

    fn framed(mut builder: Builder<impl ByteStream>) -> Self {
        builder.set_max_message_size(MAX_MESSAGE);
        builder.set_max_frame_size(MAX_MESSAGE);
        let (sender, receiver) = builder.finish();
        let messages = stream::try_unfold(receiver, |mut receiver| async move {
            let mut message = Vec::new();
            match receiver.receive_data(&mut message).await {
                Ok(_) => Ok(Some((message, receiver))),
                Err(Error::Closed) => Ok(None),
                Err(error) => Err(io::Error::other(error)),
            }
        });
        let writer = sink::unfold(sender, |mut sender, message: Vec<u8>| async move {
            sender.send_binary_mut(message).await.map_err(io::Error::other)?;
            sender.flush().await.map_err(io::Error::other)?;
            Ok(sender)
        });
        let messages = futures::StreamExt::fuse(Box::pin(messages));
        Self {
            reader: Box::pin(messages.into_async_read()),
            writer: Box::pin(writer),
            has_failed: false,
            _held: None,
        }
    }
}

impl AsyncRead for WebSocket {
    fn poll_read(
        mut self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        buffer: &mut [u8],
    ) -> Poll<io::Result<usize>> {
        self.reader.as_mut().poll_read(cx, buffer)
    }
}

impl AsyncWrite for WebSocket {
    fn poll_write(
        mut self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        ready!(self.as_mut().poll_flush(cx))?;
        self.writer.as_mut().start_send(bytes.to_vec())?;
        Poll::Ready(Ok(bytes.len()))
    }

    fn poll_flush(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        if self.has_failed {
            return Poll::Ready(Err(io::ErrorKind::BrokenPipe.into()));
        }
        let flushed = ready!(self.writer.as_mut().poll_flush(cx));
        self.has_failed = flushed.is_err();
        Poll::Ready(flushed)
    }

    fn poll_close(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        self.poll_flush(cx)
    }
}
