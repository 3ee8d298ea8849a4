//! A deterministic simulator for the Liar's Dice protocol.
//!
//! A [`World`] runs real peers, from the lobby on, over a simulated network, disk and clock.

mod cheat;
pub mod check;
mod signing;
mod world;

pub use cheat::{Cheat, Trick};
pub use signing::Signatures;
pub use world::{Action, Carrier, Node, Role, Tear, Weather, World};
