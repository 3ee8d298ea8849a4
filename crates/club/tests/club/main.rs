//! Clubs whose every record and game is staged.

mod archives;
mod gaming;
mod membership;
#[allow(dead_code, reason = "the verifier's tests use the rest")]
#[path = "../../../verify/tests/audit/stage.rs"]
mod stage;
mod standings;
mod support;
mod swapping;
