//! When a task must next look at its timers.

use std::time::Duration;

use crate::platform::Instant;

/// A task looks around this often even if nothing asks it to.
const LONGEST_SLEEP: Duration = Duration::from_secs(60);

/// Asking about a time also sets the alarm for it.
pub(crate) struct Alarm {
    /// When the latest round of tending began.
    pub now: Instant,
    pub at: Instant,
    /// Something has changed, so the next round comes at once.
    pub is_ringing: bool,
}

impl Alarm {
    pub(crate) fn starting(now: Instant) -> Self {
        Self { now, at: now + LONGEST_SLEEP, is_ringing: true }
    }

    pub(crate) fn ring(&mut self) {
        self.is_ringing = true;
    }

    pub(crate) fn is_due(&mut self, time: Instant) -> bool {
        if time > self.now {
            self.at = self.at.min(time);
        }
        time <= self.now
    }

    /// Whether `timer` has run out; if so, it starts again.
    pub(crate) fn every(&mut self, timer: &mut Instant, period: Duration) -> bool {
        let is_due = self.is_due(*timer);
        if is_due {
            *timer = self.now + period;
            self.is_due(*timer);
        }
        is_due
    }
}
