//! The middle of the table: the standing bid, and then the count.

use liars_dice_protocol::Time;
use liars_dice_rules::Move;
use liars_dice_view::{Figure, TableView, Tone};
use yew::prelude::*;

use crate::parts::{dice, die, phrase};

pub fn felt(table: &TableView, now: Time) -> Html {
    let felt = table.felt(now);
    let ladder = table.ladder();
    html! {
        <div class="felt">
            { phrase("caption", &felt.caption) }
            { figure(&felt.figure) }
            { phrase("note", &felt.note) }
            { felt.price.map(|price| html! { <b class="price">{ price }</b> }) }
            if !ladder.is_empty() && !table.is_revealing() {
                <div class="ladder">{ for ladder.iter().rev().map(|hand| phrase("", hand)) }</div>
            }
        </div>
    }
}

fn figure(figure: &Figure) -> Html {
    let (class, picture) = match figure {
        Figure::InPlay(count, face) => ("", html! { <>{ count }{ die(*face) }</> }),
        Figure::Bid(quantity, face) => {
            ("", html! { <>{ quantity }<i>{ "×" }</i>{ dice(&[*face]) }</> })
        }
        Figure::Count(found, bid, face) => {
            // A new count has a new key, which makes it jump.
            let count = html! { <span><span class="climbs" key={*found}>{ found }</span></span> };
            ("", html! { <>{ count }<i>{ format!("/ {bid}") }</i>{ dice(&[*face]) }</> })
        }
        Figure::Hand(about, hand) => {
            ("hand", html! { <><small>{ about }</small>{ dice(hand) }</> })
        }
        Figure::Shout(shout) => ("shout", shout.into()),
        Figure::Blank => return Html::default(),
    };
    html! { <div class={classes!("figure", class)}>{ picture }</div> }
}

/// A move in small: "3 ×" and a die, or its words.
pub fn spoken_move(table: &TableView, mv: Move) -> Html {
    match mv {
        Move::Bid(bid) => html! {
            <b class="move" role="img" aria-label={table.spoken(mv)}>
                { format!("{} ×", bid.quantity) }{ die(table.die(bid.face, Tone::Plain)) }
            </b>
        },
        _ => html! { <b class="move">{ table.as_made(mv) }</b> },
    }
}
