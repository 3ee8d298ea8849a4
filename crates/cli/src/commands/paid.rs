//! `liars-dice paid`

use std::io::{self, Write};

use anyhow::bail;
use liars_dice_club::{Record, Statement};
use liars_dice_protocol::{Hash, Key, Signer};
use liars_dice_rules::words;

use crate::{
    clubs,
    exit::{Exit, usage},
    flags::Common,
    wagers::{self, Wager},
};

/// Mark a wager that you won as paid
#[derive(clap::Args)]
#[command(after_help = "Examples:
  liars-dice paid GAME
  liars-dice paid GAME --by Bob")]
pub(crate) struct Args {
    /// The game's id, as `history` prints it
    game: String,
    /// Who has paid (repeatable) [default: everyone who owes it]
    #[arg(long, value_name = "NAME")]
    by: Vec<String>,
}

pub(crate) fn run(args: &Args, common: &Common) -> anyhow::Result<Exit> {
    let home = common.home()?;
    let Wager { game, club, stake, winner, winners_keys, losers } =
        wagers::find(&home, &args.game)?;
    let Some(identity) = home.identity()?.filter(|own| winners_keys.contains(&own.key())) else {
        bail!("only whoever is owed a wager can mark it paid; ask {winner}");
    };
    let named = |typed: &String| {
        let loser =
            losers.iter().find(|(_, name)| name.to_lowercase() == typed.trim().to_lowercase());
        let names = words::list(losers.iter().map(|(_, name)| name));
        loser
            .ok_or_else(|| usage(format!("that wager is owed by {names}; give --by one such name")))
    };
    let payers: Vec<&(Key, String)> = args.by.iter().map(named).collect::<Result<_, _>>()?;
    let payers: Vec<_> =
        losers.iter().filter(|it| payers.is_empty() || payers.contains(it)).collect();

    let says = Statement::Payment { game, payers: payers.iter().map(|(key, _)| *key).collect() };
    let folder = club.map_or(home.payments_folder(), |club| home.club_folder(club));
    clubs::store_records(
        &folder,
        &[Record::sign(&identity, club.unwrap_or(Hash::default()), says)],
    )?;
    let payers = words::list(payers.iter().map(|(_, name)| name));
    writeln!(io::stdout(), "Marked as paid by {payers}: {stake}")?;
    Ok(Exit::Done)
}
