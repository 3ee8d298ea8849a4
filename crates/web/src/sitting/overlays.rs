//! The pages and questions that lie over a lobby or a game.

use liars_dice_bots::Level;
use liars_dice_protocol::{Intent, Key};
use liars_dice_rules::words;
use liars_dice_view::{
    Command, Offer, TableView, how_to_play,
    page::{self, Server, label},
    skill,
};
use yew::prelude::*;

use super::{Request, Sitting, offers::Place};
use crate::{
    parts::{Sheet, bullets, button, paragraphs, provenance},
    screens::{LogSource, ReplayScreen, ReviewBody},
    table::pages,
};

#[derive(Clone)]
pub enum Overlay {
    Menu,
    Talk,
    Bids,
    Proof,
    Review,
    Invite,
    Help,
    AddBot,
    Terms,
    SaveTable,
    Rename,
    /// The same question, for a latecomer who has no name yet.
    Introduction,
    Remove(Key, String),
    Standings,
    PutOut,
    Quit,
    /// Leaving a table at which nothing is lost by it but the company.
    Leave,
    Replay,
}

impl Sitting {
    pub(super) fn overlay(&self, server: Option<Server>) -> Option<Html> {
        let table = self.visit.table();
        let page = |title: &str, body| ("", title.to_owned(), body);
        let question = |title, answers: Html| {
            ("question", title, html! { <div class="stack">{ answers }</div> })
        };
        let command =
            |class, text: &str, command| button(class, text, self.on(Request::Command(command)));
        let dismiss = |text| button("", text, self.on(Request::Show(None)));
        let (class, title, body) = match self.overlay.as_ref()? {
            Overlay::Menu => page(label::menu(), self.menu(server)),
            Overlay::Talk => ("talk", label::talk().to_owned(), self.talk()),
            Overlay::Bids => page(label::bids(), pages::bids(table?, self.now())),
            Overlay::Proof => page(label::proof(), pages::proof(table?)),
            Overlay::Review => {
                let (source, seat) = (LogSource::Held(self.log.clone()?), table?.me());
                ("review", Offer::Review.button(), html! { <ReviewBody {source} {seat} /> })
            }
            Overlay::Replay => {
                let source = LogSource::Held(self.log.clone()?);
                ("replaying", label::replay().to_owned(), html! { <ReplayScreen {source} /> })
            }
            Overlay::Leave => {
                let leave = button("danger", label::leave(), self.on(Request::StepAway));
                question(
                    label::leave_question().to_owned(),
                    html! { <>{ dismiss(label::stay()) }{ leave }</> },
                )
            }
            Overlay::Invite => page(
                label::invitation(),
                html! {
                    <>{ self.invitation() }<p class="notable">{ self.visit.last_reply() }</p></>
                },
            ),
            Overlay::Help => page(label::how_to_play(), self.help()?),
            Overlay::Terms => page(label::terms(), self.terms_form()),
            Overlay::SaveTable => page(&Offer::SaveTable.button(), self.saving_form()),
            Overlay::Rename => {
                page(&Offer::Rename.button(), self.name_form(Offer::Rename.button()))
            }
            Overlay::Introduction => {
                page(label::who_are_you(), self.name_form(label::join().to_owned()))
            }
            Overlay::Standings => page(&Offer::Standings.button(), self.standings()?),
            Overlay::AddBot => {
                let seat =
                    |level| command("", &words::capital(&skill(level)), Command::AddBot(level));
                question(Offer::AddBot.button(), Level::ALL.into_iter().map(seat).collect())
            }
            Overlay::Remove(key, name) => {
                let remove = command(
                    "danger",
                    &Offer::Remove.button(),
                    Command::Intend(Intent::Remove(*key)),
                );
                question(page::removal(name), html! { <>{ remove }{ dismiss(label::cancel()) }</> })
            }
            Overlay::PutOut => {
                let answers = html! {
                    <>{ dismiss(label::cancel()) }{ self.offer_button("danger", Offer::PutOut) }</>
                };
                question(table?.put_out_question()?, answers)
            }
            Overlay::Quit => {
                let choices = self.visit.quit_choices()?;
                let stress = if choices.warning.is_some() { "primary" } else { "" };
                let answers = html! {
                    <>
                        <p class="bad">{ choices.warning }</p>
                        { dismiss(choices.stay) }
                        if let Some(text) = choices.step_away {
                            { button(stress, text, self.on(Request::StepAway)) }
                        }
                        { command("danger", choices.leave, Command::Intend(Intent::Leave)) }
                    </>
                };
                question(choices.question.to_owned(), answers)
            }
        };
        let key = title.clone();
        Some(html! {
            <Sheet {key} {class} {title} on_close={self.on(Request::Show(None))}>
                { body }
            </Sheet>
        })
    }

    fn menu(&self, server: Option<Server>) -> Html {
        html! {
            <>
                { paragraphs(self.visit.score()) }
                <div class="tiles">
                    { self.offer_buttons(Place::Menu) }
                    { self.save_log_button() }
                    { self.room_screen_anchor() }
                </div>
                <label class="check">
                    <input
                        type="checkbox"
                        checked={self.sounds.is_on}
                        onchange={self.on(Request::ToggleSound)}
                    />
                    { label::sound() }
                </label>
                { crate::parts::language_picker() }
                { self.relays() }
                { provenance(server) }
            </>
        }
    }

    fn help(&self) -> Option<Html> {
        let terms = self.visit.terms()?;
        let players = self.visit.table().map(|table| {
            html! {
                <><h3>{ label::players() }</h3>{ pages::players(table, self.visit.contacts()) }</>
            }
        });
        // Tab moves the focus on a page.
        let offers = Offer::AT_THE_TABLE.into_iter().filter(|&offer| offer != Offer::Chat);
        let keys = [("↑ ↓ ← →", label::arrows())]
            .into_iter()
            .chain(offers.map(|offer| (offer.key(), offer.help())));
        Some(html! {
            <>
                { paragraphs(how_to_play(terms.rules)) }
                { terms.hints.then(|| html! { <p class="quiet">{ TableView::odds_legend() }</p> }) }
                <h3>{ label::terms() }</h3>
                { bullets("terms", terms.describe()) }
                { players }
                if self.visit.table().is_none() { { paragraphs(self.visit.who()) } }
                <p>{ self.visit.audience() }</p>
                <h3>{ label::keys() }</h3>
                <dl class="keys">
                    { for keys.map(|(key, help)| html! {
                        <><dt><kbd>{ key }</kbd></dt><dd>{ help }</dd></>
                    }) }
                </dl>
            </>
        })
    }
}
