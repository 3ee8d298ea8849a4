//! The link, its QR code, and the command for a terminal.

use liars_dice_view::{Mood, Offer, page::label};
use yew::prelude::*;

use super::Sitting;
use crate::parts::{phrase, slot};

impl Sitting {
    pub(super) fn invitation(&self) -> Html {
        let Some(invitation) = self.visit.invitation() else { return Html::default() };
        let has_relays = !self.visit.relays().is_empty();
        html! {
            <div class="invitation">
                { invitation.qr_code().as_deref().map(qr_code) }
                { invitation.url.as_ref().map(|url| html! { <code class="url">{ url }</code> }) }
                { self.offer_button("", Offer::CopyInvite) }
                { slot(has_relays.then(|| phrase("reach", &invitation.reach))) }
                { slot((invitation.reach.mood == Mood::Notable).then(|| self.relays())) }
                <details>
                    <summary>{ label::for_a_terminal() }</summary>
                    <code>{ &invitation.command }</code>
                </details>
            </div>
        }
    }

    pub(super) fn relays(&self) -> Html {
        html! { <p class="relays">{ self.visit.relays() }</p> }
    }
}

pub(super) fn qr_code(rows: &[Vec<bool>]) -> Html {
    let modules = rows.iter().enumerate().flat_map(|(y, row)| {
        let dark = row.iter().enumerate().filter(|(_, dark)| **dark);
        dark.map(move |(x, _)| format!("M{x} {y}h1v1h-1z"))
    });
    html! {
        <svg
            class="qr"
            viewBox={format!("0 0 {0} {0}", rows.len())}
            role="img"
            aria-label={label::qr_code()}
        >
            <path d={modules.collect::<String>()} />
        </svg>
    }
}
