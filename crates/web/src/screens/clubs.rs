//! The player's clubs, away from a table: their standings, and the wagers that the player is owed.

use liars_dice_club::{Club, Record, Standings, Statement};
use liars_dice_protocol::{Hash, Identity, Signer};
use liars_dice_view::page::{self, label};
use yew::prelude::*;

use super::use_loaded;
use crate::{
    parts::{button, standings},
    storage::{self, clubs},
};

#[component]
pub fn Clubs() -> Html {
    let loaded = use_loaded(load());
    let Some(Some((me, clubs))) = &*loaded else { return Html::default() };
    let card = |club: &Club| {
        let table = Standings::of(club, club.season());
        let own_name = table.row(me.key()).map(|row| &row.name);
        let owed = table.results.iter().filter(|it| it.winner.as_ref() == own_name);
        let debts = owed.flat_map(|game| game.unpaid.iter().map(move |debtor| (game, debtor)));
        let debt = |(game, debtor): (&liars_dice_club::GameLine, &String)| {
            let (payment, id) = (payment(club, me, game.game, debtor)?, club.id());
            let setter = loaded.setter();
            let mark = Callback::from(move |_| {
                let (payment, setter) = (payment.clone(), setter.clone());
                wasm_bindgen_futures::spawn_local(async move {
                    // If this fails, the debt is still listed.
                    let _ = clubs::store_records(id, &[payment]).await;
                    setter.set(Some(load().await));
                });
            });
            let words = page::debt(debtor, game.wager.as_ref()?);
            Some(html! { <li><span>{ words }</span>{ button("", label::MARK_PAID, mark) }</li> })
        };
        html! {
            <section class="card">
                { standings(&table) }
                <ul class="rows">{ for debts.filter_map(debt) }</ul>
            </section>
        }
    };
    clubs.iter().map(card).collect()
}

async fn load() -> Option<(Identity, Vec<Club>)> {
    Some((storage::stored_identity().await.ok()??, clubs::all().await))
}

/// The winner's word that the member called `debtor` has paid for `game`.
fn payment(club: &Club, winner: &Identity, game: Hash, debtor: &str) -> Option<Record> {
    let keys = &club.roll().find(debtor)?.keys;
    let payers = club.game(game)?.places.iter().map(|it| it.key).filter(|key| keys.contains(key));
    Some(Record::sign(winner, club.id(), Statement::Payment { game, payers: payers.collect() }))
}
