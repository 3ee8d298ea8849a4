//! The saved tables, above the form for a new one.

use liars_dice_net::Invite;
use liars_dice_view::{Setup, page::label};
use yew::prelude::*;

use crate::{
    parts::{Sheet, button, card},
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

/// What loses a table's standing link, and so is asked about first.
#[derive(Clone, Copy)]
enum Loss {
    NewLink,
    Forget,
}

#[component]
pub fn SavedTables(props: &SavedTablesProps) -> Html {
    let asked = use_state(|| None::<(SavedTable, Loss)>);
    let open = props.on_open.reform(|table: SavedTable| {
        let invite = table.code.and_then(|code| code.parse().ok());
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
                { button("", label::NEW_LINK, about(Loss::NewLink)) }
                { button("", label::FORGET, about(Loss::Forget)) }
            </div>
        }
    };
    let question = (*asked).clone().map(|(table, loss)| {
        let (answer, warning) = match loss {
            Loss::NewLink => (label::NEW_LINK, label::NEW_LINK_WARNING),
            Loss::Forget => (label::FORGET, label::FORGET_WARNING),
        };
        let (title, open, close) = (table.name.to_string(), open.clone(), ask(None));
        let confirm = Callback::from(move |_| match loss {
            Loss::NewLink => {
                let table = SavedTable { code: Some(Invite::generate().code()), ..table.clone() };
                saved_tables::save(table.clone());
                open.emit(table);
            }
            Loss::Forget => {
                saved_tables::forget(&table.name);
                close.emit(());
            }
        });
        html! {
            <Sheet class="question" {title} on_close={ask(None)}>
                <p>{ warning }</p>
                <div class="buttons">
                    { button("", label::CANCEL, ask(None).reform(drop)) }
                    { button("danger", answer, confirm) }
                </div>
            </Sheet>
        }
    });
    let tables = saved_tables::all();
    if tables.is_empty() {
        return Html::default();
    }
    html! { <>{ card("", label::SAVED_TABLES, tables.into_iter().map(row).collect()) }{ question }</> }
}
