//! The result and the placings.

use liars_dice_view::{Placing, TableView};
use yew::prelude::*;

use crate::parts::{paragraphs, phrase, player};

pub fn ending(table: &TableView) -> Html {
    let row = |placing: Placing| {
        html! {
            <li class={placing.won.then_some("won")}>
                <b class="place">{ placing.place }</b>
                { player(placing.seat, &placing.name) }
                <span class="fate">
                    { phrase("", &placing.fate) }
                    { placing.drinks.map(|drinks| format!(" · {drinks}")) }
                    { placing.gain.map(|gain| html! { <small class="gain">{ gain }</small> }) }
                </span>
            </li>
        }
    };
    html! {
        <section class="board ending">
            <h2>{ phrase("", &table.banner()) }</h2>
            <div class="result">{ paragraphs(table.result()) }</div>
            <ol>{ for table.placings().into_iter().map(row) }</ol>
        </section>
    }
}
