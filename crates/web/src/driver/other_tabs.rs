//! Tells earlier tabs to hang up. The fence in storage is what keeps them from signing; this only
//! keeps one key from being on the network twice.

use gloo::events::EventListener;
use tokio::sync::mpsc;
use wasm_bindgen::JsCast;
use web_sys::{BroadcastChannel, MessageEvent};

pub struct OtherTabs {
    channel: Option<(BroadcastChannel, EventListener)>,
    arrivals: mpsc::UnboundedReceiver<()>,
}

impl OtherTabs {
    /// Announces that this tab now plays under `name`, which one tab at a time may do.
    pub fn displace(name: &str) -> Self {
        #[expect(clippy::disallowed_methods, reason = "only this browser's own tabs feed it")]
        let (arrived, arrivals) = mpsc::unbounded_channel();
        let since = js_sys::Date::now();
        let channel = BroadcastChannel::new(&format!("liars-dice/{name}")).ok().map(|channel| {
            let _ = channel.post_message(&since.into());
            // When a browser restores two tabs at once, each hears the other, and only one yields.
            let listener = EventListener::new(&channel, "message", move |event| {
                if event.unchecked_ref::<MessageEvent>().data().as_f64() > Some(since) {
                    let _ = arrived.send(());
                }
            });
            (channel, listener)
        });
        Self { channel, arrivals }
    }

    /// Returns when a later tab has announced itself.
    pub async fn arrival(&mut self) {
        if self.arrivals.recv().await.is_none() {
            std::future::pending().await
        }
    }
}

impl Drop for OtherTabs {
    fn drop(&mut self) {
        self.channel.iter().for_each(|(channel, _)| channel.close());
    }
}
