//! A game, or its placings.

use liars_dice_view::{Offer, TableView, page::label};
use yew::prelude::*;

use super::{Overlay, Request, Sitting, offers::Place};
use crate::{
    parts::{button, card, icon_button},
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
                            { card("bids", label::bids(), pages::bids(view, now)) }
                        }
                        { card("talk", label::talk(), self.talk()) }
                    </aside>
                </main>
            </>
        }
    }

    fn play(&self, view: &TableView) -> Html {
        let (contacts, now) = (self.visit.contacts(), self.now());
        let hide = self.offers(Offer::HideCup).then(|| {
            let (icon, name) = match view.is_cup_hidden() {
                true => ("show", label::show_cup().to_owned()),
                false => ("hide", Offer::HideCup.button()),
            };
            icon_button(icon, &name, self.on(Request::Offer(Offer::HideCup)))
        });
        let picker = self.turn.view(view, &self.on_value(Request::Choose));
        let class = classes!("play", picker.is_some().then_some("asked"));
        let odds = [Offer::ShowOdds, Offer::HideOdds].into_iter().find(|&it| self.offers(it));
        let odds = odds.map(|it| icon_button("odds", &it.button(), self.on(Request::Offer(it))));
        // The reactions are far from where "Bid" will appear.
        let aside = || {
            html! {
                <>
                    { self.reactions(view) }
                    { table::aside(view, now) }
                    { self.side_calls(view) }
                    { self.last_remark() }
                </>
            }
        };
        html! {
            <div {class}>
                { table::board(view, contacts, now) }
                { table::own_cup(view, contacts, now) }
                <div class="prompt"><span>{ hide }</span>{ self.status() }<span>{ odds }</span></div>
                <div class="dock">
                    { picker.unwrap_or_else(aside) }
                    <div class="buttons">{ self.offer_buttons(Place::Prominent) }</div>
                </div>
            </div>
        }
    }

    fn placings(&self, view: &TableView) -> Html {
        let show_replay = self.on(Request::Show(Some(Overlay::Replay)));
        let replay = self.log.as_ref().map(|_| button("", label::replay(), show_replay));
        html! {
            <div class="play over">
                { table::ending(view, self.visit.contacts(), self.now()) }
                <div class="next">
                    { self.status() }
                    <div class="buttons">
                        { self.offer_buttons(Place::Prominent) }
                        { button("", label::share(), self.on(Request::Share)) }
                    </div>
                </div>
                { self.reactions(view) }
                <div class="buttons">
                    { self.save_log_button() }
                    { replay }
                    { self.offer_button("", Offer::Quit) }
                </div>
            </div>
        }
    }
}
