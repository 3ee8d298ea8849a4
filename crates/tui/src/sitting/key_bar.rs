//! The bottom row: the keys of whatever the visit offers now.

use liars_dice_view::{Offer, Picker, Stage, TableView};

use super::{Overlay, Sitting};
use crate::{pager, paint::Hint};

pub(super) const ARROWS: Hint = ("↑↓←→", "choose");

impl Sitting {
    /// The keys that do something now.
    pub(super) fn hints(&self) -> Vec<Hint> {
        let offers = self.visit.offers().into_iter();
        match (&self.overlay, self.visit.stage()) {
            (Some(Overlay::Page(..)), _) => pager::KEYS.to_vec(),
            (Some(Overlay::Invite), _) => {
                vec![("c", "copy"), hint(Offer::InvitePhones), ("esc", "back")]
            }
            (Some(Overlay::Phones), _) => vec![("c", "copy link"), ("esc", "back")],
            (Some(Overlay::Terms(form)), _) => form.hints().to_vec(),
            (Some(Overlay::Review(review)), _) => review.hints().to_vec(),
            (Some(_), _) => vec![("y", "yes"), ("esc", "no")],
            _ if self.chat.is_some() => vec![("enter", "send"), ("esc", "cancel")],
            _ if !self.typed.is_empty() => vec![("enter", "confirm"), ("esc", "cancel")],
            (_, Stage::Lobby(_)) => offers.filter_map(lobby_hint).collect(),
            (_, Stage::Table(table)) => {
                let rejoining = self.visit.offers().contains(&Offer::StartClock);
                let has_standings = self.visit.offers().contains(&Offer::Standings);
                let offers = offers.filter(|&offer| offer != Offer::Proof || !has_standings);
                let shown = offers.filter(|&offer| has_room(table, offer, rejoining)).map(hint);
                table
                    .picker()
                    .and_then(Picker::pick)
                    .map(|_| ARROWS)
                    .into_iter()
                    .chain(shown)
                    .collect()
            }
            _ => vec![("q", "give up")],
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
        | Offer::Standings => return None,
        // And its status names this one.
        Offer::Approve => return None,
        Offer::SitDown => (offer.key(), "agree and sit down"),
        Offer::Remove => ("↑↓ x", offer.label()),
        Offer::Quit => (offer.key(), "leave"),
        Offer::Help => (offer.key(), "rules"),
        _ => hint(offer),
    })
}

/// The bar is too short for every key, and on one's turn has room for little but the move.
fn has_room(table: &TableView, offer: Offer, rejoining: bool) -> bool {
    match offer {
        Offer::ShowInvite => rejoining,
        Offer::Bids | Offer::Proof | Offer::HideCup if table.put_out_question().is_some() => false,
        Offer::Bids => table.picker().is_none() && !table.is_revealing() && !rejoining,
        Offer::Proof | Offer::Pause => table.picker().is_none(),
        _ => true,
    }
}
