//! A deterministic simulator for the Liar's Dice protocol.
//!
//! A [`World`] runs real peers, from the lobby on, over a simulated network, disk and clock.
//! [`play`] lets one seed pick the table, its faults and its cheats, heals the network, and holds
//! the outcome against every [`Promise`](check::Promise).

mod cheat;
pub mod check;
mod coverage;
pub mod hostile;
mod plan;
mod run;
mod signing;
mod world;

pub use cheat::{Cheat, Trick};
pub use coverage::Coverage;
pub use plan::{HOUSE_SEEDS, PEOPLE_SEEDS, WIDE_SEEDS, WITNESS_SEEDS};
pub use run::{Failure, play};
pub use signing::Signatures;
pub use world::{Action, Channel, DiskLoss, Node, Role, SleepingClock, Tear, Weather, World};
