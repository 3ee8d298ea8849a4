//! Game logs: writing them, and auditing them offline.
//!
//! [`write_log`] turns a [`Ledger`](liars_dice_protocol::Ledger) into JSON Lines, and [`audit`]
//! turns such a file back into a ledger and a verdict. Every judgement of the game is the
//! ledger's, as in live play. `docs/log-format.md` specifies the format.

mod audit;
mod format;

pub use audit::{Audit, Fault, Problem, Verdict, audit};
pub use format::{MAX_DEPTH, MAX_LINE_BYTES, MAX_LOG_BYTES, VERSION, write_log};
