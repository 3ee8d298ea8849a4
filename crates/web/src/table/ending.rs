//! The story of a game: its winner, the score, the awards and the placings.

use liars_dice_protocol::Time;
use liars_dice_view::{Avatar, Award, Contacts, Placing, TableView, page};
use serde::Serialize;
use yew::prelude::*;

use super::seat::bubble;
use crate::{
    device,
    parts::{Layer, face, layers, paragraphs, phrase, player},
};

pub fn ending(table: &TableView, contacts: &Contacts, now: Time) -> Html {
    let placing = |placing: Placing| {
        let seat = table.seat(placing.seat, contacts, now);
        html! {
            <li class={placing.won.then_some("won")}>
                <b class="place">{ placing.place }</b>
                { player(seat.avatar, &placing.name) }
                <span class="fate">
                    { phrase("", &placing.fate) }
                    { placing.drinks.map(|drinks| format!(" · {drinks}")) }
                    { placing.side_score.map(|score| format!(" · {score}")) }
                    { placing.gain.map(|gain| html! { <small class="gain">{ gain }</small> }) }
                </span>
                { bubble(&seat) }
            </li>
        }
    };
    let award = |Award { title, name, avatar, reason }| {
        html! {
            <li>
                { face(avatar) }
                <p><b>{ title }</b>{ " " }<bdi>{ name }</bdi><small>{ reason }</small></p>
            </li>
        }
    };
    let mut result = table.result().into_iter();
    html! {
        <section class="board ending">
            { winner(table).map(face) }
            <h2>{ page::in_reading_order(&result.next().unwrap_or_default()) }</h2>
            <div class="result">{ paragraphs(result) }</div>
            <ul class="awards">{ for table.awards().into_iter().map(award) }</ul>
            <ol>{ for table.placings().into_iter().map(placing) }</ol>
        </section>
    }
}

fn winner(table: &TableView) -> Option<Avatar> {
    Some(table.avatar(table.finish()?.winner?))
}

/// What `page/picture.js` draws.
#[derive(Serialize)]
struct Story {
    game: &'static str,
    winner: Option<[Layer; 4]>,
    lines: Vec<String>,
    awards: Vec<Row>,
    placings: Vec<Row>,
}

#[derive(Serialize)]
struct Row {
    face: [Layer; 4],
    label: String,
    text: String,
}

/// Shares a picture of the same story, which speaks of everyone by name.
pub fn share(table: &TableView) {
    let award = |Award { title, name, avatar, reason }| Row {
        face: layers(avatar),
        label: format!("{title} · {name}"),
        text: reason,
    };
    let placing = |it: Placing| Row {
        face: layers(table.avatar(it.seat)),
        label: format!("{} {}", it.place.unwrap_or_default(), it.name),
        text: it.fate.text,
    };
    let story = Story {
        game: page::label::game(),
        winner: winner(table).map(layers),
        lines: table.result_for_others().iter().map(|it| page::in_reading_order(it)).collect(),
        awards: table.awards().into_iter().map(award).collect(),
        placings: table.placings().into_iter().map(placing).collect(),
    };
    device::share_picture(&serde_json::to_string(&story).expect("it is plain data"));
}
