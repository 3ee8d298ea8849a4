//! The table at length: the round's bids, the players, and what was checked.

use liars_dice_protocol::Time;
use liars_dice_rules::words;
use liars_dice_view::{
    BidView, Contacts, Die, PlayerView, Proof, ProofRow, TableView, Tone, fair_play, page::label,
};
use yew::prelude::*;

use super::felt::spoken_move;
use crate::parts::{bullets, dice, die, icon, phrase, player};

pub fn bids(table: &TableView, now: Time) -> Html {
    let bids = table.bids(now);
    if bids.is_empty() {
        return html! { <p class="quiet">{ TableView::no_bids() }</p> };
    }
    // Without keys, a new bid would rewrite every row above it.
    let row = |(number, bid): (usize, &BidView)| {
        html! {
            <li key={number}>
                { player(table.avatar(bid.seat), &bid.name) }
                { phrase("", &bid.truth) }
                { spoken_move(table, bid.mv) }
            </li>
        }
    };
    let rows = bids.iter().enumerate().map(row);
    html! { <div class="latest"><ol class="rows">{ for rows }</ol></div> }
}

pub fn players(table: &TableView, contacts: &Contacts) -> Html {
    let row = |who: PlayerView| {
        html! {
            <li>
                { player(table.avatar(who.seat), &who.name) }
                <small>{ phrase("", &who.mark) }{ " " }{ phrase("", &who.link) }</small>
                <code>{ who.fingerprint }</code>
            </li>
        }
    };
    html! { <ul class="rows">{ for table.players(contacts).into_iter().map(row) }</ul> }
}

pub fn proof(table: &TableView) -> Html {
    let (hidden, shown) =
        (table.hidden_die(table.me().unwrap_or_default()), |face| table.die(face, Tone::Plain));
    let pictures = [("seal", [hidden; 2]), ("turn", [hidden; 2]), ("fair", [shown(3), shown(5)])];
    let step = |((sign, pair), (title, text)): ((&str, [Die; 2]), (&str, &str))| {
        html! {
            <li>
                <div class="picture">{ icon(sign) }<span>{ for pair.map(die) }</span></div>
                <div><h3>{ title }</h3><p>{ text }</p></div>
            </li>
        }
    };
    html! {
        <>
            <ol class="steps">{ for pictures.into_iter().zip(fair_play()).map(step) }</ol>
            { arithmetic(table) }
        </>
    }
}

fn arithmetic(table: &TableView) -> Html {
    let Some(Proof { introduction, checks, rows, conclusion, .. }) = table.proof() else {
        return Html::default();
    };
    let [commit, headings @ ..] = ProofRow::headings();
    let row = |row: ProofRow| {
        let faces: Vec<_> = row.faces.iter().map(|&face| table.die(face, Tone::Plain)).collect();
        html! {
            <tbody>
                <tr><th colspan="3" scope="rowgroup">
                    <div>
                        { player(table.avatar(row.seat), &row.name) }
                        <code>{ format!("{commit} {}", row.commit) }</code>
                    </div>
                </th></tr>
                <tr>
                    <td>{ words::spaced(row.rolled) }</td>
                    <td>{ words::spaced(row.turned) }</td>
                    <td>{ dice(&faces) }</td>
                </tr>
            </tbody>
        }
    };
    html! {
        <details class="more">
            <summary>{ label::arithmetic() }</summary>
            <p>{ introduction }</p>
            { bullets("checks", checks) }
            <table class="proof">
                <thead>
                    <tr>
                        { for headings.map(|heading| html! { <th scope="col">{ heading }</th> }) }
                    </tr>
                </thead>
                { for rows.into_iter().map(row) }
            </table>
            <p class="quiet">{ conclusion }</p>
        </details>
    }
}
