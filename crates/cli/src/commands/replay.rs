//! `liars-dice replay`

use std::{
    io::{self, IsTerminal, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, bail};
use liars_dice_bots::odds;
use liars_dice_language::t;
use liars_dice_verify::{Replay, Verdict};

use crate::logs::{self, shown};
use crate::{
    exit::Exit,
    flags::{self, Common},
};

/// Step through a verified game with every cup open, or write it as a web page
#[derive(clap::Args)]
#[command(after_help = "Examples:
  liars-dice replay game.jsonl
  liars-dice replay game.jsonl --html game.html")]
pub(crate) struct Args {
    /// The game's log, its id from the history, or - for standard input
    #[arg(value_parser = flags::path())]
    log: PathBuf,
    /// Write one page that needs no network, to send to friends
    #[arg(long, value_name = "FILE", value_parser = flags::path())]
    html: Option<PathBuf>,
}

pub(crate) fn run(args: Args, common: &Common) -> anyhow::Result<Exit> {
    let (path, judgement) = logs::one_game(&args.log, common, t!("Name the log to replay:"))?;
    let path = path.as_path();
    let audit = logs::read(path);
    let Some(replay) = Replay::new(&audit, odds::chance) else {
        let (log, headline) = (shown(path), audit.headline());
        bail!(t!(
            "{log}: {headline} It cannot be replayed; `liars-dice verify` says more.",
            log,
            headline
        ));
    };
    match &args.html {
        Some(page) => write_page(&replay, path, page)?,
        None => step_through(&replay, io::stdin().is_terminal() && io::stdout().is_terminal())?,
    }
    if let Some(judgement) = judgement {
        let (log, result) = (shown(path), judgement.headline());
        writeln!(
            io::stdout(),
            "{}",
            t!("That was {log}. By all of the game's logs: {result}", log, result)
        )?;
    }
    Ok(if audit.verdict == Verdict::Valid { Exit::Done } else { Exit::Unfinished })
}

fn write_page(replay: &Replay<'_>, log: &Path, page: &Path) -> anyhow::Result<()> {
    logs::spare(page, "--html")?;
    let name = log.file_name().unwrap_or_default().to_string_lossy();
    liars_dice_store::replace_file(page, |to| replay.write_page(&name, to)).with_context(|| {
        t!("cannot write {file}; give --html another place", file = shown(page))
    })?;
    let (page, log) = (shown(page), shown(log));
    Ok(writeln!(
        io::stdout(),
        "{}",
        t!("Wrote {page}. Send {log} with it, so that friends can verify the game.", page, log)
    )?)
}

fn step_through(replay: &Replay<'_>, mut pausing: bool) -> io::Result<()> {
    let mut out = io::stdout().lock();
    if pausing {
        writeln!(out, "{}\n", t!("Press Enter for each step. Type r for the rest, or q to stop."))?;
    }
    let mut steps = replay.steps().into_iter().peekable();
    while let Some(step) = steps.next() {
        write!(out, "{step}")?;
        if !pausing || steps.peek().is_none() {
            writeln!(out)?;
            continue;
        }
        // The terminal's echo of Enter ends the line.
        write!(out, " ")?;
        out.flush()?;
        let mut typed = String::new();
        io::stdin().read_line(&mut typed)?;
        match typed.trim().to_lowercase().as_str() {
            _ if typed.is_empty() => return writeln!(out),
            "q" | "quit" => break,
            "r" | "rest" => pausing = false,
            _ => {}
        }
    }
    Ok(())
}
