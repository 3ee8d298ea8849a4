//! Limits on chat: how fast, and no replays.

use std::{
    collections::{BTreeMap, VecDeque},
    time::Duration,
};

use liars_dice_rules::Seat;

use crate::{Nonce, Time};

/// A seat may say one thing in each such interval, after a first burst.
const INTERVAL: Duration = Duration::from_secs(1);
const BURST: u32 = 5;

/// Notes remembered, so that they cannot be shown twice.
const REMEMBERED: usize = 1024;

#[derive(Default)]
pub(crate) struct ChatLimiter {
    /// When each seat's whole burst will be available again. Each note moves this on by an interval.
    paid_up: BTreeMap<Seat, Time>,
    heard: VecDeque<Nonce>,
}

impl ChatLimiter {
    /// Whether this peer may say something now.
    pub fn may_say(&mut self, now: Time, seat: Seat, nonce: Nonce) -> bool {
        self.admit(now, seat, nonce, BURST)
    }

    /// Whether to show a note. The burst is doubled, since the network bunches what was sent apart.
    pub fn may_hear(&mut self, now: Time, seat: Seat, nonce: Nonce) -> bool {
        !self.heard.contains(&nonce) && self.admit(now, seat, nonce, 2 * BURST)
    }

    fn admit(&mut self, now: Time, seat: Seat, nonce: Nonce, burst: u32) -> bool {
        let paid_up = self.paid_up.entry(seat).or_default();
        let owed = now.max(*paid_up) + INTERVAL;
        if owed > now + INTERVAL * burst {
            return false;
        }
        *paid_up = owed;
        self.heard.truncate(REMEMBERED - 1);
        self.heard.push_front(nonce);
        true
    }
}
