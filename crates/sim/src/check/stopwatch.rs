//! Checks that time slept is not counted as time waited.

use std::time::Duration;

use liars_dice_protocol::{Ledger, Step, Time};

/// A sleep shorter than this can pass for an ordinary wait between two timers.
const UNNOTICED: Duration = Duration::from_millis(3500);

/// Allows for a clock that runs fast, and for the little of a sleep that a peer counts.
const LEEWAY: Duration = Duration::from_millis(1200);

/// How long one node has been awake at the step in hand, by the world's clock.
#[derive(Default)]
pub(crate) struct Stopwatch {
    place: Option<(u32, Step)>,
    began: Time,
    slept: Duration,
}

impl Stopwatch {
    pub fn follow(&mut self, now: Time, ledger: &Ledger) {
        let place = Some((ledger.current().number(), ledger.current().line().step));
        if place != self.place {
            *self = Self { place, began: now, slept: Duration::ZERO };
        }
    }

    pub fn note_sleep(&mut self, time: Duration) {
        if time >= UNNOTICED {
            self.slept += time;
        }
    }

    /// Whether an accusation made now would rest on time that the node slept through.
    pub fn is_too_soon(&self, now: Time, turn: Duration) -> bool {
        !self.slept.is_zero() && now - self.began + LEEWAY < turn + self.slept
    }
}
