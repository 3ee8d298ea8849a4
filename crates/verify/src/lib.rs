//! Game logs: writing them, auditing them offline, and telling what they hold.
//!
//! [`write_log`] turns a [`Ledger`](liars_dice_protocol::Ledger) into JSON Lines, and [`audit`]
//! turns such a file back into a ledger and a verdict. Every message is judged by the same code as
//! in live play. `docs/log-format.md` specifies the format.
//!
//! From an [`Audit`] come a [`Report`] in words, a round's [`arithmetic`], a [`Replay`], and a
//! [`Testimony`]. The testimonies of one game make a [`Judgement`], which is that game's result
//! and its entry in a [`history`]. A [`Comparison`] adds how each log stands to the others.
//!
//! Nothing here opens a file, starts a thread or reads a clock, so it also runs in a browser.
//!
//! ```
//! use liars_dice_verify::{Judgement, Testimony, audit};
//!
//! /// The result of one game, from the names and the bytes of its logs.
//! fn result(logs: &[(String, Vec<u8>)]) -> Option<String> {
//!     let testify = |(name, bytes): &(String, Vec<u8>)| Testimony::new(name.clone(), audit(&bytes[..]));
//!     let sound: Vec<Testimony> = logs.iter().filter_map(testify).collect();
//!     Some(Judgement::new(&sound.iter().collect::<Vec<_>>())?.headline())
//! }
//! # assert_eq!(result(&[("damaged".into(), b"{}".into())]), None);
//! ```

mod arithmetic;
mod audit;
mod compare;
mod evidence;
mod format;
pub mod history;
mod judgement;
mod limits;
mod play;
mod replay;
mod report;
mod standstill;
mod verdict;
mod words;

pub use arithmetic::arithmetic;
pub use audit::{Audit, audit, game_of, genesis_of};
pub use compare::Comparison;
pub use evidence::ledger_of;
pub use format::write_log;
pub use judgement::{GameResult, Headline, Judgement, Testimony};
pub use limits::{MAX_DEPTH, MAX_LINE_BYTES, MAX_LOG_BYTES, NEWEST_VERSION, VERSION};
pub use replay::{Odds, Replay};
pub use report::Report;
pub use standstill::Standstill;
pub use verdict::{Fault, Problem, Verdict};
