//! The full screen's keys, on the page.

use std::time::Duration;

use gloo::{
    events::{EventListener, EventListenerOptions},
    utils::document,
};
use liars_dice_view::Offer;
use wasm_bindgen::JsCast;
use web_time::Instant;
use yew::prelude::*;

use super::Choice;

/// The longest pause within a line. A game that starts takes away the lobby's field in mid-line.
const PAUSE: Duration = Duration::from_secs(5);

/// Passes on each key that no field, button or sheet has a use for: as a choice if it belongs to
/// the picker, and otherwise by the name that [`Offer::key`] would give it.
pub fn on_keys(choose: Callback<Choice>, other: Callback<String>) -> EventListener {
    // When the last key of an unfinished line came, and whether that line is a move.
    let mut line: Option<(Instant, bool)> = None;
    let active = EventListenerOptions::enable_prevent_default();
    EventListener::new_with_options(&document(), "keydown", active, move |event| {
        let Some(event) = event.dyn_ref::<KeyboardEvent>() else { return };
        let is = |selector| document().query_selector(selector).is_ok_and(|found| found.is_some());
        if event.ctrl_key() || event.meta_key() || event.alt_key() {
            return;
        }
        let key = event.key().to_lowercase();
        let ends_line = matches!(&key[..], "enter" | "escape" | "tab");
        let begun = line.take().filter(|(at, _)| at.elapsed() < PAUSE).map(|(_, is_move)| is_move);
        if is("input[type=text]:focus") || begun == Some(false) {
            line = (!ends_line).then(|| (Instant::now(), false));
            return;
        } else if is("input:focus, dialog[open]") {
            return;
        }
        let is_typing = begun.is_some() || is(".typed");
        let starts_move = |c: char| {
            let begins = |it: &Offer| it.key() == key || it.label().to_lowercase().starts_with(c);
            c.is_ascii_digit() || [Offer::Liar, Offer::Exact].iter().any(begins)
        };
        let choice = match (key.as_str(), key.parse::<char>()) {
            (_, Ok(typed)) if is_typing || starts_move(typed) => Choice::Type(typed),
            ("backspace", _) if is_typing => Choice::Erase,
            ("enter", _) if is_typing => Choice::PlayTyped,
            ("escape", _) if is_typing => Choice::Cancel,
            ("arrowup", _) => Choice::StepQuantity(true),
            ("arrowdown", _) => Choice::StepQuantity(false),
            ("arrowright", _) => Choice::StepFace(true),
            ("arrowleft", _) => Choice::StepFace(false),
            ("enter" | " ", _) if event.repeat() || is(":is(button, a, summary):focus") => return,
            ("enter", _) => Choice::Bid,
            (" ", _) => return other.emit("space".to_owned()),
            ("tab", _) => return,
            ("shift", _) => return line = begun.map(|_| (Instant::now(), true)),
            (key, _) => return other.emit(key.to_owned()),
        };
        let is_typed = matches!(choice, Choice::Type(_));
        if is_typed && is(".play:not(.over)") || is_typing || is(".picker") {
            line = is_typed.then(|| (Instant::now(), true));
            event.prevent_default();
            choose.emit(choice);
        } else if is_typed {
            other.emit(key);
        }
    })
}
