//! `liars-dice man`, which the release archive is built with.

use std::path::PathBuf;

use anyhow::Context;
use clap::CommandFactory;

use crate::program::{Exit, Program};

/// Write the manual pages into a folder
#[derive(clap::Args)]
#[command(hide = true, after_help = "Example:\n  liars-dice man .")]
pub(crate) struct Args {
    /// A folder that exists
    #[arg(value_parser = crate::flags::path())]
    folder: PathBuf,
}

pub(crate) fn run(args: &Args) -> anyhow::Result<Exit> {
    let written = clap_mangen::generate_to(Program::command(), &args.folder);
    written.with_context(|| format!("cannot write into {}", args.folder.display()))?;
    Ok(Exit::Done)
}
