//! Liar's Dice in a browser tab.
//!
//! The page draws a [`Visit`](liars_dice_view::Visit) and passes on what the player chooses. Its
//! driver runs a [`Session`](liars_dice_session::Session) over IndexedDB and WebSockets. The rules
//! and the words are those crates', and the few browser calls that Rust would only wrap are in the
//! scripts of `page/`.

#![cfg(target_family = "wasm")]

mod app;
mod device;
mod driver;
mod parts;
mod route;
mod screens;
mod sitting;
mod storage;
mod table;

use liars_dice_view::page::Mishap;
use wasm_bindgen::prelude::*;

/// Draws the page.
#[wasm_bindgen]
pub fn run() {
    std::panic::set_hook(Box::new(|panic| {
        let crash = Mishap::Crashed;
        device::show_crash(crash.title(), &crash.advice(), &panic.to_string());
    }));
    let page = gloo::utils::document().get_element_by_id("page").expect("index.html has it");
    yew::Renderer::<app::App>::with_root(page).render();
}
