//! `liars-dice history`

use std::io::{self, Write};

use liars_dice_client::history;

use crate::{exit::Exit, flags::Common, history_flags::HistoryFlags, history_text, logs};

/// The rows of each list that are shown without `--all`.
const ROWS: usize = 15;

/// Past games, records against friends, wagers, and how the dice have fallen
#[derive(clap::Args)]
#[command(after_help = "Examples:
  liars-dice history
  liars-dice history --no-bots --since 1 March
  liars-dice history --json")]
pub(crate) struct Args {
    /// Print everything as one JSON object
    #[arg(long)]
    json: bool,
    /// List every game, not just the latest
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    games: HistoryFlags,
}

pub(crate) async fn run(args: Args, common: &Common) -> anyhow::Result<Exit> {
    let home = common.home()?;
    let chosen = args.games.chosen(&home).await?;
    let found = history::read(&home, &chosen.selection, &logs::progress()).await?;
    let text = if common.wants_json(args.json) {
        serde_json::to_string(&found)?
    } else {
        let rows = if args.all { usize::MAX } else { ROWS };
        history_text::lines(&found, &home, &chosen.conditions, rows).join("\n")
    };
    writeln!(io::stdout(), "{text}")?;
    Ok(Exit::Done)
}
