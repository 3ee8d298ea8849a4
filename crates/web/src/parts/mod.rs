//! Small pieces that several screens draw.

mod avatar;
mod dice;
mod language;
mod sheet;
mod standings;
mod text_form;

use liars_dice_view::{
    Mood, Phrase,
    page::{self, Server, label},
};
use yew::prelude::*;

pub use self::{
    avatar::{Layer, colour, face, layers, player},
    dice::{dice, die},
    language::language_picker,
    sheet::Sheet,
    standings::StandingsTable,
    text_form::{TextForm, on_typing},
};
use crate::route::Route;

/// Words in their mood's colour; nothing if there are none.
pub fn phrase(class: &'static str, phrase: &Phrase) -> Html {
    if phrase.is_empty() {
        return Html::default();
    }
    html! { <span class={classes!(class, mood(phrase.mood))}>{ page::in_reading_order(&phrase.text) }</span> }
}

pub fn mood(mood: Mood) -> &'static str {
    match mood {
        Mood::Strong => "strong",
        Mood::Quiet => "quiet",
        Mood::Notable => "notable",
        Mood::Good => "good",
        Mood::Bad => "bad",
        Mood::Plain => "plain",
    }
}

/// A picture from the sprite in `index.html`.
pub fn icon(name: &str) -> Html {
    html! { <svg class="icon" viewBox="0 0 24 24" aria-hidden="true"><use href={format!("#{name}")} /></svg> }
}

pub fn button(class: &'static str, text: &str, onclick: Callback<MouseEvent>) -> Html {
    html! { <button type="button" {class} {onclick}>{ text }</button> }
}

pub fn icon_button(name: &'static str, text: &str, onclick: Callback<MouseEvent>) -> Html {
    let text = AttrValue::from(text.to_owned());
    html! {
        <button
            type="button"
            class={classes!("round", name)}
            aria-label={&text}
            title={&text}
            {onclick}
        >
            { icon(name) }
        </button>
    }
}

/// An anchor that looks like a button.
pub fn anchor(text: &str, to: &Route) -> Html {
    html! { <a class="button" href={to.to_string()}>{ text }</a> }
}

pub fn paragraphs(lines: impl IntoIterator<Item = String>) -> Html {
    lines.into_iter().map(|line| html! { <p>{ page::in_reading_order(&line) }</p> }).collect()
}

pub fn bullets(class: &'static str, lines: impl IntoIterator<Item = String>) -> Html {
    let item = |line: String| html! { <li>{ page::in_reading_order(&line) }</li> };
    html! { <ul {class}>{ for lines.into_iter().map(item) }</ul> }
}

pub fn card(class: &'static str, title: &str, body: Html) -> Html {
    html! { <section class={classes!("card", class)}><h2>{ title }</h2>{ body }</section> }
}

/// The bar at the top of a screen.
pub fn bar(before: Html, title: Html, after: Html) -> Html {
    html! { <header class="bar">{ before }<h1>{ title }</h1>{ after }</header> }
}

/// The same, with a way back to the start screen.
pub fn titled_bar(title: &str) -> Html {
    let back = icon_button("back", label::back(), Callback::from(|_| Route::Start.follow()));
    bar(back, title.into(), Html::default())
}

pub fn provenance(server: Option<Server>) -> Html {
    let host = gloo::utils::window().location().host().unwrap_or_default();
    html! { <p class="provenance">{ page::provenance(&host, server) }</p> }
}

/// Keeps a place for something that comes and goes. Yew matches children from the last one back, so
/// a bare `None` would rebuild every earlier sibling, which would lose the focus and any typing.
pub fn slot(part: Option<Html>) -> Html {
    part.unwrap_or_default()
}
