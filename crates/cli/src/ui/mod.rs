//! The three interfaces to a session. Each draws a view, and sends back what the player chooses.

mod bridge;
mod input;
mod interrupts;
pub(crate) mod json;
mod line_mode;
mod pending;
mod plain;
pub(crate) mod tui;

use std::path::PathBuf;

pub(crate) use self::interrupts::Interrupts;
use crate::{
    Options, Role,
    exit::Exit,
    flags::{Common, Ui},
};

/// How a visit to a table ended.
pub(crate) struct Ended {
    pub exit: Exit,
    pub log: Option<PathBuf>,
}

/// Takes a seat, and runs the chosen interface until the player is done with it.
pub(crate) async fn run(common: &Common, options: Options, role: Role) -> anyhow::Result<Ended> {
    let mut interrupts = Interrupts::catch()?;
    let ended = match common.ui() {
        Ui::Tui => return tui::run(common, options, role).await,
        Ui::Plain => {
            line_mode::run(plain::Plain::new(common.ascii), options, role, &mut interrupts).await
        }
        Ui::Json => line_mode::run(json::Json::default(), options, role, &mut interrupts).await,
    };
    interrupts.finish_output().await;
    ended
}
