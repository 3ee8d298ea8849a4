//! A club's lobby: saying who one is, answering those who do, and moving to another device.

use liars_dice_club::ClubRequest;
use liars_dice_view::{ApplicationQuestion, Command, Offer, club_page as words, page::label};
use yew::prelude::*;

use super::{Request, Sitting};
use crate::{
    parts::{StandingsTable, button, card},
    storage::preferences,
};

impl Sitting {
    fn ask_club(&self, request: ClubRequest) -> Callback<MouseEvent> {
        self.on(Request::Command(Command::Club(request)))
    }

    /// The members whom a device that the club does not know could be. A newcomer's form follows it.
    pub(super) fn member_choice(&self) -> Html {
        let choice = |name: &String| {
            let (claim, own) = (self.ask_club(ClubRequest::Claim(name.clone())), name.clone());
            button(
                "",
                name,
                claim.reform(move |tap| {
                    preferences::set_name(&own);
                    tap
                }),
            )
        };
        html! {
            <div class="who-are-you">
                if self.offers(Offer::Tie) {
                    <h2>{ words::who_are_you() }</h2>
                    <div class="buttons">{ for self.visit.other_members().iter().map(choice) }</div>
                    <h3>{ words::someone_new() }</h3>
                }
            </div>
        }
    }

    pub(super) fn application_cards(&self) -> Html {
        let ask = |ApplicationQuestion { id, question, warning }: ApplicationQuestion| {
            html! {
                <section class="card application" key={id.to_string()} aria-label={question.clone()}>
                    <h2 role="status">{ question }</h2>
                    <p>{ warning }</p>
                    <div class="buttons">
                        { button("", words::no(), self.ask_club(ClubRequest::Refuse(id))) }
                        { button("primary", words::yes(), self.ask_club(ClubRequest::Approve(id))) }
                    </div>
                </section>
            }
        };
        html! { <div class="applications">{ for self.visit.application_questions().into_iter().map(ask) }</div> }
    }

    /// What stands in place of the lobby, at a table that is only for a move to another device.
    pub(super) fn moving(&self) -> Option<Html> {
        self.visit.is_moving().then(|| {
            html! {
                <>
                    { self.bar(words::move_away().into()) }
                    <main class="column">
                        { self.status() }
                        { button("", label::leave(), self.on(Request::StepAway)) }
                        if self.offers(Offer::CopyInvite) {
                            { card("", Offer::ShowInvite.button().as_str(), self.invitation()) }
                        }
                    </main>
                </>
            }
        })
    }

    pub(super) fn standings(&self) -> Option<Html> {
        let (standings, notices) =
            (self.visit.standings()?.clone(), self.visit.standings_notices());
        Some(html! { <StandingsTable {standings} {notices} /> })
    }
}
