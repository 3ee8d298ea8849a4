//! An open table nearby, in one line.

use liars_dice_language::t;
use liars_dice_net::Listing;

use crate::Text;

pub(crate) fn describe(Listing { organiser, rules, players, seats }: &Listing) -> String {
    let count = seats.map_or(players.len().to_string(), |whole| {
        t!("{part} of {whole}", part = players.len(), whole)
    });
    Text::harmless(&t!(
        "{organiser}'s table: {rules}, {count} seated ({names})",
        names = players.join(", "),
        organiser,
        rules,
        count
    ))
}
