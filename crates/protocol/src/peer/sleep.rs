//! Noticing that the process was asleep, so that no timer counts that time.
//!
//! On some systems the steady clock stops while the machine sleeps, and there is nothing to correct.
//! On others it runs on, as it does everywhere for a stopped process. A peer always has a deadline
//! within two seconds, so being called long after that deadline shows that it was not running.

use std::time::Duration;

use super::{LobbyRole, Peer};
use crate::Time;

/// A peer that is called more than this long after its deadline has been asleep.
const LATE: Duration = Duration::from_secs(1);

/// How much of each sleep counts as time awake. It is not zero, so that the timers still run out
/// for a caller who is always late.
const COUNTED: Duration = Duration::from_millis(250);

impl Peer {
    /// Moves the peer's time on to the caller's `now`, leaving out any sleep.
    pub(super) fn advance_to(&mut self, now: Time) {
        let gap = now.saturating_sub(self.slept).saturating_sub(self.now);
        let is_late = |due: Time| gap > due.saturating_sub(self.now) + LATE;
        if gap <= LATE || !self.next_timer().is_some_and(is_late) {
            self.now += gap;
            return;
        }
        self.now += COUNTED;
        self.slept += gap - COUNTED;
        self.company.wake(self.now);
        match &mut self.lobby {
            Some(LobbyRole::Organiser(organiser)) => organiser.wake(self.now),
            Some(LobbyRole::Guest(guest)) => guest.wake(self.now),
            _ => {}
        }
        if let Some(live) = &mut self.live {
            live.wake(self.now, gap);
        }
    }
}
