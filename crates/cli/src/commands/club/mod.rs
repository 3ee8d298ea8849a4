//! `liars-dice club`

mod archive;
mod roll;
mod standings;

use std::path::PathBuf;

use clap::Subcommand;
use liars_dice_club::Rank;

use crate::{
    Text, clubs,
    exit::Exit,
    flags::{self, Common},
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
    /// As the founder, remove a member; their games still count
    Remove(Whom),
    /// As the founder, let a member admit others
    Allow(Whom),
    /// As the founder, make someone a plain member again, after `remove` or `allow`
    Restore(Whom),
    /// As the founder, undo a tie that was approved by mistake
    Untie {
        #[command(flatten)]
        club: ClubName,
        /// The fingerprint of the key that was tied, as `members` prints it
        key: String,
    },
    /// As the founder, start a new season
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

pub(crate) fn run(args: Args, common: &Common) -> anyhow::Result<Exit> {
    let home = common.home()?;
    let find = |name: &ClubName| clubs::find(&home, &name.club);
    let rule = |whom: &Whom, rank| roll::rule(&home, find(&whom.club)?, &whom.member, rank);
    match args.action.unwrap_or(Action::List { json: false }) {
        Action::New { club } => roll::found(club, common)?,
        Action::List { json } => roll::list(&home, common.wants_json(json))?,
        Action::Standings(args) => standings::run(&args, find(&args.club)?, common)?,
        Action::Members { club, json } => {
            roll::members(&home, find(&club)?, common.wants_json(json))?
        }
        Action::Rename { club, new_name } => roll::rename(&home, find(&club)?, new_name)?,
        Action::Remove(whom) => rule(&whom, Rank::Removed)?,
        Action::Allow(whom) => rule(&whom, Rank::Admitter)?,
        Action::Restore(whom) => rule(&whom, Rank::Member)?,
        Action::Untie { club, key } => roll::untie(&home, find(&club)?, &key)?,
        Action::Season(club) => roll::start_season(&home, find(&club)?)?,
        Action::Export { club, file } => archive::export(&home, find(&club)?, file.as_deref())?,
        Action::Import { file } => return archive::import(&home, &file),
    }
    Ok(Exit::Done)
}
