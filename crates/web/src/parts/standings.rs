//! A club's table.

use liars_dice_club::{Row, Standings};
use yew::prelude::*;

use super::bullets;

pub fn standings(standings: &Standings) -> Html {
    let row = |row: &Row| {
        html! {
            <tr>
                <td>{ (!row.removed).then_some(row.place) }</td>
                <th scope="row"><bdi>{ &row.name }</bdi></th>
                <td><b>{ row.points }</b></td>
                <td>{ row.games }</td>
                <td>{ row.wins }</td>
                <td>{ row.rating }<small>{ format!("±{}", row.uncertainty) }</small></td>
                <td>{ row.walkouts }</td>
            </tr>
        }
    };
    let section = |(title, lines): (&str, Vec<String>)| {
        html! { <details><summary>{ title }</summary>{ bullets("terms", lines) }</details> }
    };
    html! {
        <div class="standings">
            <p><b>{ standings.headline() }</b></p>
            <table>
                <tr>{ for Standings::HEADINGS.map(|heading| html! { <th scope="col">{ heading }</th> }) }</tr>
                { for standings.members.iter().map(row) }
            </table>
            <p class="quiet">{ Standings::KEY }</p>
            { for standings.sections().into_iter().map(section) }
        </div>
    }
}
