//! The verifier agrees with the live peers.

use liars_dice_protocol::{Ledger, Status, round::Round};
use liars_dice_verify::{Verdict, audit, write_log};

use super::{
    Breach, Promise,
    evidence::{fork, merge},
};
use crate::{Signatures, World};

/// Judges a live peer's messages afresh: through a written log or, since no log takes stand-in
/// signatures, through a new ledger alone.
pub(super) fn agrees(live: &Ledger, world: &World) -> Result<(), Breach> {
    if world.signatures == Signatures::StandIn {
        return same(live, &merge(world, live, [live].into_iter()));
    }
    let mut log = Vec::new();
    write_log(live, &mut log).expect("memory takes any bytes");
    let audit = audit(&log[..]);
    let fitting = match (live.status(), &audit.verdict) {
        (Status::Over(winner), Verdict::Valid) => audit.winner() == winner,
        (Status::Playing, Verdict::Unfinished) | (Status::Forked(_), Verdict::Invalid(_)) => true,
        _ => false,
    };
    Promise::Verifier.holds(fitting && audit.ledger.is_some(), || {
        format!("a peer has {:?}, and its log is {:?}", live.status(), audit.verdict)
    })?;
    audit.ledger.iter().try_for_each(|audited| same(live, audited))
}

fn same(live: &Ledger, afresh: &Ledger) -> Result<(), Breach> {
    // A live peer may have played on before it saw a fork; a verifier stops there.
    let finding = |ledger: &Ledger| match fork(ledger) {
        Some(round) => Err(round),
        None => Ok((
            ledger.status(),
            ledger.rounds().iter().map(Round::ending).collect::<Vec<_>>(),
            ledger.frauds().map(|fraud| (fraud.seat, fraud.round)).collect::<Vec<_>>(),
        )),
    };
    let (live, afresh) = (finding(live), finding(afresh));
    Promise::Verifier.holds(live == afresh, || format!("live {live:?}, but afresh {afresh:?}"))
}
