//! A cheat is caught. Mallory reveals other dice than she committed to; the two honest peers put
//! her out and play on, and the verifier prints the proof from one of their logs.
//!
//! `cargo run --example caught_cheating`

#[path = "../tests/support/rogue.rs"]
mod rogue;

use std::{fs::File, io::BufReader, path::PathBuf};

use anyhow::{Context, bail, ensure};
use liars_dice::{
    Event, Home, Invite, Level, Options, Reach, Role, Session, Terms, Text, Update, rules::Rules,
};
use liars_dice_sim::Trick;

#[tokio::main(flavor = "current_thread")]
async fn main() -> anyhow::Result<()> {
    let folder = tempfile::tempdir()?;
    let options = |name: &str| -> anyhow::Result<Options> {
        let mut options = Options::new(Home::at(folder.path().join(name)));
        options.name = Some(Text::name(name)?);
        options.bot = Some(Level::Bosun);
        options.reach = Some(Reach::Loopback);
        Ok(options)
    };

    let terms = Terms::new(Rules::default().with_dice(2));
    let open = Role::Open { terms, seats: Some(3), bots: Vec::new(), listed: false };
    let mut anne = Session::start(options("Anne")?, open).await?;
    let Some(Update::Invite { invite, .. }) = anne.next().await else { bail!("no invite") };
    let invite: Invite = invite.parse()?;
    let join = Role::Join { invite: invite.clone(), ask_first: false };
    let jack = Session::start(options("Jack")?, join).await?;

    let honest = futures::future::try_join(play(anne, true), play(jack, false));
    let (_, log) = tokio::select! {
        logs = honest => logs?,
        () = rogue::play(invite, Trick::BadReveal, &[0, 1, 2], None) => bail!("Mallory gave up"),
    };

    let audit = liars_dice_verify::audit(BufReader::new(File::open(log)?));
    print!("\nWhat `liars-dice verify` says of Jack's log: {}", audit.report());
    ensure!(audit.cheaters().len() == 1 && audit.winner().is_some());
    Ok(())
}

/// Lets a bot play its seat to the end, and returns its log.
async fn play(mut session: Session, narrates: bool) -> anyhow::Result<PathBuf> {
    let mut names = Vec::new();
    while let Some(update) = session.next().await {
        match update {
            Update::Failed(error) => return Err(error.into()),
            Update::Game(Event::End(_)) => break,
            _ if !narrates => {}
            Update::Game(Event::Start(seating)) => names = seating.genesis.names(),
            Update::Game(Event::Round { number, .. }) => println!("Round {number}"),
            Update::Game(Event::Move(seat, mv)) => println!("  {}: {mv}", names[seat]),
            Update::Game(Event::Out(seat, why)) => println!("{} {why}, and is out.", names[seat]),
            _ => {}
        }
    }
    session.close().await?.log.context("no game was played")
}
