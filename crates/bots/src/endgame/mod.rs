//! Equilibrium play in the rounds that the build script solves.

mod layout;

use self::layout::Row;
pub(crate) use self::layout::plain_duel;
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
/// as it does any other. It says whether the file is the right one, and takes no other.
#[cfg(target_family = "wasm")]
pub fn supply_endgames(file: Vec<u8>) -> bool {
    let expected = include_bytes!(concat!(env!("OUT_DIR"), "/endgames.sum"));
    let is_right = layout::checksum(&file).to_le_bytes() == *expected;
    if is_right {
        SUPPLIED.get_or_init(|| file);
    }
    is_right
}

/// Whether this round is one of those that are solved.
pub(crate) fn covers(sight: &Sight) -> bool {
    layout::round(sight.opening()).is_some()
}

/// The equilibrium's moves. `None` if the round is too large, or if the equilibrium would hardly
/// ever have come here with this cup.
pub(crate) fn policy(sight: &Sight) -> Option<Policy> {
    let round = layout::round(sight.opening())?;
    let kind = layout::kind(sight.opening().rules().set, sight.cup())?;
    let key = layout::key(round, sight.moves(), kind);
    let count = table().len() / size_of::<Row>();
    let column = |byte: usize| &table()[byte * count..][..count];
    // Among the rows that agree on the key so far, the next byte is sorted.
    let rows = (0..).zip(key).fold(0..count, |rows, (byte, wanted)| {
        let bytes = &column(byte)[rows.clone()];
        rows.start + bytes.partition_point(|&it| it < wanted)
            ..rows.start + bytes.partition_point(|&it| it <= wanted)
    });
    let legal = sight.bidding().legal();
    let shares = rows.filter_map(|row| {
        let [.., code, high, low]: Row = std::array::from_fn(|byte| column(byte)[row]);
        let mv = legal.iter().find(|&&mv| layout::code(mv) == code)?;
        Some((*mv, f64::from(u16::from_be_bytes([high, low]))))
    });
    Some(weighted(shares.collect())).filter(|policy| !policy.is_empty())
}
