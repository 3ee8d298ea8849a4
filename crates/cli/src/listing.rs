//! An open table nearby, in one line.

use liars_dice_net::Listing;

use crate::Text;

pub(crate) fn describe(Listing { opener, rules, players, seats }: &Listing) -> String {
    let seats = seats.map(|seats| format!(" of {seats}")).unwrap_or_default();
    Text::harmless(&format!(
        "{opener}'s table: {rules}, {}{seats} seated ({})",
        players.len(),
        players.join(", ")
    ))
}
