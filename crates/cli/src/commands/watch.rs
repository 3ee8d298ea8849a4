//! `liars-dice watch`

use crate::{
    Role,
    exit::Exit,
    flags::{self, Common},
    ui,
};

/// Follow a game as a spectator, checking everything
#[derive(clap::Args)]
#[command(after_help = "Example:\n  liars-dice watch INVITE")]
pub(crate) struct Args {
    /// The code or the full invite
    #[arg(required = true)]
    invite: Vec<String>,
}

pub(crate) async fn run(args: Args, common: &Common) -> anyhow::Result<Exit> {
    let role = Role::Watch { invite: flags::invite(&args.invite)? };
    Ok(ui::run(common, common.options()?, role).await?.exit)
}
