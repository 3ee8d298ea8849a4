//! The bottom row: the keys of whatever the visit offers now.

use liars_dice_language::t;
use liars_dice_view::{Offer, Picker, Stage, TableView};

use super::{Overlay, Sitting};
use crate::{pager, paint::Hint};

pub(super) const ARROWS: &str = "↑↓←→";

impl Sitting {
    /// The keys that do something now.
    pub(super) fn hints(&self) -> Vec<Hint> {
        let offers = self.visit.offers().into_iter();
        match (&self.overlay, self.visit.stage()) {
            (Some(Overlay::Page(..)), _) => pager::keys(),
            (Some(Overlay::Invite), _) => {
                vec![
                    ("c", t!("action" | "copy")),
                    hint(Offer::InvitePhones),
                    ("esc", t!("action" | "back")),
                ]
            }
            (Some(Overlay::Phones), _) => {
                vec![("c", t!("action" | "copy link")), ("esc", t!("action" | "back"))]
            }
            (Some(Overlay::Terms(form)), _) => form.hints(),
            (Some(Overlay::Review(review)), _) => review.hints(),
            (Some(_), _) => vec![("y", t!("action" | "yes")), ("esc", t!("action" | "no"))],
            _ if self.chat.is_some() => {
                vec![("enter", t!("action" | "send")), ("esc", t!("action" | "cancel"))]
            }
            _ if !self.typed.is_empty() => {
                vec![("enter", t!("action" | "confirm")), ("esc", t!("action" | "cancel"))]
            }
            (_, Stage::Lobby(_)) => offers.filter_map(lobby_hint).collect(),
            (_, Stage::Table(table)) => {
                let rejoining = self.visit.offers().contains(&Offer::StartClock);
                let shown = offers.filter(|&offer| has_room(table, offer, rejoining)).map(hint);
                table
                    .picker()
                    .and_then(Picker::pick)
                    .map(|_| (ARROWS, t!("action" | "choose")))
                    .into_iter()
                    .chain(shown)
                    .collect()
            }
            _ => vec![("q", t!("action" | "give up"))],
        }
    }
}

fn hint(offer: Offer) -> Hint {
    (offer.key(), offer.label())
}

fn lobby_hint(offer: Offer) -> Option<Hint> {
    Some(match offer {
        // The lobby's panels name these keys.
        Offer::InvitePhones
        | Offer::ChangeTerms
        | Offer::SaveTable
        | Offer::Rename
        | Offer::Watch
        | Offer::Standings => return None,
        // And its status names this one.
        Offer::Approve => return None,
        Offer::SitDown => (offer.key(), t!("action" | "agree and sit down")),
        Offer::Remove => ("↑↓ x", offer.label()),
        Offer::Quit => (offer.key(), t!("action" | "leave")),
        Offer::Help => (offer.key(), t!("action" | "rules")),
        _ => hint(offer),
    })
}

/// The bar is too short for every key, and on one's turn has room for little but the move.
fn has_room(table: &TableView, offer: Offer, rejoining: bool) -> bool {
    match offer {
        Offer::ShowInvite => rejoining,
        // The header names the key for the proof.
        Offer::Rename | Offer::HideOdds | Offer::Proof => false,
        Offer::React if table.is_over() || table.is_on_the_side() || rejoining => false,
        Offer::ShowOdds => table.picker().is_some() || table.is_on_the_side(),
        Offer::HideCup if table.picker().is_some() => false,
        Offer::Watch => !table.is_over(),
        Offer::Bids | Offer::React | Offer::HideCup if table.put_out_question().is_some() => false,
        Offer::Bids => table.picker().is_none() && !table.is_revealing() && !rejoining,
        Offer::React | Offer::Pause => table.picker().is_none(),
        _ => true,
    }
}
