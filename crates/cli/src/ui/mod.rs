//! The three interfaces to a session.

mod driver;
mod input;
mod interrupts;
pub(crate) mod json;
mod plain;
pub(crate) mod tui;

use std::path::PathBuf;

pub(crate) use self::interrupts::Interrupts;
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
