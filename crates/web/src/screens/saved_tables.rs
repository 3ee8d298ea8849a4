//! The saved tables, above the form for a new one.

use liars_dice_client::tables::{self, SavedTable};
use liars_dice_net::Invite;
use liars_dice_view::{Problem, Reader, Setup, page::label};
use yew::prelude::*;

use super::use_loaded;
use crate::{
    parts::{Sheet, button, card},
    storage::{TabStore, preferences},
};

#[derive(PartialEq, Properties)]
pub struct SavedTablesProps {
    /// Takes the table's setup, and its standing invite.
    pub on_open: Callback<(Setup, Option<Invite>)>,
}

/// What loses a table's standing link, and so is asked about first.
#[derive(Clone, Copy)]
enum Loss {
    NewUrl,
    Forget,
}

#[component]
pub fn SavedTables(props: &SavedTablesProps) -> Html {
    let loaded = use_loaded(load());
    let asked = use_state(|| None::<(SavedTable, Loss)>);
    let open = props.on_open.reform(|table: SavedTable| {
        let invite = table.standing_invite().ok().flatten();
        (Setup::new(preferences::name_or_stand_in(), table.terms), invite)
    });
    let ask = |question: Option<(SavedTable, Loss)>| {
        let asked = asked.setter();
        Callback::from(move |()| asked.set(question.clone()))
    };
    let row = |table: SavedTable| {
        let about = |loss| ask(Some((table.clone(), loss))).reform(drop);
        let opened = table.clone();
        html! {
            <div class="saved">
                { button("primary", &table.name.to_string(), open.reform(move |_| opened.clone())) }
                { button("", label::new_url(), about(Loss::NewUrl)) }
                { button("", label::forget(), about(Loss::Forget)) }
            </div>
        }
    };
    let question = (*asked).clone().map(|(table, loss)| {
        let (answer, warning) = match loss {
            Loss::NewUrl => (label::new_url(), label::new_url_warning()),
            Loss::Forget => (label::forget(), label::forget_warning()),
        };
        let (title, open, close) = (table.name.to_string(), open.clone(), ask(None));
        let loaded = loaded.setter();
        let confirm = Callback::from(move |_| {
            let (mut table, open, loaded) = (table.clone(), open.clone(), loaded.clone());
            close.emit(());
            wasm_bindgen_futures::spawn_local(async move {
                let store = TabStore::default();
                let done = match loss {
                    Loss::NewUrl => tables::renew_invite(&store, &mut table).await,
                    Loss::Forget => tables::forget(&store, &table.name).await,
                };
                let (tables, mut problems) = load().await;
                match (done, loss) {
                    (Ok(()), Loss::NewUrl) => return open.emit(table),
                    (done, _) => problems.extend(done.err()),
                }
                loaded.set(Some((tables, problems)));
            });
        });
        html! {
            <Sheet class="question" {title} on_close={ask(None)}>
                <p>{ warning }</p>
                <div class="buttons">
                    { button("", label::cancel(), ask(None).reform(drop)) }
                    { button("danger", answer, confirm) }
                </div>
            </Sheet>
        }
    });
    let (tables, problems) = (*loaded).clone().unwrap_or_default();
    let told =
        problems.iter().map(|why| html! { <p class="bad">{ why.explain(&Reader::Browser) }</p> });
    let rows: Vec<Html> = tables.into_iter().map(row).chain(told).collect();
    html! {
        if !rows.is_empty() {
            { card("", label::saved_tables(), rows.into_iter().collect()) }
            { question }
        }
    }
}

async fn load() -> (Vec<SavedTable>, Vec<Problem>) {
    tables::all(&TabStore::open().await).await.unwrap_or_else(|why| (Vec::new(), vec![why]))
}
