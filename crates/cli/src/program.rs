//! The command line as a whole: parsing it, and running the command that it names.

use std::{
    io::{self, IsTerminal},
    process::ExitCode,
    time::Duration,
};

use clap::{ArgMatches, CommandFactory, FromArgMatches, Parser};
use liars_dice_view::Problem;

use crate::{
    commands::Command,
    exit::{Exit, Usage},
    flags::{self, Common, Ui},
    language,
    outlet::{ERR, OUT},
    ui,
};

const EXAMPLES: &str = "\
Examples:
  liars-dice                      The start screen
  liars-dice play                 You against two bots
  liars-dice new --players 3      Open a table, and print what to send to friends
  liars-dice join INVITE          Sit down at a friend's table
  liars-dice resume               Return to a game after a crash or Ctrl-C
  liars-dice verify LOG           Check that a game was fair

Exit status: 0 done, 1 failed, 2 wrong usage, 3 the game is unfinished.";

/// Liar's Dice in the terminal: peer to peer, with no host, and provably fair
#[derive(Parser)]
#[command(name = "liars-dice", version, after_help = EXAMPLES, max_term_width = 100)]
struct Program {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    common: Common,
}

/// Runs the program on the process's arguments.
pub fn main() -> ExitCode {
    let (program, matches) = parse();
    if let Some(level) =
        flags::variable("LIARS_DICE_LOG").and_then(|level| level.parse::<tracing::Level>().ok())
    {
        tracing_subscriber::fmt().with_max_level(level).with_writer(io::stderr).init();
    }
    let exit = language::choose(&matches, &program.common).and_then(|()| run(program));
    let exit = exit.unwrap_or_else(|error| {
        // A reader such as `head` that has seen enough is nothing to complain of.
        if error.downcast_ref::<io::Error>().is_none_or(|e| e.kind() != io::ErrorKind::BrokenPipe) {
            let _ = ERR.send(format!("liars-dice: {error:#}\n"));
            // If the terminal is held, a caught signal could no longer end a longer wait.
            ERR.drain_within(Duration::from_secs(if OUT.is_idle() { 5 } else { 0 }));
        }
        let problem = error.downcast_ref::<Problem>();
        if error.is::<Usage>() || problem.is_some_and(Problem::is_wrong_usage) {
            Exit::Usage
        } else {
            Exit::Failed
        }
    });
    ExitCode::from(exit as u8)
}

/// Reads the arguments. Left to itself, clap takes a blank variable for a flag's value.
fn parse() -> (Program, ArgMatches) {
    let command = Program::command().mut_args(|arg| match arg.get_env() {
        Some(name) if std::env::var_os(name).is_some() && flags::variable(name).is_none() => {
            arg.env(None)
        }
        _ => arg,
    });
    let matches = command.clone().try_get_matches();
    let matches = matches.unwrap_or_else(|_| language::for_help(command).get_matches());
    (Program::from_arg_matches(&matches).unwrap_or_else(|error| error.exit()), matches)
}

fn run(Program { command, common }: Program) -> anyhow::Result<Exit> {
    // One thread is enough for a table, and spares every message a hand-over between threads.
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let exit = runtime.block_on(async {
        match command {
            Some(command) => Box::pin(command.run(&common, Program::command)).await,
            None if common.ui() == Ui::Tui && io::stdin().is_terminal() => {
                ui::tui::start_screen(&common).await
            }
            None => Ok(language::for_help(Program::command()).print_help().map(|()| Exit::Done)?),
        }
    });
    runtime.shutdown_background();
    exit
}
