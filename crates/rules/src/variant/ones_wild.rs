//! `ones-wild`: a higher quantity of any face, or the same quantity of a higher face.

use super::pirates;
use crate::{Bid, Illegal};

pub(super) fn raise(standing: Bid, bid: Bid) -> Result<(), Illegal> {
    pirates::ordinary(standing, bid, true)
}
