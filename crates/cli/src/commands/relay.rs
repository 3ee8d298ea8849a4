//! `liars-dice relay`

use std::io::{self, Write};

use anyhow::Context;
use liars_dice_net::{Relay, RelayConfig};
use liars_dice_protocol::Identity;
use rand::rngs::StdRng;

use crate::{Home, Multiaddr, exit::Exit, flags::Common};

/// Run a relay and meeting point, which is trusted with nothing
#[derive(clap::Args)]
#[command(after_help = "Examples:
  liars-dice relay
  liars-dice relay --listen /ip4/0.0.0.0/tcp/4747 --external /ip4/203.0.113.7/tcp/4747")]
pub(crate) struct Args {
    /// The public address, where it differs from the one listened on (repeatable)
    #[arg(long, value_name = "MULTIADDR")]
    external: Vec<Multiaddr>,
}

pub(crate) async fn run(args: Args, common: &Common) -> anyhow::Result<Exit> {
    let options = common.options()?;
    // A key of its own, so that whoever runs a relay can also play through it.
    let home = Home::at(options.home.folder().join("relay"));
    let claim = home.claim_identity(&Identity::generate(&mut rand::make_rng::<StdRng>()))?;
    let claim =
        claim.context("a relay is already running in this home. Give this one another --home")?;

    let mut config =
        RelayConfig::new(claim.identity().secret().into(), options.reach.unwrap_or_default());
    (config.listen, config.external) = (options.listen, args.external);
    let relay = Relay::start(config).await?;
    let lines: String = relay.addresses().iter().map(|address| format!("{address}\n")).collect();
    io::stdout().write_all(lines.as_bytes())?;
    writeln!(
        io::stderr(),
        "The relay is up. Players pass a line above to --relay. Ctrl-C stops it."
    )?;
    tokio::select! {
        () = relay.run() => {}
        stopped = tokio::signal::ctrl_c() => stopped?,
    }
    Ok(Exit::Done)
}
