//! The player's name and their choice of sound. A browser that keeps neither only asks again.

use liars_dice_protocol::Text;
use liars_dice_view::page::label;
use web_sys::Storage;

const NAME: &str = "liars-dice/name";
const SOUND: &str = "liars-dice/sound";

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

fn storage() -> Option<Storage> {
    gloo::utils::window().local_storage().ok()?
}

pub(super) fn get(key: &str) -> Option<String> {
    storage()?.get_item(key).ok()?
}

fn set(key: &str, value: &str) {
    try_set(key, value);
}

pub(super) fn try_set(key: &str, value: &str) -> bool {
    storage().is_some_and(|storage| storage.set_item(key, value).is_ok())
}
