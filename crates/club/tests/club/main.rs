//! Clubs whose every record and game is staged.

mod admins;
mod archives;
mod forging;
mod gaming;
mod hostile;
mod identity;
mod membership;
#[allow(dead_code, reason = "the verifier's tests use the rest")]
#[path = "../../../verify/tests/audit/stage.rs"]
mod stage;
mod standings;
mod support;
mod swapping;
