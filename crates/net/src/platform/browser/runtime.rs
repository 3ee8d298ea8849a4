//! The browser's clock and tasks.

use futures::FutureExt;
pub(crate) use futures_timer::Delay as Sleep;
pub(crate) use web_time::Instant;

pub(crate) fn sleep_until(time: Instant) -> Sleep {
    // The browser counts whole milliseconds, and waking too soon would only set the timer again.
    Sleep::new(time.saturating_duration_since(Instant::now()) + std::time::Duration::from_millis(1))
}

/// The seconds since 1970, by a clock that may be wrong.
pub(crate) fn unix_time() -> u64 {
    (js_sys::Date::now() / 1000.0) as u64
}

/// A tab's input arrives between tasks, so a task runs out of work without being made to pause.
pub(crate) async fn share_thread() {}

pub(crate) fn spawn(work: impl Future<Output = ()> + 'static) {
    wasm_bindgen_futures::spawn_local(work);
}

/// Runs a long calculation after a turn of the event loop, so that dials are under way by then.
pub(crate) fn compute(work: impl FnOnce() + 'static) {
    spawn(sleep_until(Instant::now()).map(|()| work()));
}
