//! Work that uses threads where there are any. A browser has one thread, and its values cannot
//! leave it, so the bounds that threads need are empty there.

/// Is told how many of how many items are done.
pub type Progress<'a> = &'a (dyn Fn(usize, usize) + Sync);

#[cfg(not(target_family = "wasm"))]
mod platform {
    use std::{
        sync::atomic::{AtomicUsize, Ordering},
        thread,
    };

    /// `Send`, where there are threads.
    pub trait Portable: Send {}
    impl<T: Send> Portable for T {}

    /// `Send` and `Sync`, where there are threads.
    pub trait Shared: Send + Sync {}
    impl<T: Send + Sync> Shared for T {}

    /// Work in a box.
    pub type Task<T> = futures::future::BoxFuture<'static, T>;

    /// Does `work` for each number below `count` on every core, and keeps the order.
    pub async fn in_parallel<F: Future<Output: Portable>>(
        count: usize,
        progress: super::Progress<'_>,
        work: impl Fn(usize) -> F + Shared,
    ) -> Vec<F::Output> {
        let (next, done) = (AtomicUsize::new(0), AtomicUsize::new(0));
        let worker = || {
            let turns = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
            let results = turns.take_while(|&at| at < count).map(|at| {
                let result = futures::executor::block_on(work(at));
                progress(done.fetch_add(1, Ordering::Relaxed) + 1, count);
                (at, result)
            });
            results.collect::<Vec<_>>()
        };
        let cores = thread::available_parallelism().map_or(1, usize::from);
        let mut results: Vec<_> = thread::scope(|scope| {
            let workers: Vec<_> = (0..cores.min(count)).map(|_| scope.spawn(worker)).collect();
            workers.into_iter().flat_map(|it| it.join().expect("a worker panicked")).collect()
        });
        results.sort_by_key(|&(at, _)| at);
        results.into_iter().map(|(_, result)| result).collect()
    }
}

#[cfg(target_family = "wasm")]
mod platform {
    /// Anything.
    pub trait Portable {}
    impl<T> Portable for T {}

    /// Anything.
    pub trait Shared {}
    impl<T> Shared for T {}

    /// Work in a box.
    pub type Task<T> = futures::future::LocalBoxFuture<'static, T>;

    /// Does `work` for each number below `count`, in turn.
    pub async fn in_parallel<F: Future>(
        count: usize,
        progress: super::Progress<'_>,
        work: impl Fn(usize) -> F,
    ) -> Vec<F::Output> {
        let mut results = Vec::new();
        for at in 0..count {
            results.push(work(at).await);
            progress(at + 1, count);
        }
        results
    }
}

pub use platform::{Portable, Shared, Task, in_parallel};
