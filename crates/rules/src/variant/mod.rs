//! What counts as a raise, one file a rule set. `dead-mans-chest` raises as `classic` does, and
//! `common-hand` by the order of [`Hand`](crate::Hand).

mod alternate;
mod classic;
mod ones_wild;
mod perudo;
mod pirates;

use crate::{Bid, Bidding, Illegal, RuleSet};

/// Checks that `bid` raises `standing` for the player whose turn it is.
pub(crate) fn raise(bidding: &Bidding, standing: Bid, bid: Bid) -> Result<(), Illegal> {
    match bidding.rules().set {
        RuleSet::Pirates => pirates::raise(bidding, standing, bid),
        RuleSet::Perudo => perudo::raise(bidding, standing, bid),
        RuleSet::Classic | RuleSet::DeadMansChest => classic::raise(standing, bid),
        RuleSet::OnesWild => ones_wild::raise(standing, bid),
        RuleSet::Alternate => alternate::raise(standing, bid),
        RuleSet::CommonHand => Err(Illegal::NeedsHand),
    }
}

pub(crate) fn require(holds: bool, otherwise: Illegal) -> Result<(), Illegal> {
    if holds { Ok(()) } else { Err(otherwise) }
}
