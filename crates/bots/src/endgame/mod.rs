//! Equilibrium play in the rounds that the build script solves.

mod record;

use self::record::Record;
pub(crate) use self::record::plain_duel;
use crate::{
    Sight,
    policy::{Policy, weighted},
};

#[cfg(not(target_family = "wasm"))]
fn table() -> &'static [u8] {
    include_bytes!(concat!(env!("OUT_DIR"), "/endgames"))
}

#[cfg(target_family = "wasm")]
static SUPPLIED: std::sync::OnceLock<Vec<u8>> = std::sync::OnceLock::new();

#[cfg(target_family = "wasm")]
fn table() -> &'static [u8] {
    SUPPLIED.get().map_or(&[], Vec::as_slice)
}

/// Gives `captain` the file of solved rounds that this crate's build script writes. WebAssembly
/// does not hold it, since few who download a page need it. Without it, `captain` plays those rounds
/// as it does any other.
#[cfg(target_family = "wasm")]
pub fn supply_endgames(file: Vec<u8>) {
    SUPPLIED.get_or_init(|| file);
}

/// Whether this round is one of those that are solved.
pub(crate) fn covers(sight: &Sight) -> bool {
    record::round(sight.opening()).is_some()
}

/// The equilibrium's moves. `None` if the round is too large, or if the equilibrium would hardly
/// ever have come here with this cup.
pub(crate) fn policy(sight: &Sight) -> Option<Policy> {
    let round = record::round(sight.opening())?;
    let kind = record::kind(sight.opening().rules().set, sight.cup())?;
    let key = record::key(round, sight.moves(), kind);
    let count = table().len() / size_of::<Record>();
    let column = |byte: usize| &table()[byte * count..][..count];
    // Among the records that agree on the key so far, the next byte is sorted.
    let records = (0..).zip(key).fold(0..count, |records, (byte, wanted)| {
        let bytes = &column(byte)[records.clone()];
        records.start + bytes.partition_point(|&it| it < wanted)
            ..records.start + bytes.partition_point(|&it| it <= wanted)
    });
    let legal = sight.bidding().legal();
    let shares = records.filter_map(|record| {
        let [.., code, high, low]: Record = std::array::from_fn(|byte| column(byte)[record]);
        let mv = legal.iter().find(|&&mv| record::code(mv) == code)?;
        Some((*mv, f64::from(u16::from_be_bytes([high, low]))))
    });
    Some(weighted(shares.collect())).filter(|policy| !policy.is_empty())
}
