//! The start screen, for a page that was opened with no table's link.

use liars_dice_view::{
    Die, MOTTO, StartItem, Tone,
    page::{self, Server, label},
};
use yew::prelude::*;

use super::use_loaded;
use crate::{
    parts::{die, provenance},
    route::Route,
    storage,
};

#[derive(PartialEq, Properties)]
pub struct StartProps {
    pub server: Option<Server>,
}

#[component]
pub fn StartScreen(&StartProps { server }: &StartProps) -> Html {
    let unfinished = use_loaded(storage::unfinished_games());
    let entry = |picture: Die, name: &str, about: &str, href: Option<String>| {
        html! {
            <a class="entry" aria-disabled={href.is_none().then_some("true")} {href}>
                { die(picture) }<span><b>{ name }</b><small>{ about }</small></span>
            </a>
        }
    };
    let resume = |(address, title): &(String, String)| {
        entry(Die::Skull(Tone::Lit), label::RESUME, title, Some(address.clone()))
    };
    let items = [
        (StartItem::Play, Some(Route::BotsForm)),
        (StartItem::Learn, Some(Route::Lessons)),
        (StartItem::Open, (server == Some(Server::Relay)).then_some(Route::OpenForm)),
        (StartItem::Join, Some(Route::JoinForm)),
        (StartItem::History, Some(Route::History)),
    ];
    let item = |(face, (item, route)): (u8, (StartItem, Option<Route>))| {
        let (name, about) = page::start_item(item, server);
        entry(Die::Face(face, Tone::Plain), name, &about, route.map(|route| route.to_string()))
    };
    let hand = [Die::Face(4, Tone::Plain), Die::Skull(Tone::Lit), Die::Face(6, Tone::Plain)];
    html! {
        <>
            <header class="hero">
                <div class="dice">{ for hand.map(die) }</div>
                <h1>{ label::GAME }</h1>
                <p>{ MOTTO }</p>
            </header>
            <main class="column">
                <nav class="entries">
                    { for unfinished.iter().flatten().flatten().map(resume) }
                    { for (1..).zip(items).map(item) }
                </nav>
                { provenance(server) }
            </main>
        </>
    }
}
