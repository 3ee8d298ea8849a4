//! What there is to do between one's turns: reactions, and calling bids once one is out.

use liars_dice_protocol::{Intent, Reaction};
use liars_dice_view::{Command, Offer, TableView, exclamation};
use yew::prelude::*;

use super::{Request, Sitting};
use crate::parts::face;

impl Sitting {
    /// A button for each reaction, with the face that it makes the player pull.
    pub(super) fn reactions(&self, view: &TableView) -> Html {
        let Some(me) = view.me().filter(|_| self.offers(Offer::React)) else { return html! {} };
        let button = |reaction: Reaction| {
            let onclick = self.on(Request::Command(Command::Intend(Intent::React(reaction))));
            html! {
                <button type="button" {onclick}>
                    { face(view.avatar(me).reacting(reaction)) }
                    <small>{ exclamation(reaction) }</small>
                </button>
            }
        };
        html! {
            <div class="reactions" role="group" aria-label={Offer::React.button()}>
                { for Reaction::ALL.map(button) }
            </div>
        }
    }

    /// The buttons keep their place between bids, so that nothing else comes under the finger.
    pub(super) fn side_calls(&self, view: &TableView) -> Html {
        let button = |(offer, call): (Offer, bool)| {
            html! {
                <button
                    type="button"
                    aria-pressed={(view.side_call() == Some(call)).to_string()}
                    disabled={!self.offers(offer)}
                    onclick={self.on(Request::Offer(offer))}
                >
                    { offer.button() }
                </button>
            }
        };
        html! {
            if view.is_on_the_side() {
                <div class="chips">
                    { for [(Offer::CallTrue, true), (Offer::CallBluff, false)].map(button) }
                </div>
            }
        }
    }
}
