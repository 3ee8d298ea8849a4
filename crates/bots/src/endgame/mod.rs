//! Equilibrium play in the rounds that the build script solves.

mod record;

use self::record::Record;
use crate::{
    Sight,
    policy::{Policy, weighted},
};

static TABLE: &[Record] = include_bytes!(concat!(env!("OUT_DIR"), "/endgames")).as_chunks().0;

/// The equilibrium's moves. `None` if the round is too large, or if the equilibrium would hardly
/// ever have come here with this cup.
pub(crate) fn policy(sight: &Sight) -> Option<Policy> {
    let round = record::round(sight.opening())?;
    let kind = record::kind(sight.opening().rules().set, sight.cup())?;
    let key = record::key(round, sight.moves(), kind);
    let from = TABLE.partition_point(|record| record[..key.len()] < key[..]);
    let records = TABLE[from..].iter().take_while(|record| record.starts_with(&key));
    let legal = sight.bidding().legal();
    let shares = records.filter_map(|&[.., code, high, low]| {
        let mv = legal.iter().find(|&&mv| record::code(mv) == code)?;
        Some((*mv, f64::from(u16::from_be_bytes([high, low]))))
    });
    Some(weighted(shares.collect())).filter(|policy| !policy.is_empty())
}
