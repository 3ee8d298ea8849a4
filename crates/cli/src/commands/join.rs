//! `liars-dice join`

use std::{
    io::{self, IsTerminal, Write},
    time::Duration,
};

use anyhow::bail;
use liars_dice_language::t;

use crate::{
    Invite, Options, Reach, Role,
    exit::{Exit, usage},
    flags::{self, Common, Ui},
    listing::describe,
    naming, ui,
};

/// How long to listen for open tables.
const SEARCH: Duration = Duration::from_secs(1);

/// Sit down at a table
#[derive(clap::Args)]
#[command(after_help = "Examples:
  liars-dice join INVITE
  liars-dice join")]
pub(crate) struct Args {
    /// The code, the full invite or a club's link; leave it out to choose among the open tables on the LAN
    invite: Vec<String>,
    /// Serve a page, so that friends on this network can join from a browser
    #[arg(long)]
    web: bool,
}

pub(crate) async fn run(args: Args, common: &Common) -> anyhow::Result<Exit> {
    let mut options = Options { web: args.web, ..common.options()? };
    let invite = match args.invite[..] {
        [] => choose(options.reach.unwrap_or_default(), common).await?,
        _ => flags::invite(&args.invite)?,
    };
    // For a program or a pipe, giving the invite is consent to the terms. A person is asked.
    let ask_first = common.ui() != Ui::Json && common.bot.is_none() && io::stdin().is_terminal();
    if ask_first {
        naming::ask_once(common, &mut options)?;
    }
    let opening = super::club::open_if_idle(&invite, &mut options, common).await?;
    Ok(ui::run(common, options, opening.unwrap_or(Role::Join { invite, ask_first })).await?.exit)
}

async fn choose(reach: Reach, common: &Common) -> anyhow::Result<Invite> {
    let mut tables = liars_dice_net::nearby(reach, SEARCH).await?;
    if tables.is_empty() {
        bail!(t!(
            "no open table was found nearby. Ask for an invite and run `liars-dice join INVITE`, \
             or have your friend run `liars-dice new --open` on this network"
        ));
    }
    let mut out = common.prose();
    writeln!(out, "{}", t!("Open tables nearby:"))?;
    for (number, (listing, invite)) in (1..).zip(&tables) {
        writeln!(out, "  {number}. {}\n     liars-dice join {}", describe(listing), invite.code())?;
    }
    if !io::stdin().is_terminal() {
        // Standard input is for moves, so a program can only be seated where there is no choice.
        return match tables.pop() {
            Some((_, invite)) if tables.is_empty() => Ok(invite),
            _ => Err(usage(t!(
                "there are several open tables; run the command shown under one of them"
            ))),
        };
    }
    loop {
        write!(out, "{} ", t!("Which one? (Enter for 1)"))?;
        out.flush()?;
        let mut line = String::new();
        if io::stdin().read_line(&mut line)? == 0 {
            bail!(t!("no table was chosen"));
        }
        let number = if line.trim().is_empty() { Ok(1) } else { line.trim().parse::<usize>() };
        match number.ok().and_then(|number| tables.get(number.checked_sub(1)?)) {
            Some((_, invite)) => return Ok(invite.clone()),
            None => {
                writeln!(out, "{}", t!("Type a number from 1 to {count}.", count = tables.len()))?
            }
        }
    }
}
