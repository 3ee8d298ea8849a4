//! `liars-dice witness`

use crate::{
    Role,
    exit::Exit,
    flags::{self, Common},
    ui,
};

/// Take the place that a table keeps for a witness, who lets the last two settle a timeout
#[derive(clap::Args)]
#[command(after_help = "Example:\n  liars-dice witness INVITE")]
pub(crate) struct Args {
    /// The code or the full invite of a table that was opened with --with-witness
    #[arg(required = true)]
    invite: Vec<String>,
}

pub(crate) async fn run(args: Args, common: &Common) -> anyhow::Result<Exit> {
    let role = Role::Witness { invite: flags::invite(&args.invite)? };
    Ok(ui::run(common, common.options()?, role).await?.exit)
}
