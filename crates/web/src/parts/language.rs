//! The choice of language.

use liars_dice_language::{Language, chosen};
use liars_dice_view::page::label;
use wasm_bindgen::prelude::*;
use web_sys::HtmlSelectElement;
use yew::prelude::*;

#[wasm_bindgen(raw_module = "./language.js")]
extern "C" {
    #[wasm_bindgen(js_name = chooseLanguage)]
    fn choose_language(tag: &str);
}

/// Choosing another reloads the page.
pub fn language_picker() -> Html {
    let onchange =
        |event: Event| choose_language(&event.target_unchecked_into::<HtmlSelectElement>().value());
    let option = |it: Language| {
        html! { <option value={it.tag()} selected={it == chosen()}>{ it.name() }</option> }
    };
    html! {
        <p class="language">
            <select aria-label={label::language()} {onchange}>{ Html::from_iter(Language::ALL.map(option)) }</select>
            { (chosen() != Language::English).then(label::model_made) }
        </p>
    }
}
