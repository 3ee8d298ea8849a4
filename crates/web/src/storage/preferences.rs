//! The player's name and their small choices. A browser that keeps none only asks again.

use liars_dice_protocol::Text;
use liars_dice_view::page::label;
use web_sys::Storage;

const NAME: &str = "liars-dice/name";
const SOUND: &str = "liars-dice/sound";
const CUP_HIDDEN: &str = "liars-dice/cup-hidden";

/// Empty until one has been given.
pub fn name() -> String {
    get(NAME).unwrap_or_default()
}

pub fn name_or_stand_in() -> Text {
    Text::name(&name()).or(Text::name(label::STAND_IN)).expect("the stand-in is a name")
}

pub fn set_name(name: &str) {
    set(NAME, name);
}

pub fn sound() -> bool {
    get(SOUND).is_none_or(|sound| sound == "true")
}

pub fn set_sound(sound: bool) {
    set(SOUND, &sound.to_string());
}

pub fn is_cup_hidden() -> bool {
    get(CUP_HIDDEN).is_some_and(|hidden| hidden == "true")
}

pub fn set_cup_hidden(is_hidden: bool) {
    set(CUP_HIDDEN, &is_hidden.to_string());
}

fn storage() -> Option<Storage> {
    gloo::utils::window().local_storage().ok()?
}

pub(super) fn get(key: &str) -> Option<String> {
    storage()?.get_item(key).ok()?
}

pub(super) fn set(key: &str, value: &str) {
    storage().map(|storage| storage.set_item(key, value));
}

pub(super) fn remove(key: &str) {
    storage().map(|storage| storage.remove_item(key));
}
