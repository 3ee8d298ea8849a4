//! The sheets for changing the terms, saving the table and changing one's name.

use liars_dice_protocol::{Intent, Terms, Text};
use liars_dice_rules::words;
use liars_dice_view::{Arrival, Command, Offer, Setup, page::label};
use yew::prelude::*;

use super::{Request, Sitting};
use crate::{
    parts::TextForm,
    screens::SetupScreen,
    storage::{
        preferences,
        saved_tables::{self, SavedTable},
    },
};

impl Sitting {
    pub(super) fn terms_form(&self) -> Html {
        let on_settle = self.on_value(|setup: Setup| {
            Request::Command(Command::Intend(Intent::ChangeTerms(setup.terms)))
        });
        html! { <SetupScreen open=true terms={self.visit.terms().cloned()} {on_settle} /> }
    }

    pub(super) fn name_form(&self) -> Html {
        let on_submit = self.on_value(|name| Request::Named(name, rename));
        let (button, initial) = (Offer::Rename.button(), preferences::name());
        let (label, limit) = (label::NAME_FIELD, Text::MAX_NAME);
        html! { <TextForm class="stacked" {label} {button} {initial} {limit} {on_submit} /> }
    }

    pub(super) fn saving_form(&self) -> Html {
        let terms_alone =
            self.on_value(|name| Request::Named(name, |name| Command::SaveTable(name, false)));
        let with_link =
            self.on_value(|name| Request::Named(name, |name| Command::SaveTable(name, true)));
        let is_opener = self.visit.arrival() == Arrival::Opening;
        html! {
            <TextForm
                class="stacked"
                label={label::TABLE_FIELD}
                button={label::SAVE_TERMS}
                limit={Text::MAX_NAME}
                on_submit={terms_alone}
                alternative={is_opener.then(|| (label::SAVE_WITH_LINK.to_owned(), with_link))}
            />
        }
    }

    /// Follows the command that takes a `typed` name.
    pub(super) fn on_named(&mut self, typed: &str, command: fn(Text) -> Command) {
        self.overlay = None;
        match Text::name(typed) {
            Ok(name) => self.on_request(Request::Command(command(name))),
            Err(why) => self.visit.reply(&words::sentence(why)),
        }
    }

    pub(super) fn save_table(&mut self, name: Text, terms: Terms, keeps_invite: bool) {
        let code = self.plan.invite().filter(|_| keeps_invite).map(|invite| invite.code());
        match saved_tables::save(SavedTable { name: name.clone(), terms, code }) {
            true => self.visit.note_saved(&name, keeps_invite),
            false => self.visit.reply(label::NOT_SAVED),
        }
    }
}

fn rename(name: Text) -> Command {
    preferences::set_name(&name.to_string());
    Command::Intend(Intent::Rename(name))
}
