//! `liars-dice demo`

use std::{io::Write, time::Duration};

use anyhow::bail;
use liars_dice_language::t;
use liars_dice_verify::Verdict;

use crate::logs;
use crate::{
    Home, Role,
    exit::{Exit, usage},
    flags::{Common, CrewFlags, TermsFlags, Ui},
    ui,
};

/// Quick, but slow enough to see that it is being played.
const PACE: Duration = Duration::from_millis(120);

/// Watch bots play a game on loopback, then verify its log
#[derive(clap::Args)]
#[command(after_help = "Examples:
  liars-dice demo
  liars-dice demo --players 8 --rules perudo --dice 2")]
pub(crate) struct Args {
    /// How many bots [default: 3, and 2 in common-hand]
    #[arg(long, value_name = "N")]
    players: Option<u8>,
    #[command(flatten)]
    crew: CrewFlags,
    #[command(flatten)]
    terms: TermsFlags,
}

pub(crate) async fn run(args: Args, common: &Common) -> anyhow::Result<Exit> {
    let terms = args.terms.local_terms(common)?;
    let players = args.players.map_or(3.min(terms.rules.set.max_seats()), usize::from);
    terms.rules.check(players).map_err(|why| usage(t!("{why}; change --players", why)))?;

    let mut common = common.clone();
    common.ui.get_or_insert(Ui::Plain);
    let mut options = common.local_options()?;
    // A home of its own keeps demonstrations out of the player's history.
    options.home = Home::at(options.home.folder().join("demo"));
    options.bot.get_or_insert(args.crew.level);
    if common.ui() == Ui::Plain {
        options.pace = options.pace.min(PACE);
    }
    let role = Role::against_bots(terms, vec![args.crew.level; players - 1]);
    let ended = ui::run(&common, options, role).await?;
    let Some(log) = ended.log.filter(|_| ended.exit == Exit::Done) else { return Ok(ended.exit) };

    let audit = logs::read(&log);
    match audit.verdict {
        Verdict::Valid => {}
        Verdict::Unfinished => return Ok(Exit::Unfinished),
        _ => bail!(t!(
            "the log does not verify; `liars-dice verify {file}` says why",
            file = log.display()
        )),
    }
    let (rounds, messages) = (audit.rounds(), audit.messages());
    writeln!(
        common.prose(),
        "{}",
        t!(
            "Verified: the log is valid. Every signature, commitment, die and move holds \
             ({rounds} rounds, {messages} messages).",
            rounds,
            messages
        )
    )?;
    Ok(Exit::Done)
}
