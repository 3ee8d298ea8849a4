//! Liar's Dice in a browser tab. So far it joins a table's network, and logs what happens there.

#![cfg(target_family = "wasm")]

use ed25519_dalek::SigningKey;
use liars_dice_net::{Config, Event, Invite, Net, Reach};
use wasm_bindgen::prelude::*;

fn log(line: &str) {
    web_sys::console::log_1(&line.into());
}

/// Joins the table that the link's fragment names, or opens one if there is no fragment.
#[wasm_bindgen]
pub async fn run() -> Result<(), JsError> {
    std::panic::set_hook(Box::new(|panic| log(&panic.to_string())));
    let fragment = web_sys::window().and_then(|window| window.location().hash().ok());
    let invite = match fragment.filter(|text| !text.is_empty()) {
        Some(text) => text.parse()?,
        None => Invite::generate(),
    };
    let key = SigningKey::from_bytes(&rand::random());
    let mut net =
        Net::start(Config::new(key, invite, Reach::Lan, liars_dice_protocol::VERSION)).await?;
    while let Some(event) = net.next().await {
        match event {
            Event::InviteChanged => log(&format!("invite {} link {:?}", net.invite(), net.link())),
            Event::Connected(peer) => log(&format!("connected {:02x}{:02x}", peer[0], peer[1])),
            Event::Disconnected(peer) => log(&format!("gone {:02x}{:02x}", peer[0], peer[1])),
            Event::Link { peer, route, rtt } => {
                log(&format!("link {:02x}{:02x} {route:?} {rtt:?}", peer[0], peer[1]))
            }
            Event::Trouble(trouble) => log(&format!("trouble {trouble}")),
            _ => {}
        }
    }
    Ok(())
}
