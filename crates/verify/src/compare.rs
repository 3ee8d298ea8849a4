//! How each log of a game stands to the others, in words.

use std::sync::Arc;

use liars_dice_language::{t, tn};
use liars_dice_protocol::{Ending, Verified};
use liars_dice_rules::{
    Seat,
    words::{self, list},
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
            logs.iter().find_map(|log| {
                Some(t!("{file} line {line}", file = log.name, line = log.lines.of(message)?))
            })
        };

        let subject = tn!(
            logs.len(),
            "{n} log of game {game}",
            "{n} logs of game {game}",
            game = format_args!("{game:.16}")
        );
        let mut report = Report::new(match fork {
            None => t!("The {subject} are consistent.", subject),
            Some(round) => t!(
                "The {subject} FORK in round {round}: {names} signed both sides.",
                subject,
                round,
                names = named(&names, fork_proofs.iter().map(|[one, _]| one.seat))
            ),
        });
        report.add(t!("Logs"), logs.iter().map(|log| side(log, &judgement, &names)));
        report.add(
            t!("Signed both sides"),
            fork_proofs.iter().map(|pair| {
                format!("{}: {}.", names[pair[0].seat], list(pair.iter().filter_map(place)))
            }),
        );
        report.add(
            t!("Cheating, proven by the cheater's own signature"),
            frauds.iter().map(|fraud| {
                let own = own_messages(fraud).filter_map(place);
                let won = judgement.claimants.contains(&fraud.seat);
                let verdict = if won {
                    format!(" {}", t!("That disqualifies their win."))
                } else {
                    String::new()
                };
                let (name, round) = (&names[fraud.seat], fraud.round);
                t!(
                    "Round {round}: {name} {kind} ({lines}).",
                    kind = fraud.kind,
                    lines = list(own),
                    round,
                    name
                ) + &verdict
            }),
        );
        let problems = logs.iter().map(problem).collect();
        Some(Self { fork, problems, cheaters: judgement.cheaters.clone(), report, judgement })
    }
}

/// How one log stands to the others.
fn side(log: &Testimony, judgement: &Judgement, names: &[String]) -> String {
    let own = &log.story.rounds;
    let rounds = words::rounds(own.len());
    let at_fork = judgement.fork.map(|round| own.get(round as usize - 1).map(|r| r.ending));
    let file = &log.name;
    match at_fork {
        Some(Some(Ending::Showdown(id))) => {
            t!("{file} ends that round in showdown {id}.", file, id = format_args!("{id:.8}"))
        }
        Some(Some(Ending::Drop(seat))) => {
            t!("{file} ends that round by dropping {name}.", file, name = names[seat])
        }
        Some(None) => t!("{file} stops before the fork, after {rounds}.", file, rounds),
        None if own.len() < judgement.rounds => {
            t!("{file} is shorter, and agrees in its {rounds}.", file, rounds)
        }
        None => t!("{file} has {rounds}.", file, rounds),
    }
}
