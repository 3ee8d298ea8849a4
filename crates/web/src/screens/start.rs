//! The start screen, for a page that was opened with no table's link.

use liars_dice_client::seats::{self, SavedSeat};
use liars_dice_verify::history::Digest;
use liars_dice_view::{
    Die, StartItem, Tone, motto,
    page::{self, Server, label},
};
use yew::prelude::*;

use super::use_loaded;
use crate::{
    parts::{die, language_picker, provenance},
    route::Route,
    storage::TabStore,
};

#[derive(PartialEq, Properties)]
pub struct StartProps {
    pub server: Option<Server>,
}

#[component]
pub fn StartScreen(&StartProps { server }: &StartProps) -> Html {
    let unfinished = use_loaded(async { seats::resumable(&TabStore::open().await).await });
    let entry = |picture: Die, name: &str, about: &str, href: Option<String>| {
        html! {
            <a class="entry" aria-disabled={href.is_none().then_some("true")} {href}>
                { die(picture) }<span><b>{ name }</b><small>{ about }</small></span>
            </a>
        }
    };
    let resume = |seat: &SavedSeat| {
        let invite = seat.invite().filter(|_| !seat.is_private());
        let route = invite.map_or(Route::Bots(seat.game().to_string()), |invite| {
            Route::Table(invite.to_string())
        });
        let title = page::game_title(&Digest::unplayed(&seat.genesis));
        entry(Die::Skull(Tone::Lit), label::resume(), &title, Some(route.to_string()))
    };
    let items = [
        (StartItem::Play, Some(Route::BotsForm)),
        (StartItem::Learn, Some(Route::Lessons)),
        (StartItem::Open, page::opens_tables(server).then_some(Route::OpenForm)),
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
                <h1>{ label::game() }</h1>
                <p>{ motto() }</p>
                { language_picker() }
            </header>
            <main class="column">
                <nav class="entries">
                    { for unfinished.iter().flatten().map(resume) }
                    <super::clubs::ClubEntries />
                    { for (1..).zip(items).map(item) }
                </nav>
                { provenance(server) }
            </main>
        </>
    }
}
