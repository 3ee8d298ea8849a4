//! A club's table, and the page of each member in it.

use std::sync::Arc;

use liars_dice_club::{Row, Standings};
use liars_dice_view::club_page as words;
use yew::prelude::*;

use super::{bullets, button, paragraphs};

#[derive(PartialEq, Properties)]
pub struct StandingsProps {
    pub standings: Arc<Standings>,
    /// What must be said above the table.
    pub notices: Vec<String>,
    /// What can be done to the member of this name, for the foot of their page.
    #[prop_or_default]
    pub actions: Option<Callback<String, Html>>,
}

#[component]
pub fn StandingsTable(StandingsProps { standings, notices, actions }: &StandingsProps) -> Html {
    let chosen = use_state(|| None);
    let choose = |key| {
        let chosen = chosen.setter();
        Callback::from(move |_| chosen.set(key))
    };
    let notices =
        html! { <div class="notable" role="status">{ paragraphs(notices.clone()) }</div> };
    if let Some(row) = standings.members.iter().find(|row| Some(row.key) == *chosen) {
        let games = words::games(standings, row);
        return html! {
            <div class="standings" key="member">
                { button("", words::all_members(), choose(None)) }
                <h2><bdi>{ &row.name }</bdi></h2>
                { notices }
                { bullets("terms", words::member(row)) }
                { actions.as_ref().map(|actions| actions.emit(row.name.clone())) }
                { (!games.is_empty()).then(|| html! { <h3>{ words::games_heading() }</h3> }) }
                { bullets("terms", games) }
            </div>
        };
    }
    let line = |row: &Row, cells: Html| {
        html! {
            <tr>
                <td>{ (!row.removed).then_some(row.place) }</td>
                <th scope="row">
                    <button type="button" onclick={choose(Some(row.key))}><bdi>{ &row.name }</bdi></button>
                </th>
                { cells }
            </tr>
        }
    };
    let table = |headings: &[&'static str], cells: fn(&Row) -> Html| {
        html! {
            <table>
                <tr>{ for headings.iter().map(|&heading| html! { <th scope="col">{ heading }</th> }) }</tr>
                { for standings.members.iter().map(|row| line(row, cells(row))) }
            </table>
        }
    };
    let section = |(title, lines): (&str, Vec<String>)| {
        html! { <details><summary>{ title }</summary>{ bullets("terms", lines) }</details> }
    };
    html! {
        <div class="standings" key="table">
            <p><b>{ standings.headline() }</b></p>
            { notices }
            { table(&words::headings(), points_and_form) }
            <details>
                <summary>{ words::ratings() }</summary>
                { table(&words::rating_headings(), ratings) }
                <p class="quiet">{ Standings::key() }</p>
            </details>
            { for standings.sections().into_iter().map(section) }
        </div>
    }
}

fn points_and_form(row: &Row) -> Html {
    let place = |&place: &usize| html! { <i class={(place == 1).then_some("first")}>{ place }</i> };
    html! {
        <>
            <td><b>{ row.points }</b></td>
            <td>
                if !row.form.is_empty() {
                    <span class="form" role="img" aria-label={words::form(row)}>
                        { for row.form.iter().map(place) }
                    </span>
                }
            </td>
        </>
    }
}

fn ratings(row: &Row) -> Html {
    html! {
        <>
            <td>{ row.games }</td>
            <td>{ row.wins }</td>
            <td>{ row.rating }<small>{ format!("±{}", row.uncertainty) }</small></td>
        </>
    }
}
