//! `liars-dice play`

use liars_dice_language::t;

use crate::{
    Role,
    exit::{Exit, usage},
    flags::{Common, CrewFlags, TermsFlags},
    ui,
};

/// Play against bots
#[derive(clap::Args)]
#[command(after_help = "Examples:
  liars-dice play
  liars-dice play --bots 1 --level captain --rules perudo")]
pub(crate) struct Args {
    /// How many bots [default: 2, and 1 in common-hand]
    #[arg(long, value_name = "N")]
    bots: Option<u8>,
    #[command(flatten)]
    crew: CrewFlags,
    #[command(flatten)]
    terms: TermsFlags,
}

pub(crate) async fn run(args: Args, common: &Common) -> anyhow::Result<Exit> {
    let terms = args.terms.local_terms(common)?;
    let bots = args.bots.map_or(2.min(terms.rules.set.max_seats() - 1), usize::from);
    terms
        .rules
        .check(bots + 1)
        .map_err(|why| usage(t!("{why}, you included; change --bots", why)))?;
    let role = Role::against_bots(terms, vec![args.crew.level; bots]);
    Ok(ui::run(common, common.local_options()?, role).await?.exit)
}
