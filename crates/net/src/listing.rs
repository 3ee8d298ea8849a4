//! What an open table tells the LAN.

use serde::{Deserialize, Serialize};

/// What an open table says about itself. Strangers wrote this text: show it as text.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Listing {
    /// The name of whoever opened the table.
    pub organiser: String,
    /// The rule set.
    pub rules: String,
    /// Who is there.
    pub players: Vec<String>,
    /// How many seats there are, if that is fixed.
    pub seats: Option<u8>,
}
