//! Ctrl-Z, `bg` and `fg`. Windows has none of them.

/// What the shell, or anyone else, has asked of this job.
#[cfg_attr(not(unix), expect(dead_code))]
pub(crate) enum JobSignal {
    Stop,
    Continue,
}

#[cfg(unix)]
pub(super) use self::unix::JobControl;

#[cfg(unix)]
mod unix {
    use std::io;

    use rustix::process::{self, Signal};
    use tokio::signal::unix::{self, signal};

    use super::JobSignal;

    pub struct JobControl {
        stop: unix::Signal,
        resume: unix::Signal,
    }

    impl JobControl {
        pub fn catch() -> io::Result<Self> {
            let listen = |kind: Signal| signal(kind.as_raw().into());
            Ok(Self { stop: listen(Signal::TSTP)?, resume: listen(Signal::CONT)? })
        }

        /// Waits for a signal. Safe to cancel.
        pub async fn next(&mut self) -> JobSignal {
            tokio::select! {
                _ = self.stop.recv() => JobSignal::Stop,
                _ = self.resume.recv() => JobSignal::Continue,
            }
        }

        /// Whether a shell could continue this job. None can if it leads its own session, as it does
        /// when a terminal was opened just to run it.
        pub fn can_stop(&self) -> bool {
            process::getsid(None).is_ok_and(|leader| leader != process::getpgrp())
        }

        /// Asks every process of this job to stop, as the terminal itself would on Ctrl-Z.
        pub fn ask_job_to_stop(&self) {
            let _ = process::kill_current_process_group(Signal::TSTP);
        }

        /// Stops this process until it is continued.
        pub fn stop(&self) {
            let _ = process::kill_process(process::getpid(), Signal::STOP);
        }

        /// Stops this job for wanting the terminal while it is in the background.
        pub fn wait_for_foreground(&self) {
            let _ = process::kill_current_process_group(Signal::TTOU);
        }
    }
}

#[cfg(not(unix))]
pub(super) struct JobControl;

#[cfg(not(unix))]
impl JobControl {
    pub fn catch() -> std::io::Result<Self> {
        Ok(Self)
    }

    pub async fn next(&mut self) -> JobSignal {
        std::future::pending().await
    }

    pub fn can_stop(&self) -> bool {
        false
    }

    pub fn ask_job_to_stop(&self) {}

    pub fn stop(&self) {}

    pub fn wait_for_foreground(&self) {}
}
