//! `liars-dice resume`

use std::io::Write;

use liars_dice_language::t;

use crate::{
    Event, Invite, Options, Role, Session, Update,
    exit::Exit,
    flags::{self, Common},
    ui,
};

/// Return to an unfinished game, or give it up
#[derive(clap::Args)]
#[command(after_help = "Examples:
  liars-dice resume
  liars-dice resume GAME --name NAME --invite INVITE
  liars-dice resume GAME --leave")]
pub(crate) struct Args {
    /// The game's id, as `history` prints it [default: the latest that is not running]
    game: Option<String>,
    /// A fresh invite from another player, for when everyone's address has changed
    #[arg(long)]
    invite: Option<String>,
    /// Concede the game to whoever is still playing it, and clear it from this home
    #[arg(long, requires = "game")]
    leave: bool,
    /// Serve a page for browsers [default: if this seat served one]
    #[arg(long, conflicts_with = "leave")]
    web: bool,
}

pub(crate) async fn run(args: Args, common: &Common) -> anyhow::Result<Exit> {
    let invite = args.invite.map(|invite| flags::invite(&[invite])).transpose()?;
    match args.game {
        Some(game) if args.leave => leave(game, invite, common).await,
        game => {
            let options = Options { web: args.web, ..common.flag_options()? };
            Ok(ui::run(common, options, Role::Resume { game, invite }).await?.exit)
        }
    }
}

async fn leave(game: String, invite: Option<Invite>, common: &Common) -> anyhow::Result<Exit> {
    let mut session =
        Session::start(common.flag_options()?, Role::Concede { game, invite }).await?;
    writeln!(
        common.prose(),
        "{}",
        t!("Looking for the other players, to tell them that you leave.")
    )?;
    let mut is_over = false;
    while let Some(update) = session.next().await {
        match update {
            Update::Game(Event::End(finish)) => is_over = finish.over && !finish.departed,
            Update::Failed(error) => return Err(error.into()),
            _ => {}
        }
    }
    let closed = session.close().await?;
    let outcome = if is_over {
        t!("The game is over, and is cleared from this home.")
    } else if closed.unanswered {
        t!("Nobody answered, so nobody was told. The game is cleared from this home.")
    } else {
        t!("You have left the game, and it is cleared from this home.")
    };
    writeln!(common.prose(), "{outcome}")?;
    if let Some(log) = closed.log {
        writeln!(common.prose(), "{}", t!("The signed log: {file}", file = log.display()))?;
    }
    Ok(Exit::Done)
}
