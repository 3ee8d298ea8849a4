//! The screen for the room: a spectator's view, for a television that everyone can see.

use liars_dice_view::{Stage, page::label};
use yew::prelude::*;

use super::{Sitting, invitation::qr_code};
use crate::{
    parts::{bar, paragraphs},
    route::Route,
    screens, table,
};

impl Sitting {
    pub(super) fn room_screen(&self) -> Html {
        let (contacts, now) = (self.visit.contacts(), self.now());
        let (title, body) = match self.visit.stage() {
            Stage::Outside => return screens::waiting(&self.visit.status(now).text, html! {}),
            Stage::Lobby(lobby) => {
                let summary = paragraphs(self.visit.lobby_summary());
                let table = html! { <div class="play">{ self.company(lobby) }{ summary }</div> };
                (label::game().into(), html! { <>{ table }{ self.way_in() }</> })
            }
            Stage::Table(view) if view.is_over() => {
                let ending = table::ending(view, contacts, now);
                (label::game().into(), html! { <>{ ending }{ self.way_in() }</> })
            }
            Stage::Table(view) => {
                let board = table::board_with_top(4, view, contacts, now);
                let play = html! { <div class="play">{ board }{ self.status() }</div> };
                (table::heading(view, now), play)
            }
        };
        html! {
            <div class="room">{ bar(html! {}, title, self.fair_mark()) }<main>{ body }</main></div>
        }
    }

    /// A player's own tab must stay at the table, so the screen opens in another.
    pub(super) fn room_screen_anchor(&self) -> Option<Html> {
        let href = Route::Screen(self.plan.invite()?.to_string()).to_string();
        let target = self.visit.is_seated().then_some("_blank");
        Some(html! { <a class="button" {href} {target}>{ label::room_screen() }</a> })
    }

    fn way_in(&self) -> Html {
        let Some(invitation) = self.visit.invitation() else { return Html::default() };
        html! {
            <aside class="way-in">
                <h2>{ label::scan() }</h2>
                { invitation.qr_code().as_deref().map(qr_code) }
                <p>{ &invitation.code }</p>
            </aside>
        }
    }
}
