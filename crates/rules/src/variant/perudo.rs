//! `perudo`: as `pirates` with any face, and a palifico round that locks the face for everyone.

use super::pirates;
use crate::{Bid, Bidding, Illegal};

pub(super) fn raise(bidding: &Bidding, standing: Bid, bid: Bid) -> Result<(), Illegal> {
    if bidding.is_special() {
        pirates::same_face(standing, bid)
    } else {
        pirates::with_wild_aces(standing, bid, true)
    }
}
