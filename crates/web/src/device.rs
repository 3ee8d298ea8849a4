//! The phone or computer itself. The scripts in `page/` describe each call.

use std::time::Duration;

use wasm_bindgen::prelude::*;

/// The time since the page was loaded, with any sleep of the device in it.
pub fn now() -> Duration {
    Duration::from_micros((elapsed() * 1000.0) as u64)
}

#[wasm_bindgen(raw_module = "./device.js")]
extern "C" {
    #[wasm_bindgen(js_name = stayAwake)]
    pub fn stay_awake(wanted: bool);

    fn elapsed() -> f64;

    #[wasm_bindgen(js_name = isInsideAnApp)]
    pub fn is_inside_an_app() -> bool;

    #[wasm_bindgen(js_name = keepStorage)]
    pub fn keep_storage();

    pub fn copy(text: &str) -> bool;

    #[wasm_bindgen(js_name = saveFile)]
    pub fn save_file(name: &str, bytes: &[u8]);

    #[wasm_bindgen(js_name = localDate)]
    pub fn local_date(milliseconds: f64) -> String;

    #[wasm_bindgen(js_name = showCrash)]
    pub fn show_crash(title: &str, advice: &str, detail: &str);
}

#[wasm_bindgen(raw_module = "./sounds.js")]
extern "C" {
    pub fn play(sound: &str, amount: usize);
}

#[wasm_bindgen(raw_module = "./picture.js")]
extern "C" {
    #[wasm_bindgen(js_name = sharePicture)]
    pub fn share_picture(story: &str);
}

#[wasm_bindgen(raw_module = "./back.js")]
extern "C" {
    #[wasm_bindgen(js_name = catchBack)]
    pub fn catch_back();

    #[wasm_bindgen(js_name = askOnBack)]
    pub fn ask_on_back(ask: Option<js_sys::Function>);
}

#[wasm_bindgen(raw_module = "./install.js")]
extern "C" {
    #[wasm_bindgen(js_name = keepOffline)]
    pub fn keep_offline();

    #[wasm_bindgen(js_name = noteSeated)]
    pub fn note_seated(is_seated: bool);

    pub fn upgrade(is_urgent: bool);
}

#[wasm_bindgen(raw_module = "./replay.js")]
extern "C" {
    #[wasm_bindgen(js_name = showReplay)]
    pub fn show_replay(host: &web_sys::Element, style: &str, body: &str);
}
