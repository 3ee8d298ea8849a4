//! The phone or computer itself. `page/device.js` and `page/replay.js` describe each call.

use wasm_bindgen::prelude::*;

#[wasm_bindgen(raw_module = "./device.js")]
extern "C" {
    pub fn ring();

    #[wasm_bindgen(js_name = stayAwake)]
    pub fn stay_awake(wanted: bool);

    pub fn copy(text: &str) -> bool;

    #[wasm_bindgen(js_name = saveFile)]
    pub fn save_file(name: &str, bytes: &[u8]);

    #[wasm_bindgen(js_name = localDate)]
    pub fn local_date(milliseconds: f64) -> String;

    #[wasm_bindgen(js_name = showCrash)]
    pub fn show_crash(title: &str, advice: &str, detail: &str);
}

#[wasm_bindgen(raw_module = "./replay.js")]
extern "C" {
    #[wasm_bindgen(js_name = showReplay)]
    pub fn show_replay(host: &web_sys::Element, page: &str);
}
