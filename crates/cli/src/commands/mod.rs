//! The commands, one file each.

mod arena;
pub(crate) mod club;
mod completions;
mod demo;
mod doctor;
mod history;
mod join;
mod man;
mod new;
mod paid;
mod play;
mod referee;
mod relay;
mod relay_page;
mod relay_witness;
mod replay;
mod resume;
mod review;
mod rules;
mod tables;
mod verify;
mod watch;
mod web;
mod witness;

use clap::Subcommand;

use crate::{exit::Exit, flags::Common};

#[derive(Subcommand)]
pub(crate) enum Command {
    Play(play::Args),
    New(new::Args),
    Join(join::Args),
    Watch(watch::Args),
    Witness(witness::Args),
    Resume(resume::Args),
    Tables(tables::Args),
    Club(club::Args),
    Demo(demo::Args),
    Rules(rules::Args),
    Referee(referee::Args),
    Arena(arena::Args),
    Verify(verify::Args),
    Replay(replay::Args),
    Review(review::Args),
    History(history::Args),
    Paid(paid::Args),
    Completions(completions::Args),
    Man(man::Args),
    Relay(relay::Args),
    Web(web::Args),
    Doctor(doctor::Args),
}

impl Command {
    /// Runs the command. `program` describes the whole command line, for the commands that print it.
    pub async fn run(
        self,
        common: &Common,
        program: fn() -> clap::Command,
    ) -> anyhow::Result<Exit> {
        match self {
            Self::Play(args) => play::run(args, common).await,
            Self::New(args) => new::run(args, common).await,
            Self::Join(args) => join::run(args, common).await,
            Self::Watch(args) => watch::run(args, common).await,
            Self::Witness(args) => witness::run(args, common).await,
            Self::Resume(args) => resume::run(args, common).await,
            Self::Tables(args) => tables::run(&args, common).await,
            Self::Club(args) => club::run(args, common).await,
            Self::Paid(args) => paid::run(&args, common).await,
            Self::Demo(args) => demo::run(args, common).await,
            Self::Rules(args) => rules::run(&args),
            Self::Referee(args) => referee::run(&args),
            Self::Arena(args) => arena::run(args, common).await,
            Self::Verify(args) => verify::run(args, common),
            Self::Replay(args) => replay::run(args, common),
            Self::Review(args) => review::run(&args, common),
            Self::History(args) => history::run(args, common).await,
            Self::Completions(args) => completions::run(&args, program()),
            Self::Man(args) => man::run(&args, program()),
            Self::Relay(args) => relay::run(args, common).await,
            Self::Web(args) => web::run(&args, common).await,
            Self::Doctor(args) => doctor::run(args, common).await,
        }
    }
}
