//! `liars-dice completions`

use std::io::{self, Write};

use crate::exit::Exit;

/// Print a completion script for a shell
#[derive(clap::Args)]
#[command(after_help = "Example:\n  liars-dice completions bash")]
pub(crate) struct Args {
    /// The shell
    shell: clap_complete::Shell,
}

pub(crate) fn run(args: &Args, mut program: clap::Command) -> anyhow::Result<Exit> {
    // clap_complete panics if a write fails.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut program, "liars-dice", &mut script);
    io::stdout().write_all(&script)?;
    Ok(Exit::Done)
}
