//! The three interfaces to a session.

mod driver;
mod input;
pub(crate) mod json;
mod plain;
pub(crate) mod tui;

use std::path::PathBuf;

use crate::{
    Options, Role,
    flags::{Common, Ui},
    program::Exit,
};

/// How a visit to a table ended.
pub(crate) struct Ended {
    pub exit: Exit,
    pub log: Option<PathBuf>,
}

/// Takes a seat, and runs the chosen interface until the player is done with it.
pub(crate) async fn run(common: &Common, options: Options, role: Role) -> anyhow::Result<Ended> {
    match common.ui() {
        Ui::Tui => tui::run(common, options, role).await,
        Ui::Plain => driver::run(plain::Plain::new(&options, &role), options, role).await,
        Ui::Json => driver::run(json::Json::new(&role), options, role).await,
    }
}

/// The ways in which a process is asked to stop.
pub(crate) struct Interrupts {
    #[cfg(unix)]
    signals: [tokio::signal::unix::Signal; 3],
    #[cfg(windows)]
    ctrl_c: tokio::signal::windows::CtrlC,
}

impl Interrupts {
    /// From now on they no longer end the process.
    pub fn catch() -> std::io::Result<Self> {
        #[cfg(unix)]
        {
            use tokio::signal::unix::{SignalKind, signal};
            let signals = [
                signal(SignalKind::interrupt())?,
                signal(SignalKind::terminate())?,
                signal(SignalKind::hangup())?,
            ];
            Ok(Self { signals })
        }
        #[cfg(windows)]
        Ok(Self { ctrl_c: tokio::signal::windows::ctrl_c()? })
    }

    /// Waits for one. Safe to cancel.
    pub async fn next(&mut self) {
        #[cfg(unix)]
        {
            let [interrupt, terminate, hangup] = &mut self.signals;
            tokio::select! {
                _ = interrupt.recv() => {}
                _ = terminate.recv() => {}
                _ = hangup.recv() => {}
            }
        }
        #[cfg(windows)]
        self.ctrl_c.recv().await;
    }
}
