//! The lobby: the terms, the way to a seat, who is here, and the invitation.

use liars_dice_protocol::Text;
use liars_dice_view::{
    Arrival, LobbyView, MemberView, Offer,
    page::{Server, label},
};
use yew::prelude::*;

use super::{Overlay, Request, Sitting, offers::Place};
use crate::{
    parts::{TextForm, bullets, card, icon_button, phrase, player, provenance},
    storage::preferences,
};

impl Sitting {
    pub(super) fn lobby(&self, lobby: &LobbyView, server: Option<Server>) -> Html {
        let changed = if lobby.room().earlier_terms.is_some() { "changed" } else { "" };
        let terms = card(changed, label::TERMS, bullets("terms", self.visit.lobby_terms()));
        let members = card("", &lobby.head_count(), self.members(lobby));
        let (title, body) = if self.offers(Offer::SitDown) {
            (
                label::GAME,
                html! {
                    <main class="column">
                        { terms }
                        { self.seat_form() }
                        { provenance(server) }
                        { members }
                    </main>
                },
            )
        } else {
            let invitation = self
                .offers(Offer::CopyInvite)
                .then(|| card("", label::INVITATION, self.invitation()));
            let talk = card("talk", label::TALK, self.talk());
            // Whoever opens a table has to pass the link on, and the others seldom do.
            let (first, second) = match self.visit.arrival() {
                Arrival::Opening if !lobby.room().rematch => {
                    (invitation.unwrap_or_default(), html! { <>{ members }{ terms }{ talk }</> })
                }
                _ => (html! { <>{ members }{ terms }</> }, html! { <>{ talk }{ invitation }</> }),
            };
            let body = html! {
                <main class="lobby">
                    <div class="next">
                        { self.status() }
                        <div class="buttons">{ self.offer_buttons(Place::Prominent) }</div>
                    </div>
                    <div class="column">{ first }</div>
                    <div class="column">{ second }</div>
                    { provenance(server) }
                </main>
            };
            (lobby.title(), body)
        };
        html! { <>{ self.bar(title.into()) }{ body }</> }
    }

    fn seat_form(&self) -> Html {
        let witness = (Offer::Witness.button(), self.on_value(Request::Witness));
        html! {
            <section class="card sit">
                <TextForm
                    class="stacked"
                    label={label::NAME_FIELD}
                    button={Offer::SitDown.button()}
                    initial={preferences::name()}
                    limit={Text::MAX_NAME}
                    on_submit={self.on_value(Request::SitDown)}
                    alternative={self.offers(Offer::Witness).then_some(witness)}
                />
                { self.status() }
                { self.offer_buttons(Place::Prominent) }
                { self.watch_link() }
            </section>
        }
    }

    fn members(&self, lobby: &LobbyView) -> Html {
        let members = lobby.members(self.visit.company());
        let row = |(place, member): (usize, &MemberView)| {
            let remove = (place > 0 && self.offers(Offer::Remove)).then(|| {
                let ask = Request::Show(Some(Overlay::Remove(member.key, member.name.clone())));
                icon_button(
                    "close",
                    &format!("{} {}", Offer::Remove.button(), member.name),
                    self.on(ask),
                )
            });
            html! {
                <li>
                    <div>
                        { player(place, &member.name) }
                        <small>
                            <code>{ member.key.fingerprint() }</code>
                            { phrase("", &member.note) }
                            { phrase("", &member.link) }
                        </small>
                    </div>
                    { phrase("ready", &member.ready) }
                    { remove }
                </li>
            }
        };
        let empty = |_| html! { <li class="quiet empty">{ label::EMPTY_SEAT }</li> };
        html! {
            <>
                <ol class="rows members">
                    { for members.iter().enumerate().map(row) }
                    { for (members.len()..lobby.places()).map(empty) }
                </ol>
                if self.offers(Offer::AddBot) {
                    { self.offer_button("", Offer::AddBot) }
                }
            </>
        }
    }
}
