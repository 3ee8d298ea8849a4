//! The browser's signs that the network may be back: it is online again, or the tab is shown again.

use std::rc::Rc;

use tokio::sync::Notify;
use wasm_bindgen::{JsCast, closure::Closure};

use super::transport::forget_failures;

/// All of them reach the window. `resume` ends a freeze.
const EVENTS: [&str; 4] = ["online", "pageshow", "resume", "visibilitychange"];

pub(crate) struct Wakeups {
    signal: Rc<Notify>,
    listener: Closure<dyn Fn()>,
}

impl Wakeups {
    pub(crate) fn listen() -> Self {
        let signal = Rc::new(Notify::new());
        let sender = signal.clone();
        let listener = Closure::<dyn Fn()>::new(move || sender.notify_one());
        if let Some(window) = web_sys::window() {
            let callback = listener.as_ref().unchecked_ref();
            for event in EVENTS {
                let _ = window.add_event_listener_with_callback_and_bool(event, callback, true);
            }
        }
        Self { signal, listener }
    }

    /// Safe to cancel.
    pub(crate) async fn next(&mut self) {
        self.signal.notified().await;
        forget_failures();
    }
}

impl Drop for Wakeups {
    fn drop(&mut self) {
        if let Some(window) = web_sys::window() {
            let callback = self.listener.as_ref().unchecked_ref();
            for event in EVENTS {
                let _ = window.remove_event_listener_with_callback_and_bool(event, callback, true);
            }
        }
    }
}
