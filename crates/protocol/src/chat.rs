//! Limits on chat and reactions: how fast, and no replays.

use std::{
    collections::{BTreeMap, VecDeque},
    time::Duration,
};

use liars_dice_rules::Seat;

use crate::{Nonce, Time};

/// Notes remembered, so that they cannot be shown twice.
const REMEMBERED: usize = 1024;

/// A reaction takes one tap, so it is held to well under what a public relay allows.
pub(crate) type ReactionLimiter = Limiter<3, 4>;
pub(crate) type ChatLimiter = Limiter<5, 1>;

/// Lets each seat say a first burst of things, and then one every so many seconds.
#[derive(Default)]
pub(crate) struct Limiter<const BURST: u32, const SECONDS: u64> {
    /// When each seat's whole burst will be available again. Each note moves this on by an interval.
    paid_up: BTreeMap<Seat, Time>,
    heard: VecDeque<Nonce>,
}

impl<const BURST: u32, const SECONDS: u64> Limiter<BURST, SECONDS> {
    const INTERVAL: Duration = Duration::from_secs(SECONDS);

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
        let owed = now.max(*paid_up) + Self::INTERVAL;
        if owed > now + Self::INTERVAL * burst {
            return false;
        }
        *paid_up = owed;
        self.heard.truncate(REMEMBERED - 1);
        self.heard.push_front(nonce);
        true
    }
}
