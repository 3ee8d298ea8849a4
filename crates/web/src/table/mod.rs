//! Draws a [`TableView`], for a game or for the guided round.

mod ending;
mod felt;
mod keys;
pub mod pages;
mod seat;
mod turn;

use liars_dice_protocol::Time;
use liars_dice_rules::{Seat, words};
use liars_dice_view::{Contacts, Mood, TableView, page::label};
use yew::prelude::*;

pub use self::{
    ending::{ending, share},
    keys::on_keys,
    turn::{Choice, Turn},
};
use crate::parts::{mood, phrase};

/// The rules and the round, for the bar.
pub fn heading(table: &TableView, now: Time) -> Html {
    let heading = table.heading(now);
    html! {
        <>
            { words::capital(heading.rules) }
            { " " }
            <small>{ heading.round }</small>
        </>
    }
}

/// The felt, with the others round it. Play passes clockwise from the player, who sits below it.
pub fn board(table: &TableView, contacts: &Contacts, now: Time) -> Html {
    board_with_top(3, table, contacts, now)
}

/// The same, for a screen that fits this many seats along its top.
pub fn board_with_top(most: usize, table: &TableView, contacts: &Contacts, now: Time) -> Html {
    let seats = table.me().unwrap_or_default().clockwise(table.seat_count());
    let others: Vec<Seat> = seats.filter(|&seat| Some(seat) != table.me()).collect();
    let beside = others.len().saturating_sub(most).div_ceil(2);
    let (left, rest) = others.split_at(beside);
    let (top, right) = rest.split_at(rest.len() - beside);
    let side = |class, seats: &[Seat]| {
        let draw = |&seat| seat::other(table, &table.seat(seat, contacts, now), now);
        html! { <div class={classes!("seats", class)}>{ for seats.iter().map(draw) }</div> }
    };
    let banner = table.heading(now).special.map(|rule| html! { <p class="special">{ rule }</p> });
    html! {
        <>
            { banner }
            <section
                class={classes!("board", (beside > 0).then_some("crowded"))}
                aria-label={label::table()}
            >
                { side("left", left) }
                { side("top", top) }
                { side("right", right) }
                { felt::felt(table, now) }
            </section>
        </>
    }
}

/// The player's own cup.
pub fn own_cup(table: &TableView, contacts: &Contacts, now: Time) -> Html {
    let Some(me) = table.me() else { return Html::default() };
    seat::own(table, &table.seat(me, contacts, now), now)
}

/// What stands in the picker's place while the player is not asked for a move.
pub fn aside(table: &TableView, now: Time) -> Html {
    let aside = table.aside(now);
    let odds =
        aside.odds.map(|(about, chance)| html! { <p>{ about }{ " " }{ percent(chance) }</p> });
    html! {
        <div class="aside">
            { for aside.lines.iter().map(|line| html! { <p>{ phrase("", line) }</p> }) }
            { odds }
            { aside.wager.map(|wager| html! { <p class="wager">{ wager }</p> }) }
        </div>
    }
}

fn percent(chance: f64) -> Html {
    html! {
        <b class={classes!("chance", mood(Mood::of_chance(chance)))}>{ words::percent(chance) }</b>
    }
}
