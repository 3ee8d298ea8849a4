//! `liars-dice new`

use liars_dice_client::{
    clubs,
    tables::{self, SavedTable},
};
use liars_dice_language::t;
use liars_dice_protocol::{BadGenesis, Hash};

use crate::{
    Options, Role, Terms, Text,
    exit::{Exit, usage},
    flags::{Common, CrewFlags, TermsFlags},
    ui,
};

/// Open a table and print its invite
#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("saved").multiple(true))]
#[command(after_help = "Examples:
  liars-dice new --players 3
  liars-dice new --web
  liars-dice new --club Friday
  liars-dice new --players 2 --with-witness
  liars-dice new --save Friday --standing-invite --best-of 3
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
    /// Have the game count for this club of yours
    #[arg(long, value_name = "NAME")]
    club: Option<String>,
    /// Open this saved table; any flags for terms change them for this time only
    #[arg(long, value_name = "NAME", value_parser = Text::name, group = "saved")]
    table: Option<Text>,
    /// Save the table under this name, in place of any that has it
    #[arg(long, value_name = "NAME", value_parser = Text::name, group = "saved")]
    save: Option<Text>,
    /// Give the saved table an invite that works every time
    #[arg(long, requires = "saved")]
    standing_invite: bool,
    /// Replace the saved table's standing invite, so that the old one no longer works
    #[arg(long, requires = "saved")]
    new_invite: bool,
    #[command(flatten)]
    terms: TermsFlags,
}

pub(crate) async fn run(args: Args, common: &Common) -> anyhow::Result<Exit> {
    let mut options = Options { web: args.web, ..common.options()? };
    let home = options.home.clone();
    let mut terms = match &args.table {
        Some(name) => args.terms.over(tables::find(&home, name).await?.terms)?,
        None => args.terms.terms(common)?,
    };
    terms.witness_seat |= args.with_witness;
    let (seats, bots) = (args.players.map(usize::from), usize::from(args.bots));
    let most = seats.unwrap_or(terms.rules.set.max_seats());
    terms.rules.check(most).map_err(|why| usage(t!("{why}; change --players", why)))?;
    if bots >= most {
        return Err(usage(t!(
            "{most} seats leave room for at most {bots} bots beside you",
            most,
            bots = most - 1
        )));
    }
    let club = match &args.club {
        Some(name) => Some(clubs::find(&home, name).await?),
        None => terms.club.as_ref().map(|club| club.id),
    };
    if let Some(club) = club {
        enrol(&mut terms, club, &args, &mut options).await?;
    }
    if let Some(name) = &args.save {
        tables::save(&home, SavedTable { name: name.clone(), terms: terms.clone(), invite: None })
            .await?;
    }
    if let Some(name) = args.save.as_ref().or(args.table.as_ref()) {
        let mut table = tables::find(&home, name).await?;
        if args.new_invite || args.standing_invite && table.invite.is_none() {
            tables::renew_invite(&home, &mut table).await?;
        }
        options.standing_invite = table.standing_invite()?;
    }
    let role = Role::Open { terms, seats, bots: vec![args.crew.level; bots], listed: args.open };
    Ok(ui::run(common, options, role).await?.exit)
}

/// Has the table count for the latest season of a club, or says why it cannot.
async fn enrol(
    terms: &mut Terms,
    club: Hash,
    args: &Args,
    options: &mut Options,
) -> anyhow::Result<()> {
    if args.bots > 0 {
        return Err(usage(t!("{why}; leave out --bots", why = BadGenesis::ClubBot)));
    } else if !terms.witness_seat && (args.players == Some(2) || terms.rules.set.max_seats() == 2) {
        return Err(usage(t!("a club table of two needs a witness; add --with-witness")));
    } else if !terms.witness_seat && !terms.witness {
        return Err(usage(t!("{why}; leave out --no-witness", why = BadGenesis::ClubWitness)));
    }
    super::club::count_for(club, terms, options).await
}
