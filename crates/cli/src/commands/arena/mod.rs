//! `liars-dice arena`

mod fault;
mod outsider;
mod process;
mod report;
mod series;

use std::{
    io,
    str::FromStr,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use indicatif::{ProgressBar, ProgressStyle};
use liars_dice_bots::{
    Baseline, Bot,
    arena::{self, Player},
};

use self::{outsider::Outsider, report::ArenaReport, series::Series};
use crate::{
    Level,
    exit::{Exit, usage},
    flags::{Common, TermsFlags},
    ui::Interrupts,
};

/// The seconds that an outside bot has for a move, unless `--turn-time` says otherwise.
const TURN_TIME: u32 = 5;

/// Play bots against bots, with no network, and print their win rates
#[derive(clap::Args)]
#[command(
    after_help = "An exec: bot reads the events of --ui json, game after game, and writes one move a line. It has
5 seconds for a move, unless --turn-time says otherwise.

Examples:
  liars-dice arena captain bosun --games 200
  liars-dice arena captain odds odds odds --rules perudo --games 100 --seed 7 --json
  liars-dice arena \"exec:python3 examples/bot.py\" deckhand --games 100"
)]
pub(crate) struct Args {
    /// Two to eight of: deckhand, bosun, captain, the baselines counter and odds, or exec:COMMAND
    #[arg(value_name = "BOT", required = true)]
    bots: Vec<ArenaEntrant>,
    /// How many games to play
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = clap::value_parser!(u64).range(1..))]
    games: u64,
    /// The same seed gives the same games [default: a new one, which is printed]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// Print the results as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    terms: TermsFlags,
}

#[derive(Clone)]
enum ArenaEntrant {
    Level(Level),
    Baseline(Baseline),
    Command(String),
}

impl FromStr for ArenaEntrant {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let baseline =
            Baseline::ALL.into_iter().find(|it| it.name().eq_ignore_ascii_case(text.trim()));
        match text.strip_prefix("exec:").map(str::trim) {
            Some("") => Err("put a command after it, as in \"exec:python3 bot.py\""),
            Some(command) => Ok(Self::Command(command.to_owned())),
            None => baseline.map(Self::Baseline).or(text.parse().ok().map(Self::Level)).ok_or(
                "choose deckhand, bosun, captain, counter or odds; or \"exec:COMMAND\", in quotes, for your own",
            ),
        }
    }
}

impl ArenaEntrant {
    fn name(&self) -> String {
        match self {
            Self::Level(level) => level.to_string(),
            Self::Baseline(baseline) => baseline.name().to_owned(),
            Self::Command(command) => format!("exec:{command}"),
        }
    }
}

pub(crate) async fn run(args: Args, common: &Common) -> anyhow::Result<Exit> {
    let rules = args.terms.terms(common)?.rules;
    rules.check(args.bots.len()).map_err(|why| usage(format!("{why}; name that many bots")))?;
    let seconds = args.terms.turn_time.unwrap_or(TURN_TIME);
    let style = ProgressStyle::with_template("{bar:40} {pos}/{len} games, {eta} left")?;
    let series = Arc::new(Series {
        rules,
        names: args.bots.iter().map(ArenaEntrant::name).collect(),
        seed: args.seed.unwrap_or_else(|| rand::random::<u32>().into()),
        turn_time: (seconds > 0).then(|| Duration::from_secs(seconds.into())),
        progress: ProgressBar::new(args.games).with_style(style),
        interrupted: AtomicBool::new(false),
    });

    // Ctrl-C is caught so that the outside bots are stopped too, and the games so far reported.
    let mut interrupts = Interrupts::catch()?;
    let shared = Arc::clone(&series);
    let mut games = tokio::task::spawn_blocking(move || play(&shared, &args.bots, args.games));
    let report = tokio::select! {
        report = &mut games => report,
        () = interrupts.next() => {
            series.interrupted.store(true, Ordering::Relaxed);
            games.await
        }
    }??;
    series.progress.finish_and_clear();

    if common.wants_json(args.json) {
        report.write_json(&series, &mut io::stdout())?;
    } else {
        report.write_table(&series, &mut io::stdout())?;
    }
    Ok(if report.games == args.games { Exit::Done } else { Exit::Unfinished })
}

fn play(series: &Series, entrants: &[ArenaEntrant], games: u64) -> anyhow::Result<ArenaReport> {
    let player = |(place, entrant): (usize, &ArenaEntrant)| -> Box<dyn Player + '_> {
        match entrant {
            ArenaEntrant::Level(level) => Box::new(Bot::new(*level)),
            ArenaEntrant::Baseline(baseline) => Box::new(*baseline),
            ArenaEntrant::Command(command) => {
                Box::new(Outsider::new(series, place, command.clone()))
            }
        }
    };
    let mut players: Vec<_> = entrants.iter().enumerate().map(player).collect();
    let mut players: Vec<&mut dyn Player> = players.iter_mut().map(|it| it.as_mut() as _).collect();
    let mut report = ArenaReport::new(entrants.len());
    for game in 0..games {
        let result = arena::play(series.rules, &mut players, series.seed, game)?;
        if series.is_interrupted() {
            break;
        }
        report.add(&result);
        series.progress.inc(1);
    }
    Ok(report)
}
