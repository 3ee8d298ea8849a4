//! The table at length: the round's bids, the players, and what was checked.

use liars_dice_protocol::Time;
use liars_dice_rules::words;
use liars_dice_view::{BidView, Company, PlayerView, Proof, ProofRow, TableView, Tone};
use yew::prelude::*;

use super::felt::spoken_move;
use crate::parts::{bullets, dice, phrase, player};

pub fn bids(table: &TableView, now: Time) -> Html {
    let bids = table.bids(now);
    if bids.is_empty() {
        return html! { <p class="quiet">{ TableView::NO_BIDS }</p> };
    }
    // Without keys, a new bid would rewrite every row above it.
    let row = |(number, bid): (usize, &BidView)| {
        html! {
            <li key={number}>
                { player(bid.seat, &bid.name) }
                { phrase("", &bid.truth) }
                { spoken_move(table, bid.mv) }
            </li>
        }
    };
    let rows = bids.iter().enumerate().map(row);
    html! { <div class="latest"><ol class="rows">{ for rows }</ol></div> }
}

pub fn players(table: &TableView, company: &Company) -> Html {
    let row = |who: PlayerView| {
        html! {
            <li>
                { player(who.seat, &who.name) }
                <small>{ phrase("", &who.mark) }{ " " }{ phrase("", &who.link) }</small>
                <code>{ who.fingerprint }</code>
            </li>
        }
    };
    html! { <ul class="rows">{ for table.players(company).into_iter().map(row) }</ul> }
}

pub fn proof(table: &TableView) -> Html {
    let Some(Proof { introduction, checks, rows, conclusion, .. }) = table.proof() else {
        return Html::default();
    };
    let [commit, headings @ ..] = ProofRow::HEADINGS;
    let row = |row: ProofRow| {
        let faces: Vec<_> = row.faces.iter().map(|&face| table.die(face, Tone::Plain)).collect();
        html! {
            <tbody>
                <tr><th colspan="3" scope="rowgroup">
                    <div>
                        { player(row.seat, &row.name) }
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
        <>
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
        </>
    }
}
