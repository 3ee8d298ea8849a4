//! `liars-dice relay`

use std::{
    io::{self, IsTerminal, Write},
    thread,
    time::{Duration, Instant},
};

use anyhow::Context;
use liars_dice_client::identity;
use liars_dice_net::{Relay, RelayConfig, RelayGauge, RelayLoad};
use liars_dice_protocol::Identity;
use rand::rngs::StdRng;

use super::{relay_page::PageFlags, relay_witness::Witnesses};
use crate::{Home, Multiaddr, exit::Exit, flags::Common};

const BYTES_PER_MEGABIT: f64 = 125_000.0;

/// Run a relay and meeting point, which is trusted with nothing
#[derive(clap::Args)]
#[command(after_help = "Examples:
  liars-dice relay
  liars-dice relay --bandwidth 5
  liars-dice relay --witness
  liars-dice relay --web --web-url https://dice.example.org --cert fullchain.pem --key privkey.pem
  liars-dice relay --listen /ip4/0.0.0.0/tcp/4747 --external /ip4/203.0.113.7/tcp/4747")]
pub(crate) struct Args {
    /// The public address, where it differs from the one listened on (repeatable)
    #[arg(long, value_name = "MULTIADDR")]
    external: Vec<Multiaddr>,
    /// The most to send, in megabits a second, shared fairly between tables [default: 50]
    #[arg(long, value_name = "MBIT", value_parser = bytes_per_second)]
    bandwidth: Option<u64>,
    /// Be the witness for any organiser who asks; the relay can then read that table's chat
    #[arg(long)]
    witness: bool,
    #[command(flatten)]
    page: PageFlags,
}

fn bytes_per_second(megabits: &str) -> Result<u64, &'static str> {
    match megabits.trim().parse::<f64>() {
        Ok(megabits @ 0.1..=1e6) => Ok((megabits * BYTES_PER_MEGABIT) as u64),
        _ => Err("give megabits a second as a number from 0.1 to 1000000, such as 20"),
    }
}

pub(crate) async fn run(args: Args, common: &Common) -> anyhow::Result<Exit> {
    let options = common.options()?;
    let page = args.page.read()?;
    // A key of its own, so that whoever runs a relay can also play through it.
    let home = Home::at(options.home.folder().join("relay"));
    let _claim = identity::claim(&home)
        .await?
        .context("a relay is already running in this home. Give this one another --home")?;
    let key = identity::lasting(&home, Identity::generate(&mut rand::make_rng::<StdRng>())).await?;

    let mut config = RelayConfig::new(key.secret().into(), options.reach.unwrap_or_default());
    config.listen = options.listen;
    config.external = args.external;
    let cap = args.bandwidth.unwrap_or(config.limits.bytes_per_second);
    config.limits.bytes_per_second = cap;
    config.witnesses = args.witness;
    let reach = config.reach;
    let mut relay = Relay::start(config).await?;
    let url = match page {
        Some(page) => Some(page.serve(&mut relay, reach).await?),
        None => None,
    };
    let lines: String = relay.addresses().iter().map(|address| format!("{address}\n")).collect();
    io::stdout().write_all(lines.as_bytes())?;
    writeln!(
        io::stderr(),
        "The relay is up. Players pass a line above to --relay. Ctrl-C stops it."
    )?;
    if let Some(url) = url {
        writeln!(io::stderr(), "Browsers open a table, or join one, at:")?;
        writeln!(io::stdout(), "{url}")?;
    }
    // A terminal that is held, or a pipe that nobody reads, then stops only the status line.
    let gauge = relay.gauge();
    thread::spawn(move || show_load(&gauge, cap));
    let mut witnesses =
        args.witness.then(|| Witnesses::start(home.folder().join("witness"), &relay, reach));
    let accept = |invite, source| witnesses.as_mut().is_some_and(|all| all.accept(invite, source));
    tokio::select! {
        () = relay.run_witnessing(accept) => {}
        stopped = tokio::signal::ctrl_c() => stopped?,
    }
    if io::stderr().is_terminal() {
        // The status line has no line break of its own.
        writeln!(io::stderr())?;
    }
    Ok(Exit::Done)
}

/// Keeps one line up to date on a terminal. In a log, it adds a line when there is news.
fn show_load(gauge: &RelayGauge, cap: u64) -> io::Result<()> {
    let is_terminal = io::stderr().is_terminal();
    let period = Duration::from_secs(if is_terminal { 1 } else { 10 });
    let (mut shown, mut sent, mut since) = (String::new(), 0, Instant::now());
    loop {
        let load = gauge.read();
        let rate = (load.sent - sent) as f64 / since.elapsed().max(period).as_secs_f64();
        sent = load.sent;
        since = Instant::now();
        let line = status(load, rate, cap as f64);
        if is_terminal {
            write!(io::stderr(), "\r{line:width$}", width = shown.len())?;
        } else if line != shown {
            writeln!(io::stderr(), "{line}")?;
        }
        shown = line;
        thread::sleep(period);
    }
}

fn status(
    RelayLoad { tables, players, circuits, sent, .. }: RelayLoad,
    rate: f64,
    cap: f64,
) -> String {
    format!(
        "tables {tables}, players {players}, circuits {circuits}; {:.2} of {} Mbit/s; {:.1} MB sent",
        rate / BYTES_PER_MEGABIT,
        cap / BYTES_PER_MEGABIT,
        sent as f64 / 1e6,
    )
}
