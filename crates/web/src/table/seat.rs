//! One seat: its name, its dice and what it last did.

use liars_dice_protocol::Time;
use liars_dice_view::{Deed, Die, SeatView, TableView};
use yew::prelude::*;

use super::felt::spoken_move;
use crate::parts::{dice, phrase, player, seat_colour};

pub fn other(table: &TableView, seat: &SeatView) -> Html {
    let tag = if seat.tag.is_empty() { &seat.short_count } else { &seat.tag };
    let is_out = seat.dice.iter().all(|die| *die == Die::Gone);
    let class = classes!(
        "seat",
        seat_colour(seat.seat),
        seat.in_focus.then_some("focus"),
        is_out.then_some("out")
    );
    html! {
        <div {class} role="group" aria-label={seat.name.clone()}>
            <div class="name">{ player(seat.seat, &seat.name) }</div>
            { dice(&seat.dice) }
            <div class="deed">{ deed(table, seat) }{ phrase("tag", tag) }</div>
            { phrase("standing", &seat.standing) }
            { phrase("link", &seat.link) }
        </div>
    }
}

pub fn own(table: &TableView, seat: &SeatView, now: Time, beside: Html) -> Html {
    let in_focus = seat.in_focus || table.picker().is_some();
    // A new round has a new key, which plays the roll again.
    let round = table.heading(now).round.unwrap_or_default();
    html! {
        <div
            class={classes!("cup", seat_colour(seat.seat), in_focus.then_some("focus"))}
            role="group"
            aria-label={seat.name.clone()}
        >
            <div class="held">
                <div class="name">
                    { player(seat.seat, &seat.name) }
                    { phrase("count", &seat.count) }
                    { phrase("", &seat.hand) }
                    { phrase("", &seat.standing) }
                    { phrase("", &seat.tag) }
                    <span class="deed">{ deed(table, seat) }</span>
                </div>
                <div><div class="roll" key={round}>{ dice(&seat.dice) }</div></div>
            </div>
            { beside }
        </div>
    }
}

fn deed(table: &TableView, seat: &SeatView) -> Html {
    match &seat.deed {
        Deed::Move(mv) => spoken_move(table, *mv),
        Deed::Words(words) => phrase("", words),
        _ => Html::default(),
    }
}
