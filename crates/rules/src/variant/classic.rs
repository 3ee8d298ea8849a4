//! `classic`: more of the same face, or any quantity of a higher face.

use super::require;
use crate::{Bid, Illegal};

pub(super) fn raise(standing: Bid, bid: Bid) -> Result<(), Illegal> {
    require(bid.face >= standing.face, Illegal::FaceDrops)?;
    require(bid.face > standing.face || bid.quantity > standing.quantity, Illegal::NotHigher)
}
