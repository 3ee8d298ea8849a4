//! `liars-dice man`, which the release archive is built with.

use std::path::PathBuf;

use anyhow::Context;

use crate::exit::Exit;

/// Write the manual pages into a folder
#[derive(clap::Args)]
#[command(hide = true, after_help = "Example:\n  liars-dice man .")]
pub(crate) struct Args {
    /// A folder that exists
    #[arg(value_parser = crate::flags::path())]
    folder: PathBuf,
}

pub(crate) fn run(args: &Args, program: clap::Command) -> anyhow::Result<Exit> {
    let written = clap_mangen::generate_to(program, &args.folder);
    written.with_context(|| format!("cannot write into {}", args.folder.display()))?;
    Ok(Exit::Done)
}
