//! How each log of a game stands to the others, in words.

use std::sync::Arc;

use liars_dice_protocol::{Ending, Verified};
use liars_dice_rules::{
    Seat,
    words::{count, list},
};

use crate::{
    evidence::own_messages,
    judgement::{Judgement, Testimony},
    report::Report,
    verdict::Problem,
    words::named,
};

/// What some logs of one game show together.
#[non_exhaustive]
pub struct Comparison {
    /// The first round that has two final endings, if one has.
    pub fork: Option<u32>,
    /// For each log, where it takes a side in that fork.
    pub problems: Vec<Option<Problem>>,
    /// Everyone whom the logs together prove to have cheated.
    pub cheaters: Vec<Seat>,
    /// All this in words.
    pub report: Report,
    /// The result of the game.
    pub judgement: Judgement,
}

impl Comparison {
    /// Compares `logs`; `None` unless they are all of one game.
    pub fn new(logs: &[&Testimony]) -> Option<Self> {
        let judgement = Judgement::new(logs)?;
        let Judgement { game, fork, ref fork_proofs, ref frauds, .. } = judgement;
        let names = judgement.founding.genesis.names();
        let problem = |log: &&Testimony| {
            let round = fork.filter(|&round| log.story.rounds.len() >= round as usize)?;
            Some(log.lines.fork(round, fork_proofs))
        };
        let place = |message: &Arc<Verified>| {
            logs.iter()
                .find_map(|log| Some(format!("{} line {}", log.name, log.lines.of(message)?)))
        };

        let subject = format!("{} of game {game:.16}", count(logs.len(), "log"));
        let mut report = Report::new(match fork {
            None => format!("The {subject} are consistent."),
            Some(round) => format!(
                "The {subject} FORK in round {round}: {} signed both sides.",
                named(&names, fork_proofs.iter().map(|[one, _]| one.seat))
            ),
        });
        report.add("Logs", logs.iter().map(|log| side(log, &judgement, &names)));
        report.add(
            "Signed both sides",
            fork_proofs.iter().map(|pair| {
                format!("{}: {}.", names[pair[0].seat], list(pair.iter().filter_map(place)))
            }),
        );
        report.add(
            "Cheating, proven by the cheater's own signature",
            frauds.iter().map(|fraud| {
                let own = own_messages(fraud).filter_map(place);
                let won = judgement.claimants.contains(&fraud.seat);
                let verdict = if won { " That disqualifies their win." } else { "" };
                let (name, round) = (&names[fraud.seat], fraud.round);
                format!("Round {round}: {name} {} ({}).{verdict}", fraud.kind, list(own))
            }),
        );
        let problems = logs.iter().map(problem).collect();
        Some(Self { fork, problems, cheaters: judgement.cheaters.clone(), report, judgement })
    }
}

/// How one log stands to the others.
fn side(log: &Testimony, judgement: &Judgement, names: &[String]) -> String {
    let own = &log.story.rounds;
    let rounds = count(own.len(), "round");
    let at_fork = judgement.fork.map(|round| own.get(round as usize - 1).map(|r| r.ending));
    let stance = match at_fork {
        Some(Some(Ending::Showdown(id))) => format!("ends that round in showdown {id:.8}"),
        Some(Some(Ending::Drop(seat))) => format!("ends that round by dropping {}", names[seat]),
        Some(None) => format!("stops before the fork, after {rounds}"),
        None if own.len() < judgement.rounds => format!("is shorter, and agrees in its {rounds}"),
        None => format!("has {rounds}"),
    };
    format!("{} {stance}.", log.name)
}
