//! `liars-dice resume`

use crate::{
    Role,
    flags::{self, Common},
    program::Exit,
    ui,
};

/// Return to an unfinished game
#[derive(clap::Args)]
#[command(after_help = "Examples:
  liars-dice resume
  liars-dice resume GAME --name NAME --invite INVITE")]
pub(crate) struct Args {
    /// The start of the game's id [default: the latest that is not running]
    game: Option<String>,
    /// A fresh invite from another player, for when everyone's address has changed
    #[arg(long)]
    invite: Option<String>,
}

pub(crate) async fn run(args: Args, common: &Common) -> anyhow::Result<Exit> {
    let invite = args.invite.map(|invite| flags::invite(&[invite])).transpose()?;
    Ok(ui::run(common, common.flag_options()?, Role::Resume { game: args.game, invite })
        .await?
        .exit)
}
