//! A WebSocket or a data channel as a stream of bytes. The two have the same events and methods, and
//! so both pass for a WebSocket here.
//!
//! libp2p has a WebSocket transport, but it does not wake its reader when the socket fails or closes,
//! so a refused dial would hang until its timeout. It also finishes a flush on a 100 ms timer.

use std::{
    cell::RefCell,
    collections::VecDeque,
    io::{self, Read},
    pin::Pin,
    rc::Rc,
    task::{Context, Poll, Waker},
};

use futures::{AsyncRead, AsyncWrite, future};
use js_sys::{ArrayBuffer, Uint8Array};
use send_wrapper::SendWrapper;
use wasm_bindgen::{JsCast, closure::Closure};
use web_sys::{BinaryType, Event, MessageEvent};

/// A browser cannot push back on a sender, so the socket is given up past this many bytes, unread
/// or unsent.
const MAX_BUFFERED: usize = 8 * 1024 * 1024;
/// The longest message that every browser's data channels carry.
const MAX_MESSAGE: usize = 16 * 1024;

#[derive(Default)]
struct Received {
    bytes: VecDeque<u8>,
    has_opened: bool,
    has_ended: bool,
    reader: Option<Waker>,
}

impl Received {
    fn on_event(&mut self, event: &Event) {
        let data = event.dyn_ref().and_then(|m: &MessageEvent| m.data().dyn_into().ok());
        match data.map(|data: ArrayBuffer| Uint8Array::new(&data)) {
            Some(data) if self.bytes.len() + data.length() as usize <= MAX_BUFFERED => {
                if !self.has_ended {
                    self.bytes.extend(data.to_vec());
                }
            }
            _ if event.type_() == "open" => self.has_opened = true,
            _ => self.has_ended = true,
        }
        if let Some(reader) = self.reader.take() {
            reader.wake();
        }
    }
}

struct Handles {
    socket: web_sys::WebSocket,
    received: Rc<RefCell<Received>>,
    _listener: Closure<dyn Fn(Event)>,
}

/// libp2p wants sockets that are `Send`, and a tab has no other thread to send them to.
pub(crate) struct Pipe(SendWrapper<Handles>);

pub(super) type OpeningPipe = future::BoxFuture<'static, io::Result<Pipe>>;

pub(super) fn boxed(opening: impl Future<Output = io::Result<Pipe>> + 'static) -> OpeningPipe {
    Box::pin(SendWrapper::new(opening))
}

pub(super) fn set_listener(socket: &web_sys::WebSocket, listener: Option<&js_sys::Function>) {
    socket.set_onopen(listener);
    socket.set_onmessage(listener);
    socket.set_onerror(listener);
    socket.set_onclose(listener);
}

impl Pipe {
    /// Takes one that has yet to open.
    pub(super) fn new(socket: web_sys::WebSocket) -> Self {
        socket.set_binary_type(BinaryType::Arraybuffer);
        let received = Rc::new(RefCell::new(Received::default()));
        let shared = received.clone();
        let listener =
            Closure::<dyn Fn(Event)>::new(move |event: Event| shared.borrow_mut().on_event(&event));
        set_listener(&socket, Some(listener.as_ref().unchecked_ref()));
        Self(SendWrapper::new(Handles { socket, received, _listener: listener }))
    }

    pub(super) async fn opened(self) -> io::Result<Self> {
        future::poll_fn(|cx| match &mut *self.0.received.borrow_mut() {
            Received { has_ended: true, .. } => Poll::Ready(Err(io::ErrorKind::ConnectionRefused)),
            Received { has_opened: true, .. } => Poll::Ready(Ok(())),
            Received { reader, .. } => {
                *reader = Some(cx.waker().clone());
                Poll::Pending
            }
        })
        .await?;
        Ok(self)
    }
}

impl AsyncRead for Pipe {
    fn poll_read(
        self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        buffer: &mut [u8],
    ) -> Poll<io::Result<usize>> {
        let mut received = self.0.received.borrow_mut();
        if received.bytes.is_empty() && !received.has_ended {
            received.reader = Some(cx.waker().clone());
            return Poll::Pending;
        }
        Poll::Ready(received.bytes.read(buffer))
    }
}

impl AsyncWrite for Pipe {
    fn poll_write(
        self: Pin<&mut Self>,
        _: &mut Context<'_>,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        let (socket, bytes) = (&self.0.socket, &bytes[..bytes.len().min(MAX_MESSAGE)]);
        let is_sent = !self.0.received.borrow().has_ended
            && socket.buffered_amount() as usize <= MAX_BUFFERED
            && socket.send_with_u8_array(bytes).is_ok();
        Poll::Ready(if is_sent { Ok(bytes.len()) } else { Err(io::ErrorKind::BrokenPipe.into()) })
    }

    fn poll_flush(self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }

    /// The browser sends what is queued before it closes.
    fn poll_close(self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<io::Result<()>> {
        let _ = self.0.socket.close();
        Poll::Ready(Ok(()))
    }
}

impl Drop for Handles {
    fn drop(&mut self) {
        set_listener(&self.socket, None);
        let _ = self.socket.close();
    }
}
