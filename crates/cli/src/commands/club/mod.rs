//! `liars-dice club`

mod archive;
mod membership;
mod standings;
mod table;

use std::path::PathBuf;

use clap::Subcommand;
use liars_dice_client::clubs;
use liars_dice_club::{Club, Rank};
use liars_dice_view::ClubChange;

pub(crate) use self::table::{count_for, open_if_idle};
use crate::{
    Home, Text,
    exit::Exit,
    flags::{self, Common},
    logs,
};

/// Keep a season's standings with your friends
#[derive(clap::Args)]
#[command(after_help = "Examples:
  liars-dice club new Friday
  liars-dice new --club Friday
  liars-dice club standings Friday")]
pub(crate) struct Args {
    #[command(subcommand)]
    action: Option<Action>,
}

#[derive(Subcommand)]
enum Action {
    /// Found a club
    New {
        /// What it is called
        #[arg(value_name = "NAME", value_parser = Text::name)]
        club: Text,
    },
    /// List your clubs
    List {
        /// Print one JSON object for each club
        #[arg(long)]
        json: bool,
    },
    /// Print the club's one link, which `join` takes
    Link {
        #[command(flatten)]
        club: ClubName,
        /// Print it as a link to the page at this address, for browsers too
        #[arg(long, value_name = "URL")]
        page: Option<String>,
        /// Print one JSON object
        #[arg(long)]
        json: bool,
    },
    /// Print a season's table, or write it as a web page
    Standings(standings::Args),
    /// List the members, with their keys
    Members {
        #[command(flatten)]
        club: ClubName,
        /// Print one JSON object for each member
        #[arg(long)]
        json: bool,
    },
    /// Change your own name in the club
    Rename {
        #[command(flatten)]
        club: ClubName,
        /// What the standings are to call you
        #[arg(value_parser = Text::name)]
        new_name: Text,
    },
    /// Show a code with which another device of yours can play as you
    Move {
        #[command(flatten)]
        club: ClubName,
        /// Serve a page, so that the other device can be a browser on this network
        #[arg(long)]
        web: bool,
    },
    /// Make a member an admin for good or, if you are none, vote for that
    Admin(Whom),
    /// As an admin, remove a member; their games still count
    Remove(Whom),
    /// As an admin, say whether every member may let people in
    Door {
        #[command(flatten)]
        club: ClubName,
        /// While it is closed, only admins and those whom they allow may
        #[arg(value_parser = ["open", "closed"])]
        state: String,
    },
    /// As an admin, allow a member to let people in while the door is closed
    Allow(Whom),
    /// As an admin, make someone a plain member again, after `remove` or `allow`
    Restore(Whom),
    /// As an admin, make two members one
    Merge {
        #[command(flatten)]
        kept: Whom,
        /// The member whose games and keys become theirs
        other: String,
    },
    /// As an admin, part a member from the one into whom they were merged
    Unmerge(Whom),
    /// As an admin, undo a tie that was approved by mistake
    Untie {
        #[command(flatten)]
        club: ClubName,
        /// The fingerprint of the key that was tied, as `members` prints it
        key: String,
    },
    /// As an admin, start a new season
    Season(ClubName),
    /// Write the club's records and logs to one file
    Export {
        #[command(flatten)]
        club: ClubName,
        /// Where to write it [default: standard output]
        #[arg(value_parser = flags::path())]
        file: Option<PathBuf>,
    },
    /// Take in whatever you lack from an export, or from the log of a club's game
    Import {
        /// The file, or - for standard input
        #[arg(value_parser = flags::path())]
        file: PathBuf,
    },
}

#[derive(clap::Args)]
struct ClubName {
    /// The club's name, or the start of its id
    #[arg(value_name = "NAME")]
    club: String,
}

#[derive(clap::Args)]
struct Whom {
    #[command(flatten)]
    club: ClubName,
    /// The member's name in the standings, or their fingerprint
    member: String,
}

pub(crate) async fn run(args: Args, common: &Common) -> anyhow::Result<Exit> {
    let home = &common.home()?;
    let find = async |name: &ClubName| clubs::find(home, &name.club).await;
    let change =
        async |club: &ClubName, change| membership::change(home, find(club).await?, change).await;
    let rule =
        async |whom: Whom, rank| change(&whom.club, ClubChange::Rank(whom.member, rank)).await;
    match args.action.unwrap_or(Action::List { json: false }) {
        Action::New { club } => membership::found(club, common).await?,
        Action::List { json } => membership::list(home, common.wants_json(json)).await?,
        Action::Standings(args) => {
            standings::run(&args, &open(home, &args.club.club).await?, common).await?
        }
        Action::Members { club, json } => {
            membership::members(home, find(&club).await?, common.wants_json(json)).await?
        }
        Action::Link { club, page, json } => {
            table::link(find(&club).await?, page.as_deref(), json, common).await?
        }
        Action::Move { club, web } => {
            return table::move_device(find(&club).await?, web, common).await;
        }
        Action::Rename { club, new_name } => change(&club, ClubChange::Rename(new_name)).await?,
        Action::Admin(whom) => change(&whom.club, ClubChange::Appoint(whom.member)).await?,
        Action::Door { club, state } => change(&club, ClubChange::Door(state == "open")).await?,
        Action::Merge { kept, other } => {
            change(&kept.club, ClubChange::Merge(kept.member, other)).await?
        }
        Action::Unmerge(whom) => change(&whom.club, ClubChange::Unmerge(whom.member)).await?,
        Action::Remove(whom) => rule(whom, Rank::Removed).await?,
        Action::Allow(whom) => rule(whom, Rank::Admitter).await?,
        Action::Restore(whom) => rule(whom, Rank::Member).await?,
        Action::Untie { club, key } => change(&club, ClubChange::Untie(key)).await?,
        Action::Season(club) => change(&club, ClubChange::NextSeason).await?,
        Action::Export { club, file } => {
            let (club, is_sound) = open_and_check(home, &club.club).await?;
            archive::export(home, &club, is_sound, file.as_deref())?
        }
        Action::Import { file } => archive::import(home, &file).await?,
    }
    Ok(Exit::Done)
}

/// The whole club of this name. What is wrong with any of its files is said on standard error.
pub(crate) async fn open(home: &Home, name: &str) -> anyhow::Result<Club> {
    Ok(open_and_check(home, name).await?.0)
}

/// The same, and whether all of its files are sound.
async fn open_and_check(home: &Home, name: &str) -> anyhow::Result<(Club, bool)> {
    let (club, problems) =
        clubs::open(home, clubs::find(home, name).await?, &logs::progress()).await?;
    problems.iter().for_each(|problem| eprintln!("liars-dice: {problem}"));
    Ok((club, problems.is_empty()))
}
