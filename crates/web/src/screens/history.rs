//! Past games, and the way to verify any log.

use gloo::file::File;
use liars_dice_client::past::{self, PastGames};
use liars_dice_verify::history::Past;
use liars_dice_view::{
    StartItem, club_page,
    page::{self, label},
};
use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::{
    LogSource,
    review::{review_button, review_sheet},
    use_loaded,
};
use crate::{
    device,
    parts::{anchor, titled_bar},
    route::Route,
    runtime::worker::with_history_verified,
};

#[derive(PartialEq, Properties)]
pub struct HistoryProps {
    pub on_file: Callback<File>,
}

#[component]
pub fn HistoryScreen(props: &HistoryProps) -> Html {
    let loaded =
        use_loaded(async { past::games(&with_history_verified().await, &|_, _| ()).await });
    let reviewed = use_state(|| None);
    let line = |Past { digest, played, seat, .. }: &Past, headline: &String| {
        let game = digest.game.to_string();
        html! {
            <div class="past">
                <a class="entry" href={Route::Log(game.clone()).to_string()}>
                    <span>
                        <b>{ page::game_title(digest) }</b>
                        <small>{ digest.describe_standstill(*seat).unwrap_or(headline.clone()) }</small>
                        <small>{ device::local_date(*played as f64 * 1000.0) }</small>
                    </span>
                </a>
                { review_button(&reviewed, LogSource::Stored(game)) }
            </div>
        }
    };
    let games = match &*loaded {
        None => Html::default(),
        Some(Err(why)) => html! { <p class="bad">{ why.title() }</p> },
        Some(Ok(PastGames { games, headlines, .. })) => {
            let mut logged: Vec<_> = games.iter().filter(|past| past.log.is_some()).collect();
            logged.sort_by_key(|past| std::cmp::Reverse(past.played));
            let lines = logged.iter().map(|past| line(past, &headlines[&past.digest.game]));
            match logged.is_empty() {
                true => html! { <p class="about">{ label::no_games() }</p> },
                false => html! { <nav class="entries">{ for lines }</nav> },
            }
        }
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
                { anchor(club_page::clubs(), &Route::Clubs) }
                <section class="drop">
                    <label class="button">
                        { label::choose_log() }
                        <input class="unshown" type="file" {onchange} />
                    </label>
                    <p class="quiet">{ label::drop_hint() }</p>
                </section>
                { games }
            </main>
            { review_sheet(&reviewed) }
        </>
    }
}
