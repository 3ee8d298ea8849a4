//! The audit and all that is made from it, against staged games.

mod comparing;
mod dice_test;
mod edits;
mod history;
mod judging;
mod passed_on;
mod people;
mod scenarios;
mod stage;
mod telling;
mod versions;

use liars_dice_verify::{Audit, Fault, Verdict};

fn audit(log: impl AsRef<[u8]>) -> Audit {
    liars_dice_verify::audit(log.as_ref())
}

/// The line and the fault of an invalid log.
fn fault(audit: &Audit) -> Option<(usize, Fault)> {
    let Verdict::Invalid(problem) = &audit.verdict else { return None };
    Some((problem.line, problem.fault.clone()))
}
