//! tokio's clock and tasks.

use futures::{FutureExt, future::BoxFuture};
pub(crate) use tokio::{
    task::coop::consume_budget as share_thread,
    time::{Instant, Sleep, sleep_until},
};

/// Work that goes on when this is dropped. Awaiting it gives `None` if the work panicked.
pub(crate) struct Task<T>(tokio::task::JoinHandle<T>);

impl<T: Send + 'static> IntoFuture for Task<T> {
    type Output = Option<T>;
    type IntoFuture = BoxFuture<'static, Option<T>>;

    fn into_future(self) -> Self::IntoFuture {
        self.0.map(Result::ok).boxed()
    }
}

pub(crate) fn spawn(work: impl Future<Output = ()> + Send + 'static) -> Task<()> {
    Task(tokio::spawn(work))
}

/// Runs a long calculation on another thread.
pub(crate) fn compute<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Task<T> {
    Task(tokio::task::spawn_blocking(work))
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
