//! The sheets for changing the terms, saving the table and changing one's name.

use liars_dice_protocol::{Intent, Text};
use liars_dice_rules::words;
use liars_dice_view::{Arrival, Command, Setup, page::label};
use yew::prelude::*;

use super::{Request, Sitting};
use crate::{parts::TextForm, screens::SetupScreen, storage::preferences};

impl Sitting {
    pub(super) fn terms_form(&self) -> Html {
        let on_settle = self.on_value(|setup: Setup| {
            Request::Command(Command::Intend(Intent::ChangeTerms(setup.terms)))
        });
        html! { <SetupScreen open=true terms={self.visit.terms().cloned()} {on_settle} /> }
    }

    pub(super) fn name_form(&self, button: String) -> Html {
        let on_submit = self.on_value(|name| Request::Named(name, rename));
        let initial = preferences::name();
        let (label, limit) = (label::name_field(), Text::MAX_NAME);
        html! { <TextForm class="stacked" {label} {button} {initial} {limit} {on_submit} /> }
    }

    pub(super) fn saving_form(&self) -> Html {
        let terms_alone =
            self.on_value(|name| Request::Named(name, |name| Command::SaveTable(name, false)));
        let with_url =
            self.on_value(|name| Request::Named(name, |name| Command::SaveTable(name, true)));
        let is_organiser = self.visit.arrival() == Arrival::Opening;
        html! {
            <TextForm
                class="stacked"
                label={label::table_field()}
                button={label::save_terms()}
                limit={Text::MAX_NAME}
                on_submit={terms_alone}
                alternative={is_organiser.then(|| (label::save_with_url().to_owned(), with_url))}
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
}

fn rename(name: Text) -> Command {
    preferences::set_name(&name.to_string());
    Command::Intend(Intent::Rename(name))
}
