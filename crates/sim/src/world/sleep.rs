//! Machines that go to sleep, and processes that are stopped.

use std::time::Duration;

use liars_dice_protocol::{Input, Time};

use super::{Scheduled, World};

/// How long a sleeper's connections last before the other ends give up on them.
const CONNECTIONS_LAST: Duration = Duration::from_secs(12);

/// What a node's steady clock does while the node is frozen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SleepingClock {
    /// It runs on, as it does for a stopped process, and so jumps when the node wakes.
    Jumps,
    /// It stands still, as it does on Linux while the machine sleeps.
    Stops,
}

impl SleepingClock {
    /// Both kinds.
    pub const ALL: [Self; 2] = [Self::Jumps, Self::Stops];
}

/// The state of a frozen node.
pub(super) struct FrozenState {
    since: Time,
    clock: SleepingClock,
    /// Whether its connections have failed.
    pub unreachable: bool,
    /// What has arrived in its sockets' buffers.
    pub backlog: Vec<Scheduled>,
}

impl World {
    /// Freezes a running node, and its player, for this long.
    pub fn freeze(&mut self, at: usize, time: Duration, clock: SleepingClock) {
        let (node, since) = (&mut self.nodes[at], self.now);
        if !node.up || node.sleep.is_some() {
            return;
        }
        node.sleep = Some(FrozenState { since, clock, unreachable: false, backlog: Vec::new() });
        node.sleeps += 1;
        if time > CONNECTIONS_LAST {
            self.schedule(CONNECTIONS_LAST, Scheduled::HangUp { at, since });
        }
        self.schedule(time, Scheduled::Thaw { at, since });
    }

    pub(crate) fn has_sleepers(&self) -> bool {
        self.nodes.iter().any(|node| node.sleep.is_some())
    }

    /// Whether a node is still in the sleep that began at `since`.
    pub(super) fn sleeps_since(&self, at: usize, since: Time) -> bool {
        self.nodes[at].sleep.as_ref().is_some_and(|sleep| sleep.since == since)
    }

    pub(super) fn hang_up(&mut self, at: usize) {
        self.nodes[at].sleep.iter_mut().for_each(|sleep| sleep.unreachable = true);
        self.set_links(|_, _, _| {});
    }

    /// Wakes a node, if it is frozen.
    pub(super) fn thaw(&mut self, at: usize) {
        let node = &mut self.nodes[at];
        let Some(sleep) = node.sleep.take() else { return };
        let slept = self.now - sleep.since;
        node.moves_at = node.moves_at.map(|time| time + slept);
        node.stopwatch.note_sleep(slept);
        if sleep.clock == SleepingClock::Stops {
            node.born += slept;
        }
        let _ = self.feed(at, Input::Tick);
        sleep.backlog.into_iter().for_each(|due| self.deliver(due));
        self.set_links(|_, _, _| {});
    }
}
