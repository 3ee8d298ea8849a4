//! Tells earlier tabs to hang up. The journal is what keeps them from signing; this only keeps one
//! key from being on the network twice.

use std::rc::Rc;

use gloo::events::EventListener;
use liars_dice_client::Task;
use tokio::sync::Notify;
use wasm_bindgen::JsCast;
use web_sys::{BroadcastChannel, MessageEvent};

/// Announces that this tab now plays under `name`, and returns when a later tab does the same.
pub fn displace(name: &str) -> Task<()> {
    let (since, later) = (js_sys::Date::now(), Rc::new(Notify::new()));
    let listener = BroadcastChannel::new(&format!("liars-dice/{name}")).ok().map(|channel| {
        let (_, later) = (channel.post_message(&since.into()), later.clone());
        // When a browser restores two tabs at once, each hears the other, and only one yields.
        EventListener::new(&channel, "message", move |event| {
            if event.unchecked_ref::<MessageEvent>().data().as_f64() > Some(since) {
                later.notify_one();
            }
        })
    });
    Box::pin(async move {
        later.notified().await;
        drop(listener);
    })
}
