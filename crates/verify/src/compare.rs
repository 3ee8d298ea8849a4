//! Several logs of one game, held against each other.

use std::{collections::BTreeSet, sync::Arc};

use liars_dice_protocol::{
    Ending, Founding, FraudKind, Hash, Ledger, Slot, Status, Verified, round::Round,
};
use liars_dice_rules::Seat;

use crate::{
    Audit, Problem, Report,
    audit::{Lines, extend},
    words::{counted, listed, named},
};

/// What one undamaged log has to say, in less memory than its file.
pub struct Testimony {
    name: String,
    founding: Arc<Founding>,
    game: Hash,
    messages: Vec<Arc<Verified>>,
    endings: Vec<Ending>,
    winner: Option<Seat>,
    lines: Lines,
}

impl Testimony {
    /// The testimony of the log called `name`, unless it is damaged.
    pub fn new(name: String, audit: Audit) -> Option<Self> {
        let winner = audit.winner();
        let ledger = audit.ledger?;
        Some(Self {
            name,
            founding: ledger.founding().clone(),
            game: ledger.id(),
            messages: ledger.messages().into_iter().cloned().collect(),
            endings: ledger.rounds().iter().filter_map(Round::ending).collect(),
            winner,
            lines: audit.lines,
        })
    }

    /// The game's id.
    pub fn game(&self) -> Hash {
        self.game
    }
}

/// What some logs of one game show together.
#[non_exhaustive]
pub struct Comparison {
    /// The round that has two final endings, if one has.
    pub fork: Option<u32>,
    /// For each log, where it takes a side in that fork.
    pub problems: Vec<Option<Problem>>,
    /// Everyone whom the logs together prove to have cheated.
    pub cheaters: Vec<Seat>,
    /// All this in words.
    pub report: Report,
}

impl Comparison {
    /// Compares `logs`; `None` unless they are all of one game.
    pub fn new(logs: &[&Testimony]) -> Option<Self> {
        let first = logs.first().filter(|first| logs.iter().all(|log| log.game == first.game))?;
        let mut all = Ledger::new(Founding::clone(&first.founding)).ok()?;
        extend(&mut all, logs.iter().flat_map(|log| log.messages.iter().cloned()).collect());
        let names = all.genesis().names();

        // A cheater can bury one side of a fork under more commits than a ledger will search, so
        // the logs' own endings are compared as well.
        let longest = logs.iter().max_by_key(|log| log.endings.len())?;
        let parting = |log: &&Testimony| {
            (1..)
                .zip(log.endings.iter().zip(&longest.endings))
                .find(|(_, (a, b))| a != b)
                .map(|p| p.0)
        };
        let merged = match all.status() {
            Status::Forked(fork) => Some(fork.round),
            _ => None,
        };
        let fork = logs.iter().filter_map(parting).chain(merged).min();
        let proofs = fork.map(|round| both_sides(&all, round)).unwrap_or_default();
        let problem = |log: &&Testimony| {
            let round = fork.filter(|&round| log.endings.len() >= round as usize)?;
            Some(log.lines.fork(round, &proofs))
        };

        let place = |message: &Arc<Verified>| {
            logs.iter()
                .find_map(|log| Some(format!("{} line {}", log.name, log.lines.of(message)?)))
        };
        let subject = format!("{} of game {:.16}", counted(logs.len(), "log"), first.game);
        let mut report = Report::new(match fork {
            None => format!("The {subject} are consistent."),
            Some(round) => format!(
                "The {subject} FORK in round {round}: {} signed both sides.",
                named(&names, proofs.iter().map(|[one, _]| one.seat))
            ),
        });
        report.add("Logs", logs.iter().map(|log| side(log, longest, fork, &names)));
        report.add(
            "Signed both sides",
            proofs.iter().map(|pair| {
                format!("{}: {}.", names[pair[0].seat], listed(pair.iter().filter_map(place)))
            }),
        );
        report.add(
            "Cheating, proven by the cheater's own signature",
            all.frauds().map(|fraud| {
                let own = crate::report::own_messages(fraud).filter_map(place);
                let won = logs.iter().any(|log| log.winner == Some(fraud.seat));
                let verdict = if won { " That disqualifies their win." } else { "" };
                let (name, round) = (&names[fraud.seat], fraud.round);
                format!("Round {round}: {name} {} ({}).{verdict}", fraud.kind, listed(own))
            }),
        );
        Some(Self {
            fork,
            problems: logs.iter().map(problem).collect(),
            cheaters: all.frauds().map(|fraud| fraud.seat).collect(),
            report,
        })
    }
}

/// How one log stands to the others.
fn side(log: &Testimony, longest: &Testimony, fork: Option<u32>, names: &[String]) -> String {
    let rounds = counted(log.endings.len(), "round");
    let stance = match fork.map(|round| log.endings.get(round as usize - 1)) {
        Some(Some(Ending::Showdown(id))) => format!("ends that round in showdown {id:.8}"),
        Some(Some(&Ending::Drop(seat))) => format!("ends that round by dropping {}", names[seat]),
        Some(None) => format!("stops before the fork, after {rounds}"),
        None if log.endings.len() < longest.endings.len() => {
            format!("is shorter, and agrees in its {rounds}")
        }
        None => format!("has {rounds}"),
    };
    format!("{} {stance}.", log.name)
}

/// For each seat that signed both sides of a fork in `round`, two messages that conflict.
pub(crate) fn both_sides(ledger: &Ledger, round: u32) -> Vec<[Arc<Verified>; 2]> {
    let mut messages: Vec<_> = ledger.messages().into_iter().cloned().collect();
    messages.retain(|message| message.round == round);
    let slots = messages.chunk_by(|a, b| (a.seat, a.body.slot()) == (b.seat, b.body.slot()));
    // Heads-up, a leave is a vote.
    let leavers = ledger.frauds().filter(|fraud| {
        matches!(fraud.kind, FraudKind::VoteAfterLeaving | FraudKind::Equivocation(Slot::Leave))
            && fraud.round <= round
    });
    let mut seen = BTreeSet::new();
    (slots.chain(leavers.map(|fraud| &fraud.proof[..])))
        .filter_map(<[_]>::first_chunk::<2>)
        .filter(|[one, _]| seen.insert(one.seat))
        .cloned()
        .collect()
}
