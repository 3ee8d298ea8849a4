//! A WebSocket to a Nostr relay.

use std::{io, rc::Rc};

use tokio::sync::{Notify, mpsc};
use wasm_bindgen::{JsCast, closure::Closure};
use web_sys::{Event, MessageEvent, WebSocket};

use super::pipe::set_listener;
use crate::{NostrRelay, nostr::MAX_MESSAGE};

struct Listening {
    socket: WebSocket,
    _listener: Closure<dyn Fn(Event)>,
}

impl Drop for Listening {
    fn drop(&mut self) {
        set_listener(&self.socket, None);
        let _ = self.socket.close();
    }
}

/// Sends and receives texts until either side ends. A browser cannot push back on a relay, so what
/// `incoming` has no room for is dropped.
pub(crate) async fn talk(
    relay: &NostrRelay,
    mut outgoing: mpsc::Receiver<String>,
    incoming: mpsc::Sender<String>,
) -> io::Result<()> {
    let socket = WebSocket::new(&relay.to_string()).map_err(|_| io::ErrorKind::PermissionDenied)?;
    let changed = Rc::new(Notify::new());
    let signal = changed.clone();
    let listener = Closure::<dyn Fn(Event)>::new(move |event: Event| match event.dyn_ref() {
        Some(message) => {
            let text = MessageEvent::data(message).dyn_into::<js_sys::JsString>();
            if let Some(text) = text.ok().filter(|text| text.length() as usize <= MAX_MESSAGE) {
                let _ = incoming.try_send(text.into());
            }
        }
        None => signal.notify_one(),
    });
    set_listener(&socket, Some(listener.as_ref().unchecked_ref()));
    let open = Listening { socket, _listener: listener };
    changed.notified().await;
    while open.socket.ready_state() == WebSocket::OPEN {
        tokio::select! {
            () = changed.notified() => {}
            text = outgoing.recv() => match text {
                Some(text) => open.socket.send_with_str(&text).map_err(|_| io::ErrorKind::BrokenPipe)?,
                None => return Ok(()),
            },
        }
    }
    Err(io::ErrorKind::ConnectionAborted.into())
}
