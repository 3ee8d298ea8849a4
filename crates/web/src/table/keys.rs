//! The full screen's keys, on the page.

use gloo::{
    events::{EventListener, EventListenerOptions},
    utils::document,
};
use liars_dice_rules::Move;
use liars_dice_view::Offer;
use wasm_bindgen::JsCast;
use yew::prelude::*;

use super::Choice;

/// Passes on each key that no field, button or sheet has a use for: as a choice if it belongs to
/// the picker, and otherwise by the name that [`Offer::key`] would give it.
pub fn on_keys(choose: Callback<Choice>, other: Callback<String>) -> EventListener {
    let active = EventListenerOptions::enable_prevent_default();
    EventListener::new_with_options(&document(), "keydown", active, move |event| {
        let Some(event) = event.dyn_ref::<KeyboardEvent>() else { return };
        let is = |selector| document().query_selector(selector).is_ok_and(|found| found.is_some());
        if event.ctrl_key()
            || event.meta_key()
            || event.alt_key()
            || is("input:focus, dialog[open]")
        {
            return;
        }
        let choice = match event.key().to_lowercase().as_str() {
            "arrowup" => Choice::StepQuantity(true),
            "arrowdown" => Choice::StepQuantity(false),
            "arrowright" => Choice::StepFace(true),
            "arrowleft" => Choice::StepFace(false),
            "enter" | " " if event.repeat() || is(":is(button, a, summary):focus") => return,
            "tab" => return,
            "enter" => Choice::Bid,
            " " => return other.emit("space".to_owned()),
            key if key == Offer::Liar.key() => Choice::Challenge(Move::Liar),
            key if key == Offer::Exact.key() => Choice::Challenge(Move::Exact),
            key => return other.emit(key.to_owned()),
        };
        if is(".picker") {
            event.prevent_default();
            choose.emit(choice);
        }
    })
}
