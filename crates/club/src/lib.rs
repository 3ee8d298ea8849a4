//! A club: a season's standings that nobody keeps.
//!
//! A [`Club`] is a set of signed [`ClubRecord`]s, which make its [`Membership`], and the
//! [`Outcome`] of each game, which comes from that game's [`Evidence`]. Its [`Standings`] depend on
//! those sets alone, and never on the order in which they came. Members pass them on through a
//! [`Swap`] at a table, or in an [`archive`]. `docs/clubs.md` gives the promises and their limits,
//! and `docs/club-format.md` the formats.
//!
//! Nothing here touches a clock, a socket, a disk or the system's randomness.

mod application;
pub mod archive;
mod changes;
mod club;
mod evidence;
mod membership;
mod outcome;
mod payments;
mod record;
mod rivals;
mod seating;
mod standings;
mod swap;
mod trim;

pub use self::{
    application::{Applicant, Application},
    club::Club,
    evidence::{BadLog, Evidence},
    membership::{Election, Member, Membership},
    outcome::{Ending, Outcome, Place, unsigned_exits},
    payments::Payments,
    record::{BadRecord, ClubRecord, KeptResult, Rank, Receipt, Statement, TieRequest},
    seating::{
        Approving, Barred, Belonging, ClubRequest, ClubTable, Moving, Obstacle, OpenApplication,
        Progress,
    },
    standings::{Appearance, Change, GameLine, HeadToHead, Row, Standings},
    swap::{Holdings, Keeping, Swap, SwapEffect, is_poll},
};

/// The newest version of a club's records and archives.
pub const VERSION: u16 = 2;
