//! Equilibrium play in the rounds that the build script solves.

mod record;

use self::record::Record;
use crate::{
    Sight,
    policy::{Policy, weighted},
};

#[cfg(not(target_family = "wasm"))]
fn table() -> &'static [Record] {
    include_bytes!(concat!(env!("OUT_DIR"), "/endgames")).as_chunks().0
}

#[cfg(target_family = "wasm")]
static SUPPLIED: std::sync::OnceLock<Vec<u8>> = std::sync::OnceLock::new();

#[cfg(target_family = "wasm")]
fn table() -> &'static [Record] {
    SUPPLIED.get().map_or(&[], |bytes| bytes.as_chunks().0)
}

/// Gives `captain` the file of solved rounds that this crate's build script writes. WebAssembly
/// does not hold it, since few who download a page need it. Without it, `captain` plays those rounds
/// as it does any other.
#[cfg(target_family = "wasm")]
pub fn supply_endgames(file: Vec<u8>) {
    SUPPLIED.get_or_init(|| file);
}

/// The equilibrium's moves. `None` if the round is too large, or if the equilibrium would hardly
/// ever have come here with this cup.
pub(crate) fn policy(sight: &Sight) -> Option<Policy> {
    let round = record::round(sight.opening())?;
    let kind = record::kind(sight.opening().rules().set, sight.cup())?;
    let key = record::key(round, sight.moves(), kind);
    let from = table().partition_point(|record| record[..key.len()] < key[..]);
    let records = table()[from..].iter().take_while(|record| record.starts_with(&key));
    let legal = sight.bidding().legal();
    let shares = records.filter_map(|&[.., code, high, low]| {
        let mv = legal.iter().find(|&&mv| record::code(mv) == code)?;
        Some((*mv, f64::from(u16::from_be_bytes([high, low]))))
    });
    Some(weighted(shares.collect())).filter(|policy| !policy.is_empty())
}
