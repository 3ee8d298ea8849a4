//! The solved endgames. They are a large file that only a captain and a review use, so they come
//! separately.

use std::sync::atomic::{AtomicBool, Ordering};

use gloo::net::http::Request;
use liars_dice_bots::{Level, supply_endgames};

/// Fetches them in the background, if a bot of this level needs them. It can play without them.
pub fn fetch_for(level: Level) {
    if level == Level::Captain {
        wasm_bindgen_futures::spawn_local(load());
    }
}

/// Fetches them, unless that has been done.
pub async fn load() {
    static LOADED: AtomicBool = AtomicBool::new(false);
    if !LOADED.load(Ordering::Relaxed)
        && let Some(file) = fetch().await
    {
        supply_endgames(file);
        LOADED.store(true, Ordering::Relaxed);
    }
}

async fn fetch() -> Option<Vec<u8>> {
    let response = Request::get("endgames.bin").send().await.ok().filter(|answer| answer.ok())?;
    response.binary().await.ok()
}
