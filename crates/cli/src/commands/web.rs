//! `liars-dice web`

use std::{
    io::{self, Write},
    path::{Path, PathBuf},
};

use liars_dice_language::t;
use liars_dice_net::StunServer;
use liars_dice_rules::words;
use liars_dice_site::Page;

use crate::{
    NostrRelay,
    exit::{Exit, usage},
    flags::{self, Common, StunFlags},
};

/// Write the page for browsers as static files, for any web host, or check a copy of it
///
/// Its tables use the relays that --nostr names and the servers that --stun names, or else
/// public ones.
/// To serve the page from this program, give --web to `new` or `relay`.
#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("task").required(true))]
#[command(after_help = "Examples:
  liars-dice web --check https://example.org/dice/
  liars-dice web --export site
  liars-dice web --export site --nostr wss://relay.example.org --stun stun.example.org")]
pub(crate) struct Args {
    /// The folder to write to
    #[arg(long, value_name = "DIR", value_parser = flags::path(), group = "task")]
    export: Option<PathBuf>,
    /// Say whether a folder or an address has exactly this program's page
    #[arg(long, value_name = "DIR|URL", value_parser = flags::path(), group = "task")]
    check: Option<PathBuf>,
    #[command(flatten)]
    stun: StunFlags,
}

pub(crate) async fn run(args: &Args, common: &Common) -> anyhow::Result<Exit> {
    let Some(folder) = &args.export else {
        return check(args.check.as_deref().expect("clap asks for one of them"), common).await;
    };
    let (relays, stun) = (common.nostr_relays()?, args.stun.or_settings(common)?);
    Page::built_in()?.export(folder, &relays, &stun)?;
    let relays = if relays.is_empty() { NostrRelay::built_in() } else { relays };
    let stun = if stun.is_empty() { StunServer::built_in() } else { stun };
    writeln!(
        io::stdout(),
        "{}",
        t!(
            "The page is in {folder}. Put its files on a web host, under a host name of their own.\n\
         Tables that are opened there meet on {relays}.\n\
         Browsers find direct paths with {servers}.",
            folder = folder.display(),
            relays = words::list(relays.iter().map(ToString::to_string)),
            servers = words::list(stun.iter().map(ToString::to_string))
        )
    )?;
    Ok(Exit::Done)
}

async fn check(copy: &Path, common: &Common) -> anyhow::Result<Exit> {
    let (page, name) = (Page::built_in()?, copy.display().to_string());
    let differences = if name.contains("://") {
        let host =
            name.parse().map_err(|why| usage(t!("cannot check {name}: {why}", name, why)))?;
        page.check_host(&host, common.options()?.reach.unwrap_or_default()).await?
    } else {
        page.check_folder(copy).await?
    };
    let (mut out, release) = (io::stdout(), concat!("liars-dice ", env!("CARGO_PKG_VERSION")));
    if differences.is_empty() {
        writeln!(out, "{}", t!("{name} has exactly the page of this {release}.", name, release))?;
        return Ok(Exit::Done);
    }
    differences.iter().try_for_each(|difference| writeln!(out, "{difference}."))?;
    writeln!(
        out,
        "{}",
        t!(
            "{name} does not have the page of this {release}. It may be another release's, so ask \
         its owner, or play from your own copy.",
            name,
            release
        )
    )?;
    Ok(Exit::Failed)
}
