//! One labelled field and its button.

use web_sys::HtmlInputElement;
use yew::prelude::*;

#[derive(PartialEq, Properties)]
pub struct TextFormProps {
    pub class: &'static str,
    pub label: &'static str,
    pub button: AttrValue,
    #[prop_or_default]
    pub initial: String,
    #[prop_or_default]
    pub limit: Option<usize>,
    /// Whether it is for one line after another. It is then emptied each time, and its label stands
    /// in the field.
    #[prop_or_default]
    pub repeats: bool,
    pub on_submit: Callback<String>,
    /// A second button that also takes the text.
    #[prop_or_default]
    pub alternative: Option<(String, Callback<String>)>,
}

#[component]
pub fn TextForm(props: &TextFormProps) -> Html {
    let text = use_state(|| props.initial.clone());
    let onsubmit = {
        let (text, on_submit, repeats) = (text.clone(), props.on_submit.clone(), props.repeats);
        move |event: SubmitEvent| {
            event.prevent_default();
            on_submit.emit((*text).clone());
            if repeats {
                text.set(String::new());
            }
        }
    };
    let alternative = props.alternative.as_ref().map(|(words, on_choose)| {
        let typed = (*text).clone();
        super::button("", words, on_choose.reform(move |_| typed.clone()))
    });
    let setter = text.setter();
    html! {
        <form class={classes!("line", props.class)} {onsubmit}>
            <label>
                <span class={props.repeats.then_some("unshown")}>{ props.label }</span>
                <input
                    type="text"
                    autocomplete="off"
                    placeholder={props.repeats.then_some(props.label)}
                    maxlength={props.limit.map(|limit| limit.to_string())}
                    value={(*text).clone()}
                    oninput={on_typing(move |typed| setter.set(typed))}
                />
            </label>
            <button class="primary">{ &props.button }</button>
            { alternative }
        </form>
    }
}

/// Calls `take` with a field's whole text, each time that it changes.
pub fn on_typing(take: impl Fn(String) + 'static) -> Callback<InputEvent> {
    Callback::from(move |event: InputEvent| {
        take(event.target_unchecked_into::<HtmlInputElement>().value());
    })
}
