//! A club: a season's standings that nobody keeps.
//!
//! A [`Club`] is a set of signed [`Record`]s, which make its [`Roll`] of members, and the
//! [`Outcome`] of each game, which comes from that game's [`Evidence`]. Its [`Standings`] depend on
//! those sets alone, and never on the order in which they came. Members pass them on through a
//! [`Swap`] at a table, or in an [`archive`]. `docs/clubs.md` gives the promises and their limits,
//! and `docs/club-format.md` the formats.
//!
//! Nothing here touches a clock, a socket, a disk or the system's randomness.

pub mod archive;
mod club;
mod evidence;
mod outcome;
mod record;
mod roll;
mod seating;
mod standings;
mod swap;
mod trim;

pub use self::{
    club::Club,
    evidence::{BadLog, Evidence},
    outcome::{Ending, Outcome, Place},
    record::{BadRecord, Rank, Record, Statement, TieRequest},
    roll::{Member, Roll},
    seating::{Belonging, ClubTable, Obstacle, Progress, TieWish},
    standings::{Change, GameLine, HeadToHead, Row, Standings},
    swap::{Holdings, Keeping, Swap, SwapEffect},
};

/// The version of a club's records and archives that this release writes and reads.
pub const VERSION: u16 = 1;
