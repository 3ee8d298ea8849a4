//! Game logs: writing them, auditing them offline, and telling what they hold.
//!
//! [`write_log`] turns a [`Ledger`](liars_dice_protocol::Ledger) into JSON Lines, and [`audit`]
//! turns such a file back into a ledger and a verdict. Every judgement of the game is the
//! ledger's, as in live play. `docs/log-format.md` specifies the format.
//!
//! From an [`Audit`] come a [`Report`] in words, a round's [`arithmetic`], a [`Replay`], a
//! [`Comparison`] with other logs of the game, and an entry in a [`history`].

mod arithmetic;
mod audit;
mod compare;
mod format;
pub mod history;
mod replay;
mod report;
mod words;

pub use arithmetic::arithmetic;
pub use audit::{Audit, Fault, Problem, Verdict, audit};
pub use compare::{Comparison, Testimony};
pub use format::{MAX_DEPTH, MAX_LINE_BYTES, MAX_LOG_BYTES, VERSION, write_log};
pub use replay::{Odds, Replay};
pub use report::Report;
