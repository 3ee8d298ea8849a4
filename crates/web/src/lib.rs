//! Liar's Dice in a browser tab.
//!
//! The page draws a [`Visit`](liars_dice_view::Visit) and passes on what the player chooses. Its
//! [`Client`](liars_dice_client::Client) runs over IndexedDB and WebSockets. The rules
//! and the words are those crates', and the few browser calls that Rust would only wrap are in the
//! scripts of `page/`.

#![cfg(target_family = "wasm")]

mod app;
mod device;
mod log;
mod parts;
mod plan;
mod route;
mod runtime;
mod screens;
mod sitting;
mod storage;
mod table;

use liars_dice_view::{Problem, Reader, page::label};
use wasm_bindgen::prelude::*;

/// Sets the language of the page or of its Worker, from a catalogue as JSON.
#[wasm_bindgen]
pub fn speak(tag: &str, catalogue: &str) {
    if let (Ok(language), Ok(catalogue)) =
        (tag.parse(), serde_json::from_slice(catalogue.as_bytes()))
    {
        liars_dice_language::choose(language, catalogue);
    }
}

/// Draws the page.
#[wasm_bindgen]
pub fn run() {
    std::panic::set_hook(Box::new(|panic| {
        let crash = Problem::Crashed;
        device::show_crash(crash.title(), &crash.explain(&Reader::Browser), &panic.to_string());
    }));
    gloo::utils::document().set_title(label::game());
    let page = gloo::utils::document().get_element_by_id("page").expect("index.html has it");
    yew::Renderer::<app::App>::with_root(page).render();
}
