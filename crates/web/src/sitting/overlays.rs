//! The pages and questions that lie over a lobby or a game.

use liars_dice_bots::Level;
use liars_dice_protocol::{Intent, Key};
use liars_dice_rules::words;
use liars_dice_view::{
    Command, Offer, TableView, TieQuestion, how_to_play,
    page::{self, Server, label},
    skill,
};
use yew::prelude::*;

use super::{Request, Sitting, offers::Place};
use crate::{
    parts::{Sheet, bullets, button, paragraphs, provenance, standings},
    screens::{LogSource, ReviewBody},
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
    Remove(Key, String),
    Standings,
    WhichMember,
    Approve(TieQuestion),
    PutOut,
    Quit,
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
            Overlay::Menu => page(label::MENU, self.menu(server)),
            Overlay::Talk => ("talk", label::TALK.to_owned(), self.talk()),
            Overlay::Bids => page(label::BIDS, pages::bids(table?, self.now())),
            Overlay::Proof => page(label::PROOF, pages::proof(table?)),
            Overlay::Review => {
                let (source, seat) = (LogSource::Held(self.log.clone()?), table?.me());
                ("review", Offer::Review.button(), html! { <ReviewBody {source} {seat} /> })
            }
            Overlay::Invite => page(
                label::INVITATION,
                html! {
                    <>{ self.invitation() }<p class="notable">{ self.visit.last_reply() }</p></>
                },
            ),
            Overlay::Help => page(label::HOW_TO_PLAY, self.help()?),
            Overlay::Terms => page(label::TERMS, self.terms_form()),
            Overlay::SaveTable => page(&Offer::SaveTable.button(), self.saving_form()),
            Overlay::Rename => page(&Offer::Rename.button(), self.name_form()),
            Overlay::Standings => {
                page(&Offer::Standings.button(), standings(self.visit.standings()?))
            }
            Overlay::WhichMember => question(label::WHICH_MEMBER.to_owned(), self.member_choice()),
            Overlay::Approve(tie) => question(tie.question.clone(), self.approval(tie)),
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
                question(page::removal(name), html! { <>{ remove }{ dismiss(label::CANCEL) }</> })
            }
            Overlay::PutOut => {
                let answers = html! {
                    <>{ dismiss(label::CANCEL) }{ self.offer_button("danger", Offer::PutOut) }</>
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
                <div class="tiles">
                    { self.offer_buttons(Place::Menu) }
                    { self.save_log_button() }
                </div>
                <label class="check">
                    <input
                        type="checkbox"
                        checked={self.sound}
                        onchange={self.on(Request::ToggleSound)}
                    />
                    { label::SOUND }
                </label>
                { provenance(server) }
            </>
        }
    }

    fn help(&self) -> Option<Html> {
        let terms = self.visit.terms()?;
        let players = self.visit.table().map(|table| {
            html! {
                <><h3>{ label::PLAYERS }</h3>{ pages::players(table, self.visit.company()) }</>
            }
        });
        // Tab moves the focus on a page.
        let offers = Offer::AT_THE_TABLE.into_iter().filter(|&offer| offer != Offer::Chat);
        let keys =
            [label::ARROWS].into_iter().chain(offers.map(|offer| (offer.key(), offer.help())));
        Some(html! {
            <>
                { paragraphs(how_to_play(terms.rules)) }
                { terms.hints.then(|| html! { <p class="quiet">{ TableView::ODDS_LEGEND }</p> }) }
                <h3>{ label::TERMS }</h3>
                { bullets("terms", terms.describe()) }
                { players }
                <p>{ self.visit.audience() }</p>
                <h3>{ label::KEYS }</h3>
                <dl class="keys">
                    { for keys.map(|(key, help)| html! {
                        <><dt><kbd>{ key }</kbd></dt><dd>{ help }</dd></>
                    }) }
                </dl>
            </>
        })
    }
}
