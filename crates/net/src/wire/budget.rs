//! A peer's allowance of traffic. One that overspends is not read for a while, so the transport's
//! own flow control pushes back on it and nothing piles up here.

use std::{
    pin::Pin,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    task::{Context, Poll, ready},
    time::Duration,
};

use crate::platform::{Instant, Sleep, sleep_until};

/// A sustained rate, and a burst on top of it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Allowance {
    pub per_second: u32,
    pub burst: u32,
}

/// A token bucket that may go into debt. Clones share it.
#[derive(Clone, Debug)]
pub(crate) struct Budget(Arc<Mutex<Bucket>>);

#[derive(Debug)]
struct Bucket {
    allowance: Allowance,
    balance: f64,
    at: Instant,
}

impl Budget {
    pub(crate) fn new(allowance: Allowance) -> Self {
        let balance = allowance.burst.into();
        Self(Arc::new(Mutex::new(Bucket { allowance, balance, at: Instant::now() })))
    }

    fn refilled(&self) -> MutexGuard<'_, Bucket> {
        let mut bucket = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let now = Instant::now();
        let earned = (now - bucket.at).as_secs_f64() * f64::from(bucket.allowance.per_second);
        bucket.balance = (bucket.balance + earned).min(bucket.allowance.burst.into());
        bucket.at = now;
        bucket
    }

    pub(crate) fn allow(&self, allowance: Allowance) {
        self.refilled().allowance = allowance;
    }

    pub(crate) fn spend(&self, amount: usize) {
        self.refilled().balance -= amount as f64;
    }

    /// How long until the debt is paid, if there is one.
    fn debt(&self) -> Option<Duration> {
        let bucket = self.refilled();
        let seconds = -bucket.balance / f64::from(bucket.allowance.per_second);
        (seconds > 0.0).then(|| Duration::from_secs_f64(seconds))
    }
}

/// Holds up one reader while a budget is in debt.
pub(crate) struct Throttle {
    pub budget: Budget,
    pause: Option<Pin<Box<Sleep>>>,
}

impl Throttle {
    /// Longer pauses mean fewer wake-ups under a flood.
    const SHORTEST_PAUSE: Duration = Duration::from_millis(20);

    pub(crate) fn new(budget: Budget) -> Self {
        Self { budget, pause: None }
    }

    pub(crate) fn poll_ready(&mut self, cx: &mut Context<'_>) -> Poll<()> {
        loop {
            if let Some(pause) = &mut self.pause {
                ready!(pause.as_mut().poll(cx));
                self.pause = None;
            }
            let Some(debt) = self.budget.debt() else {
                return Poll::Ready(());
            };
            self.pause =
                Some(Box::pin(sleep_until(Instant::now() + debt.max(Self::SHORTEST_PAUSE))));
        }
    }
}
