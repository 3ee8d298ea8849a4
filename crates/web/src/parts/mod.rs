//! Small pieces that several screens draw.

mod dice;
mod sheet;
mod standings;
mod text_form;

use liars_dice_rules::Seat;
use liars_dice_view::{
    Mood, Phrase,
    page::{self, Server, label},
};
use yew::prelude::*;

pub use self::{
    dice::{dice, die},
    sheet::Sheet,
    standings::standings,
    text_form::{TextForm, on_typing},
};
use crate::route::Route;

/// Words in their mood's colour; nothing if there are none.
pub fn phrase(class: &'static str, phrase: &Phrase) -> Html {
    if phrase.is_empty() {
        return Html::default();
    }
    html! { <span class={classes!(class, mood(phrase.mood))}>{ &phrase.text }</span> }
}

pub fn mood(mood: Mood) -> &'static str {
    match mood {
        Mood::Strong => "strong",
        Mood::Quiet => "quiet",
        Mood::Notable => "notable",
        Mood::Good => "good",
        Mood::Bad => "bad",
        _ => "plain",
    }
}

/// The class that gives a seat its colour.
pub fn seat_colour(seat: Seat) -> String {
    format!("s{seat}")
}

/// A name after its seat's colour. `bdi` keeps its direction from the text around it.
pub fn player(seat: Seat, name: &str) -> Html {
    html! { <span class={classes!("who", seat_colour(seat))}><bdi>{ name }</bdi></span> }
}

/// A picture from the sprite in `index.html`.
pub fn icon(name: &str) -> Html {
    html! { <svg class="icon" aria-hidden="true"><use href={format!("#{name}")} /></svg> }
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

/// A link that looks like a button.
pub fn link(text: &str, to: &Route) -> Html {
    html! { <a class="button" href={to.to_string()}>{ text }</a> }
}

pub fn paragraphs(lines: impl IntoIterator<Item = String>) -> Html {
    lines.into_iter().map(|line| html! { <p>{ line }</p> }).collect()
}

pub fn bullets(class: &'static str, lines: impl IntoIterator<Item = String>) -> Html {
    html! { <ul {class}>{ for lines.into_iter().map(|line| html! { <li>{ line }</li> }) }</ul> }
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
    let back = icon_button("back", label::BACK, Callback::from(|_| Route::Start.follow()));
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
