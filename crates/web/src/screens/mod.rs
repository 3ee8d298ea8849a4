//! The screens away from a table.

mod clubs;
mod history;
mod join;
mod lesson;
mod replay;
mod review;
mod saved_tables;
mod setup;
mod start;

use liars_dice_view::{Die, Problem, Reader, Tone, page::label};
use yew::prelude::*;

pub use self::{
    clubs::{ClubScreen, ClubsScreen, WayToClub, club_table},
    history::HistoryScreen,
    join::JoinScreen,
    lesson::{LessonScreen, lessons},
    replay::{LogSource, ReplayScreen},
    review::ReviewBody,
    setup::SetupScreen,
    start::StartScreen,
};
use crate::{
    parts::{anchor, die},
    route::Route,
};

/// Says what went wrong. `remedies` are buttons, which come before the way to the start screen.
pub fn problem(problem: &Problem, remedies: Html) -> Html {
    // A table or a link may be of a newer version, which a copy on the device would never become.
    crate::device::upgrade(true);
    let words = problem.explain(&Reader::Browser);
    html! {
        <main class="notice">
            <div class="dice">{ die(Die::Skull(Tone::Plain)) }</div>
            <div role="alert"><h1>{ problem.title() }</h1><p>{ words }</p></div>
            <div class="buttons">{ remedies }{ anchor(label::home(), &Route::Start) }</div>
        </main>
    }
}

/// Rolling dice, and what they wait for.
pub fn waiting(words: &str, below: Html) -> Html {
    html! {
        <main class="notice">
            <div class="dice rolling">
                { for [2, 5, 3].map(|face| die(Die::Face(face, Tone::Plain))) }
            </div>
            <h1 role="status">{ words }</h1>
            { below }
        </main>
    }
}

/// What `load` gives, once it has. It runs when the component first appears.
#[hook]
fn use_loaded<T, F>(load: F) -> UseStateHandle<Option<T>>
where
    T: 'static,
    F: Future<Output = T> + 'static,
{
    let state = use_state(|| None);
    let setter = state.setter();
    use_effect_with((), move |()| {
        wasm_bindgen_futures::spawn_local(async move { setter.set(Some(load.await)) });
    });
    state
}
