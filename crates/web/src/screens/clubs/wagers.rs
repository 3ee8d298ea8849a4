//! The wagers that the player has won in a club, in any season.

use liars_dice_client::wagers::Wager;
use liars_dice_protocol::Hash;
use liars_dice_view::club_page as words;
use yew::{html::Scope, prelude::*};

use super::club::{ClubMessage, ClubScreen, Held};
use crate::parts::{button, card};

/// A game, and the name of one who lost it.
pub type Debt = (Hash, String);

impl ClubScreen {
    /// A debt stays where it is when it is marked, so that no other comes under the finger.
    pub(super) fn wagers(&self, held: &Held, scope: &Scope<Self>) -> Option<Html> {
        let (payments, mut listed, mut earlier) = (held.club.payments(), Vec::new(), Vec::new());
        for wager in Wager::won_in(&held.club, held.me) {
            for (key, name) in &wager.losers {
                let is_paid = payments.get(&wager.game).is_some_and(|it| it.has_paid(*key));
                let (debt, settled) = ((wager.game, name.clone()), wager.clone());
                let rows = if is_paid && !self.marked.contains(&debt) {
                    &mut earlier
                } else {
                    &mut listed
                };
                let settle = scope.callback(move |_| {
                    ClubMessage::Settle(settled.clone(), debt.clone(), !is_paid)
                });
                rows.push(html! {
                    <li>
                        <span>{ words::debt(name, &wager.stake, is_paid) }</span>
                        { button("", if is_paid { words::undo() } else { words::mark_paid() }, settle) }
                    </li>
                });
            }
        }
        let is_empty = listed.is_empty() && earlier.is_empty();
        let body = html! {
            <>
                <ul class="rows">{ for listed }</ul>
                if !earlier.is_empty() {
                    <details><summary>{ words::paid() }</summary><ul class="rows">{ for earlier }</ul></details>
                }
            </>
        };
        (!is_empty).then(|| card("wagers", words::wagers(), body))
    }
}
