//! `pirates`: wild aces, which halve and double the quantity, and the one-die round.

use super::require;
use crate::{Bid, Bidding, Illegal, bid::ACE};

pub(super) fn raise(bidding: &Bidding, standing: Bid, bid: Bid) -> Result<(), Illegal> {
    let any_face = bidding.rules().any_face;
    if !bidding.is_special() {
        with_wild_aces(standing, bid, any_face)
    } else if bidding.dice()[bidding.turn()] == 1 {
        ordinary(standing, bid, any_face)
    } else {
        same_face(standing, bid)
    }
}

pub(super) fn with_wild_aces(standing: Bid, bid: Bid, any_face: bool) -> Result<(), Illegal> {
    match (standing.face == ACE, bid.face == ACE) {
        (false, true) => {
            let least = standing.quantity.div_ceil(2);
            require(bid.quantity >= least, Illegal::ToAces(least))
        }
        (true, false) => {
            let least = standing.quantity * 2 + 1;
            require(bid.quantity >= least, Illegal::FromAces(least))
        }
        _ => ordinary(standing, bid, any_face),
    }
}

pub(super) fn same_face(standing: Bid, bid: Bid) -> Result<(), Illegal> {
    require(bid.face == standing.face, Illegal::FaceLocked(standing.face))?;
    require(bid.quantity > standing.quantity, Illegal::NotHigher)
}

pub(super) fn ordinary(standing: Bid, bid: Bid, any_face: bool) -> Result<(), Illegal> {
    require(bid.quantity >= standing.quantity, Illegal::QuantityDrops)?;
    require(any_face || bid.face >= standing.face, Illegal::FaceDrops)?;
    require(bid > standing, Illegal::NotHigher)
}
