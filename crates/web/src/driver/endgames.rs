//! The solved endgames. They are a large file that only a captain uses, so they come separately.

use gloo::net::http::Request;
use liars_dice_bots::{Level, supply_endgames};

/// Fetches them in the background, if a bot of this level needs them. It can play without them.
pub fn fetch_for(level: Level) {
    if level == Level::Captain {
        wasm_bindgen_futures::spawn_local(async {
            fetch().await.into_iter().for_each(supply_endgames);
        });
    }
}

async fn fetch() -> Option<Vec<u8>> {
    let response = Request::get("endgames.bin").send().await.ok().filter(|answer| answer.ok())?;
    response.binary().await.ok()
}
