//! The player's clubs, away from a table: listing, founding and importing them.

mod club;
mod running;
mod table;
mod wagers;

use gloo::file::{File, futures::read_as_bytes};
use liars_dice_client::{Result, clubs};
use liars_dice_club::Keeping;
use liars_dice_protocol::{Hash, Text};
use liars_dice_rules::words::sentence;
use liars_dice_view::{ClubProblem, Die, Problem, Reader, Tone, club_page as words, page::label};
use rand::rngs::StdRng;
use wasm_bindgen_futures::spawn_local;
use web_sys::HtmlInputElement;
use yew::prelude::*;

pub use self::{club::ClubScreen, table::club_table};
use super::use_loaded;
use crate::{
    parts::{anchor, card, die, on_typing, paragraphs, titled_bar},
    route::Route,
    runtime::worker,
    storage::{TabStore, preferences},
};

pub fn found_anchor() -> Html {
    anchor(words::found(), &Route::Clubs)
}

#[derive(PartialEq, Properties)]
pub struct WayProps {
    pub invite: Option<String>,
}

/// For whoever waits at a table that is a club's of theirs, the way to the page that can open it.
#[component]
pub fn WayToClub(props: &WayProps) -> Html {
    let invite = props.invite.clone();
    let route = use_loaded(async move {
        let link = invite?;
        clubs::behind_link(&TabStore::open().await, &link.parse().ok()?).await?;
        Some(Route::Club(link))
    });
    route.iter().flatten().map(|route| anchor(words::to_club(), route)).collect()
}

/// A way into each of the player's clubs.
#[component]
pub fn ClubEntries() -> Html {
    let loaded = use_loaded(async {
        let (store, mut entries) = (TabStore::open().await, Vec::new());
        for (id, name) in clubs::all(&store).await.0 {
            entries.extend(route_of(&store, id).await.map(|route| (name, route)));
        }
        entries
    });
    let entry = |(name, route): &(Text, Route)| {
        html! {
            <a class="entry" href={route.to_string()}>
                { die(Die::Face(6, Tone::Lit)) }
                <span><b>{ name.to_string() }</b><small>{ words::entry() }</small></span>
            </a>
        }
    };
    loaded.iter().flatten().map(entry).collect()
}

#[component]
pub fn ClubsScreen() -> Html {
    let (club, founder) = (use_state(String::new), use_state(preferences::name));
    let said = use_state(Vec::<String>::new);
    let imports = use_state(|| 0);
    let onsubmit = {
        let (club, founder, said) = (club.clone(), founder.clone(), said.setter());
        move |event: SubmitEvent| {
            event.prevent_default();
            let (names, said) =
                (Text::name(&club).and_then(|it| Ok((it, Text::name(&founder)?))), said.clone());
            match names {
                Ok((club, founder)) => spawn_local(async move {
                    found(club, founder).await.unwrap_or_else(|why| said.set(vec![explain(&why)]));
                }),
                Err(why) => said.set(vec![sentence(why)]),
            }
        }
    };
    let onchange = {
        let (said, imports) = (said.setter(), imports.clone());
        move |event: Event| {
            let input = event.target_unchecked_into::<HtmlInputElement>();
            let Some(file) = input.files().and_then(|files| files.get(0)) else { return };
            input.set_value("");
            said.set(vec![words::reading().to_owned()]);
            let (said, imports) = (said.clone(), imports.clone());
            spawn_local(async move {
                said.set(import(file.into()).await.unwrap_or_else(|why| vec![explain(&why)]));
                imports.set(*imports + 1);
            });
        }
    };
    let field = |title: &'static str, text: &UseStateHandle<String>| {
        let setter = text.setter();
        html! {
            <label>
                <span>{ title }</span>
                <input
                    type="text"
                    autocomplete="off"
                    maxlength={Text::MAX_NAME.to_string()}
                    value={(**text).clone()}
                    oninput={on_typing(move |typed| setter.set(typed))}
                />
            </label>
        }
    };
    let form = html! {
        <form class="line stacked" {onsubmit}>
            <p>{ words::about() }</p>
            { field(words::club_field(), &club) }
            { field(label::name_field(), &founder) }
            <button class="primary">{ words::found() }</button>
        </form>
    };
    html! {
        <>
            { titled_bar(words::clubs()) }
            <main class="column">
                <nav class="entries"><ClubEntries key={*imports} /></nav>
                { card("", words::found(), form) }
                <div class="notable" role="alert">{ paragraphs((*said).clone()) }</div>
                <section class="drop">
                    <label class="button">
                        { words::import() }
                        <input class="unshown" type="file" {onchange} />
                    </label>
                </section>
            </main>
        </>
    }
}

async fn route_of(store: &TabStore, id: Hash) -> Result<Route> {
    Ok(Route::Club(clubs::link(store, id).await?.to_string()))
}

async fn found(club: Text, founder: Text) -> Result<()> {
    let store = TabStore::writable().await?;
    preferences::set_name(&founder.to_string());
    let id = clubs::found(&store, club, founder, Box::new(rand::make_rng::<StdRng>())).await?;
    route_of(&store, id).await.map(|route| route.redirect())
}

/// Returns what was taken in, and what was wrong with any of the rest.
async fn import(file: File) -> Result<Vec<String>> {
    if file.size() > Keeping::IN_A_BROWSER {
        return Err(ClubProblem::TooLarge(Keeping::IN_A_BROWSER / 1_000_000).into());
    }
    let bytes =
        read_as_bytes(&file).await.map_err(|why| ClubProblem::BadArchive(why.to_string()))?;
    TabStore::writable().await?;
    Ok(worker::import_club(bytes).await)
}

fn explain(problem: &Problem) -> String {
    problem.explain(&Reader::Browser)
}
