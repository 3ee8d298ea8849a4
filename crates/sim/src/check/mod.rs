//! The checkers, kept apart from the code that they check.

mod dice;
mod events;
mod evidence;
mod progress;
mod stopwatch;
mod verifier;
mod wiretap;

use std::fmt;

pub use self::{dice::uniform, progress::progress};
pub(crate) use self::{
    events::EventChecker, evidence::PooledEvidence, stopwatch::Stopwatch, wiretap::Wiretap,
};
use crate::World;

/// Something that must hold in every game. The first six are those of `docs/security.md`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Promise {
    /// Dice are uniform, and hidden until their owner reveals them.
    Dice,
    /// If nobody cheats, all peers agree.
    Agreement,
    /// A conflict proves who cheated, and no honest player is blamed.
    Accountability,
    /// A lone cheater cannot fork a round unless a drop of someone else is eligible in it.
    LoneCheater,
    /// An honest player is evicted only by a majority.
    Eviction,
    /// Enough honest players finish.
    Progress,
    /// The verifier agrees with the live peers.
    Verifier,
    /// A journal can be resumed from, and its owner never signs twice.
    Resume,
    /// A peer's events make a whole and true story.
    Events,
    /// A peer's deadline is all that its caller needs.
    Deadline,
}

impl Promise {
    fn holds(self, holds: bool, detail: impl FnOnce() -> String) -> Result<(), Breach> {
        if holds { Ok(()) } else { Err(Breach { promise: self, detail: detail() }) }
    }
}

/// A broken promise.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Breach {
    /// Which.
    pub promise: Promise,
    /// How.
    pub detail: String,
}

impl fmt::Display for Breach {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?} is broken: {}", self.promise, self.detail)
    }
}

/// Holds a world, as it now stands, against every promise but progress.
pub fn safety(world: &World) -> Result<(), Breach> {
    world.breach.clone().map_or(Ok(()), Err)?;
    dice::secrecy(world)?;
    let Some(evidence) = PooledEvidence::gather(world) else { return Ok(()) };
    evidence.agreement()?;
    evidence.accountability()?;
    evidence.lone_cheater()?;
    evidence.eviction()?;
    let logs = if evidence.cheaters.is_empty() { 1 } else { 2 };
    evidence.ledgers.iter().take(logs).try_for_each(|ledger| verifier::agrees(ledger, world))
}
