//! `liars-dice paid`

use std::io::{self, Write};

use liars_dice_client::wagers::Wager;
use liars_dice_language::t;
use liars_dice_rules::words;

use crate::{exit::Exit, flags::Common, logs};

/// Mark a wager that you won as paid
#[derive(clap::Args)]
#[command(after_help = "Examples:
  liars-dice paid GAME
  liars-dice paid GAME --by Bob
  liars-dice paid GAME --undo")]
pub(crate) struct Args {
    /// The game's id, as `history` prints it
    game: String,
    /// Who has paid (repeatable) [default: everyone who owes it]
    #[arg(long, value_name = "NAME")]
    by: Vec<String>,
    /// Mark it as unpaid again
    #[arg(long)]
    undo: bool,
}

pub(crate) async fn run(args: &Args, common: &Common) -> anyhow::Result<Exit> {
    let home = common.home()?;
    let wager = Wager::find(&home, &args.game, &logs::progress()).await?;
    let payers = words::list(wager.settle(&home, &args.by, !args.undo).await?);
    let said = match args.undo {
        true => t!("Marked as unpaid by {payers}: {stake}", payers, stake = wager.stake),
        false => t!("Marked as paid by {payers}: {stake}", payers, stake = wager.stake),
    };
    writeln!(io::stdout(), "{said}")?;
    Ok(Exit::Done)
}
