//! The browser's clock and tasks.

use futures::{FutureExt, channel::oneshot, future::BoxFuture};
pub(crate) use futures_timer::Delay as Sleep;
pub(crate) use web_time::Instant;

pub(crate) fn sleep_until(time: Instant) -> Sleep {
    // The browser counts whole milliseconds, and waking too soon would only set the timer again.
    Sleep::new(time.saturating_duration_since(Instant::now()) + std::time::Duration::from_millis(1))
}

/// A tab's input arrives between tasks, so a task runs out of work without being made to pause.
pub(crate) async fn share_thread() {}

/// Work that goes on when this is dropped.
pub(crate) struct Task<T>(oneshot::Receiver<T>);

impl<T: Send + 'static> IntoFuture for Task<T> {
    type Output = Option<T>;
    type IntoFuture = BoxFuture<'static, Option<T>>;

    fn into_future(self) -> Self::IntoFuture {
        self.0.map(Result::ok).boxed()
    }
}

pub(crate) fn spawn<T: 'static>(work: impl Future<Output = T> + 'static) -> Task<T> {
    let (done, result) = oneshot::channel();
    wasm_bindgen_futures::spawn_local(work.map(|output| drop(done.send(output))));
    Task(result)
}

/// Runs a long calculation after a turn of the event loop, so that dials are under way by then.
pub(crate) fn compute<T: 'static>(work: impl FnOnce() -> T + 'static) -> Task<T> {
    spawn(sleep_until(Instant::now()).map(|()| work()))
}
