//! tokio's clock and tasks.

pub(crate) use tokio::{
    task::coop::consume_budget as share_thread,
    time::{Instant, Sleep, sleep_until},
};

/// The seconds since 1970, by a clock that may be wrong.
pub(crate) fn unix_time() -> u64 {
    std::time::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs()
}

pub(crate) fn spawn(work: impl Future<Output = ()> + Send + 'static) {
    tokio::spawn(work);
}

/// Runs a long calculation on another thread.
pub(crate) fn compute(work: impl FnOnce() + Send + 'static) {
    tokio::task::spawn_blocking(work);
}

/// Signs that the network may be back. A process has none beyond what its listeners report.
pub(crate) struct Wakeups;

impl Wakeups {
    pub(crate) fn listen() -> Self {
        Self
    }

    pub(crate) async fn next(&mut self) {
        std::future::pending().await
    }
}
