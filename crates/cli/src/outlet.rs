//! Standard output and standard error, for a program that must never wait for its reader.
//!
//! A seat has to answer the table even while its terminal is held with Ctrl-S, or its pipe is full.
//! So text is queued here, and a thread for each stream writes it out.

use std::{
    io::{self, Write},
    sync::{Condvar, Mutex, MutexGuard, Once, PoisonError},
    thread,
    time::Duration,
};

use tokio::sync::Notify;

/// The most bytes that may wait for one stream. Hours of play come to a small part of it.
const MAX_WAITING: usize = 64 << 20;

pub(crate) static OUT: Outlet = Outlet::new(|bytes| write_through(io::stdout(), bytes));
pub(crate) static ERR: Outlet = Outlet::new(|bytes| write_through(io::stderr(), bytes));

pub(crate) struct Outlet {
    write: fn(&[u8]) -> io::Result<()>,
    started: Once,
    queue: Mutex<UnwrittenOutput>,
    changed: Condvar,
    emptied: Notify,
}

struct UnwrittenOutput {
    waiting: Vec<u8>,
    writing: bool,
    /// Why the stream takes nothing more.
    broken: Option<io::ErrorKind>,
}

impl UnwrittenOutput {
    fn is_idle(&self) -> bool {
        self.broken.is_some() || self.waiting.is_empty() && !self.writing
    }
}

impl Outlet {
    const fn new(write: fn(&[u8]) -> io::Result<()>) -> Self {
        let queue =
            Mutex::new(UnwrittenOutput { waiting: Vec::new(), writing: false, broken: None });
        Self {
            write,
            started: Once::new(),
            queue,
            changed: Condvar::new(),
            emptied: Notify::const_new(),
        }
    }

    /// Queues `bytes` and returns at once. It fails if an earlier write did.
    pub fn send(&'static self, bytes: impl AsRef<[u8]>) -> io::Result<()> {
        self.started.call_once(|| drop(thread::spawn(|| self.write_forever())));
        self.check()?;
        let mut queue = self.lock();
        if queue.waiting.len() > MAX_WAITING {
            let why = format!(
                "{} MiB of output have gone unread; read it as it comes",
                MAX_WAITING >> 20
            );
            return Err(io::Error::other(why));
        }
        queue.waiting.extend(bytes.as_ref());
        self.changed.notify_all();
        Ok(())
    }

    /// Fails if a write has.
    pub fn check(&self) -> io::Result<()> {
        self.lock().broken.map_or(Ok(()), |kind| Err(kind.into()))
    }

    /// Whether there is nothing left to write.
    pub fn is_idle(&self) -> bool {
        self.lock().is_idle()
    }

    /// Waits until there is nothing left to write. Safe to cancel.
    pub async fn drained(&self) {
        loop {
            let emptied = self.emptied.notified();
            if self.is_idle() {
                return;
            }
            emptied.await;
        }
    }

    /// Blocks until there is nothing left to write, but for no longer than `patience`.
    pub fn drain_within(&self, patience: Duration) {
        drop(self.changed.wait_timeout_while(self.lock(), patience, |queue| !queue.is_idle()));
    }

    fn write_forever(&self) {
        loop {
            let queue = self.changed.wait_while(self.lock(), |queue| queue.waiting.is_empty());
            let mut queue = queue.unwrap_or_else(PoisonError::into_inner);
            let bytes = std::mem::take(&mut queue.waiting);
            queue.writing = true;
            drop(queue);
            let failure = (self.write)(&bytes).err().map(|error| error.kind());
            let mut queue = self.lock();
            queue.writing = false;
            queue.broken = queue.broken.or(failure);
            self.changed.notify_all();
            self.emptied.notify_waiters();
        }
    }

    fn lock(&self) -> MutexGuard<'_, UnwrittenOutput> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn write_through(mut stream: impl Write, bytes: &[u8]) -> io::Result<()> {
    stream.write_all(bytes)?;
    stream.flush()
}
