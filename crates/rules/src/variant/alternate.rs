//! `alternate`: a raise lifts both quantity and face.

use super::require;
use crate::{Bid, Illegal};

pub(super) fn raise(standing: Bid, bid: Bid) -> Result<(), Illegal> {
    require(bid.quantity > standing.quantity && bid.face > standing.face, Illegal::LiftBoth)
}
