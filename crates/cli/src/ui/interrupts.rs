//! Ctrl-C and its kin, as something to wait for.

use std::{
    future::poll_fn,
    io,
    sync::atomic::{AtomicBool, Ordering},
    task::{Context, Poll},
    time::Duration,
};

use crate::outlet::{ERR, OUT};

/// How long a process that was told to stop still waits for its last words to be read.
const LAST_WORDS: Duration = Duration::from_millis(500);

/// Whether any interrupt has been seen.
static SEEN: AtomicBool = AtomicBool::new(false);

type Listener = Box<dyn FnMut(&mut Context) -> Poll<Option<()>>>;

/// The ways in which a process is asked to stop.
pub(crate) struct Interrupts(Vec<Listener>);

impl Interrupts {
    /// From now on Ctrl-C, a request to end and a hang-up no longer end the process. On Windows,
    /// closing the window is a hang-up.
    pub fn catch() -> io::Result<Self> {
        let mut interrupts = Self(Vec::new());
        #[cfg(unix)]
        {
            use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
            interrupts.listen(&[SIGINT, SIGTERM, SIGHUP])?;
        }
        #[cfg(windows)]
        {
            use tokio::signal::windows::{
                ctrl_break, ctrl_c, ctrl_close, ctrl_logoff, ctrl_shutdown,
            };
            macro_rules! listen {
                ($($event:ident),*) => {$(
                    let mut listener = $event()?;
                    interrupts.0.push(Box::new(move |context| listener.poll_recv(context)));
                )*};
            }
            listen!(ctrl_c, ctrl_break, ctrl_close, ctrl_logoff, ctrl_shutdown);
        }
        Ok(interrupts)
    }

    /// Also catches the rarer signals that end a process, which would leave a raw terminal behind.
    #[cfg_attr(windows, expect(unused_mut))]
    pub fn catch_all() -> io::Result<Self> {
        let mut interrupts = Self::catch()?;
        #[cfg(unix)]
        {
            use signal_hook::consts::*;
            interrupts.listen(&[SIGQUIT, SIGUSR1, SIGUSR2, SIGALRM, SIGVTALRM, SIGPROF])?;
            interrupts.listen(&[SIGXCPU, SIGXFSZ, SIGABRT, SIGIO])?;
        }
        Ok(interrupts)
    }

    #[cfg(unix)]
    fn listen(&mut self, signals: &[i32]) -> io::Result<()> {
        for &number in signals {
            let mut listener = tokio::signal::unix::signal(number.into())?;
            self.0.push(Box::new(move |context| listener.poll_recv(context)));
        }
        Ok(())
    }

    /// Waits for one. Safe to cancel.
    pub async fn next(&mut self) {
        poll_fn(|context| match self.0.iter_mut().any(|listener| listener(context).is_ready()) {
            true => Poll::Ready(()),
            false => Poll::Pending,
        })
        .await;
        SEEN.store(true, Ordering::Relaxed);
    }

    /// Waits until all queued output has been read. A reader who has stopped cannot keep a process
    /// that is told to end.
    pub async fn finish_output(&mut self) {
        let drained = || async { tokio::join!(OUT.drained(), ERR.drained()) };
        if !SEEN.load(Ordering::Relaxed) {
            tokio::select! {
                _ = drained() => return,
                () = self.next() => {}
            }
        }
        let _ = tokio::time::timeout(LAST_WORDS, drained()).await;
    }
}
