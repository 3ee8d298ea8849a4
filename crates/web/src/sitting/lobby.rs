//! The lobby: the terms, the way to a seat, who is here, and the invitation.

use liars_dice_protocol::Text;
use liars_dice_rules::Seat;
use liars_dice_view::{
    Arrival, LobbyView, MemberView, Mood, Offer,
    page::{Server, label},
};
use yew::prelude::*;

use super::{Overlay, Request, Sitting, offers::Place};
use crate::{
    device,
    parts::{TextForm, anchor, bullets, card, icon_button, paragraphs, phrase, player, provenance},
    route::Route,
    storage::preferences,
};

impl Sitting {
    pub(super) fn lobby(&self, lobby: &LobbyView, server: Option<Server>) -> Html {
        if let Some(moving) = self.moving() {
            return moving;
        }
        let changed = if lobby.room().earlier_terms.is_some() { "changed" } else { "" };
        let terms = html! {
            <section class={classes!("card", "summary", changed)} aria-label={label::terms()}>
                { paragraphs(self.visit.lobby_summary()) }
                <details class="more">
                    <summary>{ label::all_terms() }</summary>
                    { bullets("terms", lobby.room().terms.describe()) }
                    { provenance(server) }
                </details>
            </section>
        };
        let members = card("", &lobby.head_count(), self.members(lobby));
        let (title, body) = if self.offers(Offer::SitDown) || self.offers(Offer::Tie) {
            (
                label::game(),
                html! {
                    <main class="column">
                        { self.application_cards() }
                        { self.company(lobby) }
                        { terms }
                        { self.seat_form() }
                    </main>
                },
            )
        } else {
            let invitation = self
                .offers(Offer::CopyInvite)
                .then(|| card("", label::invitation(), self.invitation()));
            let talk = card("talk", label::talk(), self.talk());
            // Whoever opens a table has to pass the link on, and the others seldom do.
            let (first, second) = match lobby.room().me {
                Some(Seat(0)) if !lobby.room().is_rematch() => {
                    (invitation.unwrap_or_default(), html! { <>{ members }{ terms }{ talk }</> })
                }
                _ => (html! { <>{ members }{ terms }</> }, html! { <>{ talk }{ invitation }</> }),
            };
            let invite = self.plan.invite().filter(|_| self.visit.arrival() == Arrival::Watching);
            let to_seat =
                invite.map(|it| anchor(label::take_seat(), &Route::Table(it.to_string())));
            let body = html! {
                <main class="lobby">
                    { self.application_cards() }
                    <div class="next">
                        { self.status() }
                        <div class="buttons">{ self.offer_buttons(Place::Prominent) }{ to_seat }</div>
                    </div>
                    <div class="column">{ first }</div>
                    <div class="column">{ second }</div>
                </main>
            };
            (lobby.title(), body)
        };
        html! { <>{ self.bar(title.into()) }{ body }</> }
    }

    /// Who is here, at a glance. A familiar name with a new face is pointed out.
    pub(super) fn company(&self, lobby: &LobbyView) -> Html {
        let guest = |member: MemberView| {
            html! {
                <li>
                    { player(member.avatar, &member.name) }
                    if member.note.mood == Mood::Bad { { phrase("", &member.note) } }
                    { phrase("", &member.ready) }
                </li>
            }
        };
        html! {
            <section class="board company">
                <h2>{ lobby.head_count() }</h2>
                <ul>{ for lobby.members(self.visit.contacts()).into_iter().map(guest) }</ul>
            </section>
        }
    }

    fn seat_form(&self) -> Html {
        let witness = (Offer::Witness.button(), self.on_value(Request::Witness));
        html! {
            <section class="card sit">
                if device::is_inside_an_app() {
                    <p class="notable">{ label::inside_an_app() }</p>
                }
                { self.member_choice() }
                <TextForm
                    class="stacked"
                    label={label::name_field()}
                    button={Offer::SitDown.button()}
                    initial={preferences::name()}
                    limit={Text::MAX_NAME}
                    on_submit={self.on_value(Request::SitDown)}
                    alternative={self.offers(Offer::Witness).then_some(witness)}
                />
                { self.status() }
                { self.offer_buttons(Place::Prominent) }
                if self.offers(Offer::Watch) {
                    { self.offer_button("", Offer::Watch) }
                }
            </section>
        }
    }

    fn members(&self, lobby: &LobbyView) -> Html {
        let members = lobby.members(self.visit.contacts());
        let row = |(place, member): (Seat, &MemberView)| {
            let remove = (place > Seat(0) && self.offers(Offer::Remove)).then(|| {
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
                        { player(member.avatar, &member.name) }
                        <small>
                            { phrase("", &member.note) }
                            { phrase("", &member.link) }
                        </small>
                    </div>
                    { phrase("ready", &member.ready) }
                    { remove }
                </li>
            }
        };
        let empty = |_| html! { <li class="quiet empty">{ label::empty_seat() }</li> };
        html! {
            <>
                <ol class="rows members">
                    { for Seat::each(&members).map(row) }
                    { for (members.len()..lobby.places()).map(empty) }
                </ol>
                if self.offers(Offer::AddBot) {
                    { self.offer_button("", Offer::AddBot) }
                }
            </>
        }
    }
}
