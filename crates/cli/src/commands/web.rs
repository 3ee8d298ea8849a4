//! `liars-dice web`

use std::{
    io::{self, Write},
    path::PathBuf,
};

use liars_dice_site::Page;

use crate::{exit::Exit, flags};

/// Write the page for browsers as static files, for any web host
///
/// To serve the page from this program, give --web to `new` or `relay`.
#[derive(clap::Args)]
#[command(after_help = "Example:
  liars-dice web --export site")]
pub(crate) struct Args {
    /// The folder to write to
    #[arg(long, value_name = "DIR", value_parser = flags::path())]
    export: PathBuf,
}

pub(crate) fn run(args: &Args) -> anyhow::Result<Exit> {
    Page::built_in()?.export(&args.export)?;
    writeln!(
        io::stdout(),
        "The page is in {}. Put its files on a web host.\n\
         A link is the page's address, then #, then a full invite. If the host uses https, the \
         table needs a relay with an https page of its own (`liars-dice relay --web`).",
        args.export.display()
    )?;
    Ok(Exit::Done)
}
