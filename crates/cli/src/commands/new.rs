//! `liars-dice new`

use crate::{
    Options, Role,
    exit::{Exit, usage},
    flags::{Common, CrewFlags, TermsFlags},
    ui,
};

/// Open a table and print its invite
#[derive(clap::Args)]
#[command(after_help = "Examples:
  liars-dice new --players 3
  liars-dice new --web
  liars-dice new --players 2 --with-witness
  liars-dice new --bots 1 --rules perudo --wager \"the washing-up\"")]
pub(crate) struct Args {
    /// Start once this many are seated, you and your bots included [default: when all are ready]
    #[arg(long, value_name = "N")]
    players: Option<u8>,
    /// Seat this many bots of your own
    #[arg(long, value_name = "N", default_value_t = 0)]
    bots: u8,
    #[command(flatten)]
    crew: CrewFlags,
    /// List the table on the LAN, for anyone there to join
    #[arg(long)]
    open: bool,
    /// Serve a page, so that friends on this network can join from a browser
    #[arg(long)]
    web: bool,
    /// Keep a place for a witness, so that whoever walks out of the last two loses
    #[arg(long, conflicts_with = "no_witness")]
    with_witness: bool,
    #[command(flatten)]
    terms: TermsFlags,
}

pub(crate) async fn run(args: Args, common: &Common) -> anyhow::Result<Exit> {
    let mut terms = args.terms.terms(common)?;
    terms.witness_seat = args.with_witness;
    let (seats, bots) = (args.players.map(usize::from), usize::from(args.bots));
    let most = seats.unwrap_or(terms.rules.set.max_seats());
    terms.rules.check(most).map_err(|why| usage(format!("{why}; change --players")))?;
    if bots >= most {
        return Err(usage(format!(
            "{most} seats leave room for at most {} bots beside you",
            most - 1
        )));
    }
    let role = Role::Open { terms, seats, bots: vec![args.crew.level; bots], listed: args.open };
    Ok(ui::run(common, Options { web: args.web, ..common.options()? }, role).await?.exit)
}
