//! The saved tables, above the form for a new one.

use liars_dice_net::Invite;
use liars_dice_view::{Setup, page::label};
use yew::prelude::*;

use crate::{
    parts::{button, card},
    storage::{
        preferences,
        saved_tables::{self, SavedTable},
    },
};

#[derive(PartialEq, Properties)]
pub struct SavedTablesProps {
    /// Takes the table's setup, and its standing invite.
    pub on_open: Callback<(Setup, Option<Invite>)>,
}

#[component]
pub fn SavedTables(props: &SavedTablesProps) -> Html {
    let tables = use_state(saved_tables::all);
    let row = |table: &SavedTable| {
        let open = |renews: bool| {
            let table = table.clone();
            props.on_open.reform(move |_| {
                let mut table = table.clone();
                if renews {
                    table.code = Some(Invite::generate().code());
                    saved_tables::save(table.clone());
                }
                let invite = table.code.and_then(|code| code.parse().ok());
                (Setup::new(preferences::name_or_stand_in(), table.terms), invite)
            })
        };
        let (name, shown) = (table.name.clone(), tables.setter());
        let forget = Callback::from(move |_| {
            saved_tables::forget(&name);
            shown.set(saved_tables::all());
        });
        html! {
            <div class="buttons">
                { button("primary", &table.name.to_string(), open(false)) }
                { button("", label::NEW_LINK, open(true)) }
                { button("", label::FORGET, forget) }
            </div>
        }
    };
    if tables.is_empty() {
        return Html::default();
    }
    card("", label::SAVED_TABLES, tables.iter().map(row).collect())
}
