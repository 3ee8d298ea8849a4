//! One seat: its player, their cup, what they last did and what they say.

use liars_dice_protocol::Time;
use liars_dice_view::{Die, LastAction, SeatView, TableView};
use yew::prelude::*;

use super::felt::spoken_move;
use crate::parts::{colour, dice, phrase, player};

pub fn other(table: &TableView, seat: &SeatView, now: Time) -> Html {
    let tag = if seat.tag.is_empty() { &seat.short_count } else { &seat.tag };
    html! {
        <div class={classes("seat", seat, seat.in_focus)} role="group" aria-label={seat.name.clone()}>
            <div class="name">{ player(seat.avatar, &seat.name) }</div>
            { roll(table, seat, now) }
            <div class="last-action">{ last_action(table, seat) }{ phrase("tag", tag) }</div>
            { phrase("standing", &seat.standing) }
            { phrase("link", &seat.link) }
            { bubble(seat) }
        </div>
    }
}

pub fn own(table: &TableView, seat: &SeatView, now: Time) -> Html {
    let in_focus = seat.in_focus || table.picker().is_some();
    html! {
        <div class={classes("cup", seat, in_focus)} role="group" aria-label={seat.name.clone()}>
            <div class="name">
                { player(seat.avatar, &seat.name) }
                { phrase("count", &seat.count) }
                { phrase("", &seat.hand) }
                { phrase("", &seat.standing) }
                { phrase("", &seat.tag) }
                <span class="last-action">{ last_action(table, seat) }</span>
            </div>
            { roll(table, seat, now) }
            { bubble(seat) }
        </div>
    }
}

fn classes(kind: &'static str, seat: &SeatView, in_focus: bool) -> Classes {
    let is_out = seat.dice.iter().all(|die| *die == Die::Gone);
    classes!(kind, colour(seat.avatar.colour), in_focus.then_some("focus"), is_out.then_some("out"))
}

/// A cup and its dice. A new round has a new key, which plays the roll again.
fn roll(table: &TableView, seat: &SeatView, now: Time) -> Html {
    let is_lifted = !matches!(seat.dice[0], Die::Hidden(_));
    let round = table.heading(now).round.unwrap_or_default();
    html! {
        <div>
            <div class={classes!("roll", is_lifted.then_some("lifted"))} key={round}>
                <svg class="lid" viewBox="0 0 24 24" aria-hidden="true"><use href="#lid" /></svg>
                { dice(&seat.dice) }
            </div>
        </div>
    }
}

/// What a player has just said. A screen reader has it from the narration.
pub fn bubble(seat: &SeatView) -> Html {
    html! {
        if let Some(saying) = &seat.saying {
            <div class="bubble" aria-hidden="true"><bdi>{ &saying.text }</bdi></div>
        }
    }
}

fn last_action(table: &TableView, seat: &SeatView) -> Html {
    match &seat.last_action {
        LastAction::Move(mv) => spoken_move(table, *mv),
        LastAction::Words(words) => phrase("", words),
    }
}
