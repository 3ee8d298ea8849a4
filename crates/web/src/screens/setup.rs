//! The form for a game against bots or a new table. It draws whatever rows the view lists.

use liars_dice_client::clubs;
use liars_dice_net::Invite;
use liars_dice_protocol::{ClubTerm, Terms, Text};
use liars_dice_view::{Offer, Setting, Setup, StartItem, page::label};
use yew::prelude::*;

use super::saved_tables::SavedTables;
use crate::{
    parts::{icon_button, on_typing, slot, titled_bar},
    storage::{TabStore, preferences},
};

#[derive(PartialEq, Properties)]
pub struct SetupProps {
    /// Whether the table is for friends.
    pub open: bool,
    pub on_settle: Callback<Setup>,
    /// Takes a saved table that is to be opened, with its standing invite.
    #[prop_or_default]
    pub on_reopen: Callback<(Setup, Option<Invite>)>,
    /// The terms of a table that is open already. The form then only changes those.
    #[prop_or_default]
    pub terms: Option<Terms>,
}

pub struct SetupScreen {
    setup: Setup,
    name: String,
    wager: String,
    /// The row whose meaning is shown.
    explained: Setting,
    refusal: Option<String>,
}

pub enum SetupMessage {
    Step(Setting, bool),
    Type(Setting, String),
    Clubs(Vec<ClubTerm>),
    Submit,
}

impl Component for SetupScreen {
    type Message = SetupMessage;
    type Properties = SetupProps;

    fn create(context: &Context<Self>) -> Self {
        if let Some(terms) = context.props().terms.clone() {
            let setup = Setup::of_terms(terms);
            let (name, wager) = (setup.name.to_string(), setup.describe(Setting::Wager).value);
            return Self { setup, name, wager, explained: Setting::Rules, refusal: None };
        }
        if context.props().open {
            context.link().send_future(async {
                SetupMessage::Clubs(clubs::terms(&TabStore::open().await).await)
            });
        }
        let stand_in = preferences::name_or_stand_in();
        let name = match preferences::name() {
            name if name.is_empty() && !context.props().open => stand_in.to_string(),
            name => name,
        };
        let setup = Setup::new(stand_in, Terms::new(Default::default()));
        Self { setup, name, wager: String::new(), explained: Setting::Rules, refusal: None }
    }

    fn update(&mut self, context: &Context<Self>, message: SetupMessage) -> bool {
        self.refusal = None;
        match message {
            SetupMessage::Step(setting, forward) => {
                self.setup.step(setting, forward);
                self.explained = setting;
            }
            SetupMessage::Type(Setting::Name, text) => {
                self.name = text;
                self.explained = Setting::Name;
            }
            SetupMessage::Type(setting, text) => {
                self.wager = text;
                self.explained = setting;
            }
            SetupMessage::Clubs(clubs) => self.setup.clubs = clubs,
            SetupMessage::Submit => match self.setup.fill_in(&self.name, &self.wager) {
                Ok(()) => {
                    if self.name != label::STAND_IN && context.props().terms.is_none() {
                        preferences::set_name(self.name.trim());
                    }
                    context.props().on_settle.emit(self.setup.settled(context.props().open));
                }
                Err(why) => self.refusal = Some(why),
            },
        }
        true
    }

    fn view(&self, context: &Context<Self>) -> Html {
        let open = context.props().open;
        let (item, submit) =
            if open { (StartItem::Open, label::open()) } else { (StartItem::Play, label::play()) };
        let onsubmit = context.link().callback(|event: SubmitEvent| {
            event.prevent_default();
            SetupMessage::Submit
        });
        // A tab reaches whatever its relay does, and cannot announce itself nearby. The house
        // rules have a card of their own.
        let changes = context.props().terms.is_some();
        let mut rows = if changes { self.setup.term_settings() } else { self.setup.settings(open) };
        rows.retain(|row| !matches!(row, Setting::Reach | Setting::Listed | Setting::HouseRules));
        let submit = if changes { Offer::ChangeTerms.button() } else { submit.to_owned() };
        let form = html! {
            <form class="setup" {onsubmit}>
                <div class="card">{ for rows.into_iter().map(|row| self.row(context, row)) }</div>
                { slot(self.house_rules(context)) }
                <p class="about" aria-live="polite">{ self.setup.describe(self.explained).about }</p>
                <div class="submit">
                    <p class="bad" role="alert">{ self.refusal.clone() }</p>
                    <button class="primary">{ submit }</button>
                </div>
            </form>
        };
        if changes {
            return form;
        }
        let typed = Text::name(&self.name).ok();
        let on_open = context.props().on_reopen.reform(move |(mut setup, invite): (Setup, _)| {
            if let Some(name) = &typed {
                preferences::set_name(&name.to_string());
                setup.name = name.clone();
            }
            (setup, invite)
        });
        let saved = open.then(|| html! { <SavedTables {on_open} /> });
        html! { <>{ titled_bar(item.describe(0).0) }<main class="column">{ saved }{ form }{ open.then(super::clubs::found_anchor) }</main></> }
    }
}

impl SetupScreen {
    fn house_rules(&self, context: &Context<Self>) -> Option<Html> {
        let (rows, summary) =
            (self.setup.house_settings(), self.setup.describe(Setting::HouseRules));
        (!rows.is_empty()).then(|| {
            html! {
                <details class="card">
                    <summary>{ summary.label }{ ": " }<b>{ summary.value }</b></summary>
                    { for rows.into_iter().map(|row| self.row(context, row)) }
                </details>
            }
        })
    }

    fn row(&self, context: &Context<Self>, setting: Setting) -> Html {
        let (row, link) = (self.setup.describe(setting), context.link().clone());
        let (text, limit) = match setting {
            Setting::Name => (&self.name, Text::MAX_NAME),
            Setting::Wager => (&self.wager, Text::MAX_WAGER),
            _ => {
                let step = |forward| link.callback(move |_| SetupMessage::Step(setting, forward));
                return html! {
                    <div class="setting" key={row.label} role="group" aria-label={row.label}>
                        <span>{ row.label }</span>
                        { icon_button("back", label::previous(), step(false)) }
                        <output>{ row.value }</output>
                        { icon_button("forward", label::next(), step(true)) }
                    </div>
                };
            }
        };
        let oninput = on_typing(move |text| link.send_message(SetupMessage::Type(setting, text)));
        html! {
            <label class="setting" key={row.label}>
                <span>{ row.label }</span>
                <input type="text" maxlength={limit.to_string()} value={text.clone()} {oninput} />
            </label>
        }
    }
}
