//! Past games, and the way to verify any log.

use gloo::file::File;
use liars_dice_view::{StartItem, page::label};
use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::{
    LogSource,
    review::{review_button, review_sheet},
    use_loaded,
};
use crate::{device, parts::titled_bar, route::Route, storage};

#[derive(PartialEq, Properties)]
pub struct HistoryProps {
    pub on_file: Callback<File>,
}

#[component]
pub fn HistoryScreen(props: &HistoryProps) -> Html {
    let loaded = use_loaded(storage::past_games());
    let reviewed = use_state(|| None);
    let games = match &*loaded {
        None => Html::default(),
        Some(Err(why)) => html! { <p class="bad">{ why.title() }</p> },
        Some(Ok(games)) if games.is_empty() => html! { <p class="about">{ label::NO_GAMES }</p> },
        Some(Ok(games)) => html! {
            <nav class="entries">
                for past in games {
                    <div class="past">
                        <a class="entry" href={Route::Log(past.game.clone()).to_string()}>
                            <span>
                                <b>{ &past.title }</b>
                                <small>{ &past.result }</small>
                                <small>{ device::local_date(past.played as f64) }</small>
                            </span>
                        </a>
                        { review_button(&reviewed, LogSource::Stored(past.game.clone())) }
                    </div>
                }
            </nav>
        },
    };
    let on_file = props.on_file.clone();
    let onchange = move |event: Event| {
        let chosen = event.target_unchecked_into::<HtmlInputElement>().files();
        if let Some(file) = chosen.and_then(|files| files.get(0)) {
            on_file.emit(file.into());
        }
    };
    html! {
        <>
            { titled_bar(StartItem::History.describe(0).0) }
            <main class="column">
                <super::clubs::Clubs />
                <section class="drop">
                    <label class="button">
                        { label::CHOOSE_LOG }
                        <input class="unshown" type="file" {onchange} />
                    </label>
                    <p class="quiet">{ label::DROP_HINT }</p>
                </section>
                { games }
            </main>
            { review_sheet(&reviewed) }
        </>
    }
}
