//! A game, or its placings.

use liars_dice_view::{Offer, TableView, page::label};
use yew::prelude::*;

use super::{Request, Sitting, offers::Place};
use crate::{
    parts::{card, icon_button, link},
    route::Route,
    table::{self, pages},
};

impl Sitting {
    pub(super) fn game(&self, view: &TableView) -> Html {
        let now = self.now();
        html! {
            <>
                { self.bar(table::heading(view, now)) }
                <main class="game">
                    { if view.is_over() { self.placings(view) } else { self.play(view) } }
                    <aside class="margin">
                        if !view.is_over() {
                            { card("bids", label::BIDS, pages::bids(view, now)) }
                        }
                        { card("talk", label::TALK, self.talk()) }
                    </aside>
                </main>
            </>
        }
    }

    fn play(&self, view: &TableView) -> Html {
        let (company, now) = (self.visit.company(), self.now());
        let hide = self.offers(Offer::HideCup).then(|| {
            let (icon, name) = match view.is_cup_hidden() {
                true => ("show", label::SHOW_CUP.to_owned()),
                false => ("hide", Offer::HideCup.button()),
            };
            icon_button(icon, &name, self.on(Request::Offer(Offer::HideCup)))
        });
        let picker = self.turn.view(view, &self.on_value(Request::Choose));
        let class = classes!("play", picker.is_some().then_some("asked"));
        let aside = || html! { <>{ table::aside(view, now) }{ self.last_remark() }</> };
        html! {
            <div {class}>
                { table::board(view, company, now) }
                { table::own_cup(view, company, now, hide.unwrap_or_default()) }
                { self.status() }
                <div class="dock">
                    { picker.unwrap_or_else(aside) }
                    <div class="buttons">{ self.offer_buttons(Place::Prominent) }</div>
                </div>
            </div>
        }
    }

    fn placings(&self, view: &TableView) -> Html {
        let replay =
            self.log.as_ref().map(|log| link(label::REPLAY, &Route::Log(log.game.clone())));
        html! {
            <div class="play over">
                { table::ending(view) }
                { self.status() }
                <div class="buttons">{ self.offer_buttons(Place::Prominent) }</div>
                <div class="buttons">
                    { self.save_log_button() }
                    { replay }
                    { self.offer_button("", Offer::Quit) }
                </div>
            </div>
        }
    }
}
