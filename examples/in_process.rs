//! Three peers in one process, through the library. Two are bots, and this code plays the third.
//!
//! `cargo run --example in_process`

use std::{fs::File, io::BufReader, path::PathBuf};

use anyhow::{Context, bail, ensure};
use liars_dice::{
    Event, Home, Intent, Level, Options, Reach, Role, Session, Terms, Text, Update,
    rules::{Move, Rules},
};

#[tokio::main(flavor = "current_thread")]
async fn main() -> anyhow::Result<()> {
    let folder = tempfile::tempdir()?;
    let options = |name: &str, bot| -> anyhow::Result<Options> {
        let mut options = Options::new(Home::at(folder.path().join(name)));
        options.name = Some(Text::name(name)?);
        options.bot = bot;
        options.reach = Some(Reach::Loopback);
        Ok(options)
    };

    let terms = Terms::new(Rules::default().with_dice(2));
    let open = Role::Open { terms, seats: Some(3), bots: Vec::new(), listed: false };
    let mut organiser = Session::start(options("Cautious", None)?, open).await?;
    let Some(Update::Invite { invite, .. }) = organiser.next().await else { bail!("no invite") };
    let join = Role::Join { invite: invite.parse()?, ask_first: false };
    let bosun = Session::start(options("Bosun", Some(Level::Bosun))?, join.clone()).await?;
    let deckhand = Session::start(options("Deckhand", Some(Level::Deckhand))?, join).await?;

    for log in futures::future::try_join_all([organiser, bosun, deckhand].map(play)).await? {
        let audit = liars_dice_verify::audit(BufReader::new(File::open(log)?));
        let winner = audit.winner().context("the log names no winner")?;
        ensure!(audit.verdict.name() == "valid");
        println!("This peer's log is valid: seat {winner} won in {} rounds.", audit.rounds());
    }
    Ok(())
}

/// Plays one seat to the end, and returns its log.
async fn play(mut session: Session) -> anyhow::Result<PathBuf> {
    let mut me = None;
    while let Some(update) = session.next().await {
        match update {
            Update::Game(Event::Start(seating)) if !session.is_bot() => me = seating.me,
            // Raise by the least, up to a third of the dice; past that, challenge.
            Update::Game(Event::Turn(bidding)) if Some(bidding.turn()) == me => {
                let modest = |mv: &Move| match mv {
                    Move::Bid(bid) => bid.quantity <= bidding.total_dice().div_ceil(3),
                    _ => false,
                };
                session.send(Intent::Move(
                    bidding.raises().into_iter().find(modest).unwrap_or(Move::Liar),
                ));
            }
            Update::Game(Event::Move(seat, mv)) if me.is_some() => println!("Seat {seat}: {mv}"),
            Update::Game(Event::End(_)) => break,
            Update::Failed(error) => return Err(error.into()),
            _ => {}
        }
    }
    session.close().await?.log.context("no game was played")
}
