//! Where each of the visit's offers is drawn, with the status that they answer.

use liars_dice_view::{Mood, Offer, page::label};
use yew::prelude::*;

use super::{Overlay, Request, Sitting};
use crate::parts::{bar, button, icon, icon_button, phrase};

#[derive(PartialEq)]
pub enum Place {
    /// A part of the screen draws it, as the picker does "Bid".
    Own,
    Menu,
    /// A button in plain sight.
    Prominent,
}

fn place(offer: Offer, has_seat_form: bool) -> Place {
    use Offer::*;
    match offer {
        SitDown | CopyInvite | AddBot | Remove | Bid | Liar | Exact | Chat | HideCup => Place::Own,
        Tie | Approve | React | CallTrue | CallBluff | ShowOdds | HideOdds | Proof => Place::Own,
        Witness | Watch if has_seat_form => Place::Own,
        Bids | ShowInvite | Pause | Quit | Help => Place::Menu,
        ChangeTerms | SaveTable | Rename | Watch => Place::Menu,
        Ready | NotReady | InvitePhones | Skip | Rematch | Wait | PutOut | GoOn | StartClock
        | Witness | AcceptWitness | Review | Standings | Withdraw | TakeSeat => Place::Prominent,
    }
}

impl Sitting {
    pub(super) fn offers(&self, offer: Offer) -> bool {
        self.visit.offers().contains(&offer)
    }

    pub(super) fn offer_button(&self, class: &'static str, offer: Offer) -> Html {
        button(class, &offer.button(), self.on(Request::Offer(offer)))
    }

    pub(super) fn offer_buttons(&self, at: Place) -> Html {
        let class = |offer| match offer {
            Offer::Skip
            | Offer::NotReady
            | Offer::Standings
            | Offer::Withdraw
            | Offer::PutOut
            | Offer::Review => "",
            _ if at == Place::Prominent => "primary",
            _ => "",
        };
        let has_seat_form = self.offers(Offer::SitDown);
        let offers = self.visit.offers().into_iter();
        let offers = offers.filter(|&offer| place(offer, has_seat_form) == at);
        offers.map(|offer| self.offer_button(class(offer), offer)).collect()
    }

    /// The bar, with the way to the menu and, at a table, to the talk.
    pub(super) fn bar(&self, title: Html) -> Html {
        let chat = self.visit.table().map(|_| {
            let button =
                icon_button("chat", &Offer::Chat.button(), self.on(Request::Offer(Offer::Chat)));
            html! {
                <span class={classes!("talk-button", self.unread.then_some("unread"))}>
                    { button }
                </span>
            }
        });
        let menu = icon_button("menu", label::menu(), self.on(Request::Show(Some(Overlay::Menu))));
        bar(Html::default(), title, html! { <>{ self.fair_mark() }{ chat }{ menu }</> })
    }

    /// The one mark of fairness, which turns green at each reveal.
    pub(super) fn fair_mark(&self) -> Html {
        let Some(table) = self.visit.table() else { return Html::default() };
        let mood = if table.heading(self.now()).is_fair { "good" } else { "quiet" };
        html! {
            <button type="button" class={classes!("fair", mood)} onclick={self.on(Request::Offer(Offer::Proof))}>
                { icon("fair") }{ label::fair() }
            </button>
        }
    }

    /// What the visit waits for, or the answer to what the player last did.
    pub(super) fn status(&self) -> Html {
        let status = self.visit.reply_or_status(self.now());
        let clock = self.visit.table().map(|table| table.turn_clock(self.now()));
        let is_late = clock.is_some_and(|clock| clock.mood == Mood::Bad);
        html! {
            <p class={classes!("status", is_late.then_some("late"))}>{ phrase("", &status) }</p>
        }
    }
}
