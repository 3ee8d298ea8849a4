//! An audit in words.

use std::{fmt, sync::Arc};

use liars_dice_language::{msg, t, tn};
use liars_dice_protocol::{
    BadGenesis, Body, Dropped, Ending, Ledger, Seats, Status, Step, Verified, round::Round,
};
use liars_dice_rules::{
    Seat,
    words::{self, list},
};

use crate::{
    audit::Audit,
    evidence::{both_sides_in, own_messages},
    verdict::{Fault, Problem, Verdict},
    words::{cheated, named, rests_on_timeout},
};

const CANNOT_PROVE: [&str; 3] = [
    msg!("Whose keys these are. Ask each player for their fingerprint."),
    msg!("That no other log shows cheating or a rival ending. Verify theirs with this one."),
    msg!("That nobody showed their cup to a friend, or held two seats."),
];

/// A headline, and sentences under headings. Players' text in it is safe to print.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Report {
    /// The finding.
    pub headline: String,
    /// What stands behind it.
    pub sections: Vec<(&'static str, Vec<String>)>,
}

impl Report {
    pub(crate) fn new(headline: String) -> Self {
        Self { headline, sections: Vec::new() }
    }

    /// Adds a section, unless it is empty.
    pub(crate) fn add(
        &mut self,
        title: &'static str,
        lines: impl IntoIterator<Item = impl ToString>,
    ) {
        let lines: Vec<String> = lines.into_iter().map(|line| line.to_string()).collect();
        if !lines.is_empty() {
            self.sections.push((title, lines));
        }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", self.headline)?;
        for (title, lines) in &self.sections {
            writeln!(f, "\n{title}")?;
            lines.iter().try_for_each(|line| writeln!(f, "  {line}"))?;
        }
        Ok(())
    }
}

impl Audit {
    /// What a player should know about this log.
    pub fn report(&self) -> Report {
        let mut report = Report::new(self.headline());
        let Some(ledger) = &self.ledger else {
            if let Verdict::Invalid(problem) = &self.verdict {
                report.add(t!("What this means"), meaning(&problem.fault));
            }
            return report;
        };
        let reporter = Reporter { audit: self, ledger, names: ledger.genesis().names() };
        report.add(t!("Game"), [ledger.id()]);
        report.add(t!("Players"), reporter.players());
        report.add(t!("Terms, signed by every player"), ledger.genesis().terms.describe());
        report.add(t!("Checked"), reporter.checked());
        report.add(t!("Signed both sides of the fork"), reporter.fork());
        report.add(t!("Cheating, proven by the cheater's own signature"), reporter.frauds());
        report.add(t!("Dropped"), ledger.rounds().iter().flat_map(|round| reporter.drop_in(round)));
        report
            .add(t!("Unproven"), ledger.rounds().iter().flat_map(|round| reporter.unproven(round)));
        report.add(t!("Where it stops"), reporter.stop());
        report.add(t!("What a log cannot prove"), CANNOT_PROVE.map(liars_dice_language::text));
        report
    }

    /// The verdict, and the result or the fault.
    pub fn headline(&self) -> String {
        match &self.verdict {
            Verdict::Invalid(Problem { fault: fault @ Fault::Unreadable(_), .. }) => {
                t!("There is no log to verify: {fault}.", fault)
            }
            Verdict::Invalid(problem) => t!("The log is invalid: {problem}.", problem),
            Verdict::Valid => t!("The log is valid. {result}", result = self.result()),
            Verdict::Unfinished => t!("The log is unfinished. {result}", result = self.result()),
        }
    }

    fn result(&self) -> String {
        let Some(ledger) = &self.ledger else { return String::new() };
        let (names, rounds) = (ledger.genesis().names(), words::rounds(self.rounds()));
        let caught = cheated(&names, &self.cheaters());
        match (&self.verdict, self.winner(), ledger.game().winner()) {
            (Verdict::Valid, Some(winner), _) => {
                let caveat = rests_on_timeout(&names, &self.timed_out());
                t!("{name} won after {rounds}.", name = names[winner], rounds) + &caveat + &caught
            }
            (Verdict::Valid, None, Some(last)) => {
                t!(
                    "Nobody won: {name} outlasted the rest, but is disqualified.",
                    name = names[last]
                ) + &caught
            }
            (Verdict::Valid, None, None) => {
                t!("Nobody won: no player was left in the game.").to_owned() + &caught
            }
            _ => t!("It stops after {rounds}, with no winner.", rounds) + &caught,
        }
    }
}

fn meaning(fault: &Fault) -> Vec<&'static str> {
    match fault {
        Fault::Unreadable(_) => {
            vec![t!("Nothing was checked. Check the path and its permissions.")]
        }
        Fault::Newer(_) | Fault::Genesis(BadGenesis::Newer(_)) => {
            vec![t!("Nothing was checked. Update liars-dice, and verify it again.")]
        }
        Fault::SecondHeader => {
            vec![t!("Put each log in a file of its own, and verify them together.")]
        }
        Fault::Empty | Fault::NoHeader | Fault::TooLarge | Fault::TooLong | Fault::TooDeep => {
            vec![t!("No game writes such a file. Check that it is the right one, and is whole.")]
        }
        Fault::NotJson(_) => vec![
            t!("The file was damaged or reformatted, which is no evidence against any player."),
            t!("A log has one object a line. If it was pretty-printed, `jq -c .` restores it."),
            t!("Otherwise ask for another copy, as a file and not as pasted text."),
        ],
        _ => vec![
            t!("The file was damaged or edited after it was written."),
            t!("Anyone could have done that, so it is no evidence against any player."),
            t!("Every player has a copy: ask for another, as a file and not as pasted text."),
        ],
    }
}

/// Writes the sections of a report.
struct Reporter<'a> {
    audit: &'a Audit,
    ledger: &'a Ledger,
    names: Vec<String>,
}

impl Reporter<'_> {
    /// "line 7", "lines 7 and 9".
    fn lines<'m>(&self, messages: impl IntoIterator<Item = &'m Arc<Verified>>) -> String {
        let mut lines: Vec<_> =
            messages.into_iter().filter_map(|m| self.audit.lines.of(m)).collect();
        lines.sort_unstable();
        tn!(lines.len(), "line {lines}", "lines {lines}", lines = list(&lines))
    }

    fn players(&self) -> impl Iterator<Item = String> {
        let genesis = self.ledger.genesis();
        Seat::each(genesis.signers()).map(move |(seat, player)| {
            let role = match player.owner.and_then(|owner| genesis.seat_of(owner)) {
                None if genesis.witness_seat() == Some(seat) => {
                    format!(" {}", t!("(the witness, who held no dice)"))
                }
                None => String::new(),
                Some(owner) if owner == seat => format!(" {}", t!("(played by a bot)")),
                Some(owner) => {
                    format!(
                        " {}",
                        t!(
                            "(a bot run by {name}, who could see its cup)",
                            name = self.names[owner]
                        )
                    )
                }
            };
            // The fingerprint comes first, where no name can imitate it.
            format!(
                "{}  {}  {}{role}",
                t!("Seat {seat}", seat),
                player.key.fingerprint(),
                self.names[seat]
            )
        })
    }

    fn checked(&self) -> [String; 3] {
        let showdowns: Vec<_> = self.ledger.rounds().iter().filter_map(Round::showdown).collect();
        let dice: usize = showdowns.iter().flat_map(|showdown| &showdown.cups).map(Vec::len).sum();
        let moves: usize = showdowns.iter().map(|showdown| showdown.moves.len()).sum();
        let moves = tn!(moves, "{n} move", "{n} moves");
        [
            tn!(
                self.audit.messages(),
                "The signatures on the terms and on {n} message.",
                "The signatures on the terms and on {n} messages."
            ),
            tn!(
                dice,
                "{n} die, each worked out again from a roll sealed before the cut.",
                "{n} dice, each worked out again from a roll sealed before the cut."
            ),
            tn!(
                showdowns.len(),
                "{moves} and {n} showdown, by the rules.",
                "{moves} and {n} showdowns, by the rules.",
                moves
            ),
        ]
    }

    fn fork(&self) -> Vec<String> {
        let Status::Forked(fork) = self.ledger.status() else { return Vec::new() };
        let proofs = both_sides_in(self.ledger, fork.round);
        proofs.iter().map(|p| format!("{} ({}).", self.names[p[0].seat], self.lines(p))).collect()
    }

    fn frauds(&self) -> impl Iterator<Item = String> {
        self.ledger.frauds().map(|fraud| {
            let (name, lines) = (&self.names[fraud.seat], self.lines(own_messages(fraud)));
            t!(
                "Round {round}: {name} {kind} ({lines}).",
                round = fraud.round,
                name,
                kind = fraud.kind,
                lines
            )
        })
    }

    fn drop_in(&self, round: &Round) -> Vec<String> {
        let Some(Ending::Drop(seat)) = round.ending() else { return Vec::new() };
        let (number, name) = (round.number(), &self.names[seat]);
        let late = round.timeouts_of(seat).next().map_or(seat, |(accused, ..)| accused);
        let mut told = match self.ledger.grounds(round, seat) {
            Some(Dropped::Cheated(fraud)) => {
                vec![t!(
                    "Round {number}: {name} was put out for cheating ({lines}).",
                    number,
                    name,
                    lines = self.lines(own_messages(&fraud))
                )]
            }
            Some(Dropped::Left(leave)) => {
                vec![t!(
                    "Round {number}: {name} left, and signed a notice of it ({lines}).",
                    number,
                    name,
                    lines = self.lines([&leave])
                )]
            }
            Some(Dropped::TimedOut(step, by)) => vec![
                t!("Round {number}: {name} was evicted on a timeout.", number, name),
                format!("  {}", self.accusation(round, late, step, by)),
                format!("  {}", t!("A log has no clock, so that is their word against silence.")),
            ],
            _ => vec![t!("Round {number}: {name} was put out.", number, name)],
        };
        let bots = round.dropped_with(seat).without(seat);
        if !bots.is_empty() {
            told.push(format!(
                "  {}",
                t!("That also put out {names}.", names = named(&self.names, bots.iter()))
            ));
        }
        let for_it = |m: &&Arc<Verified>| match m.body {
            Body::Vote { ending, state, .. } => (ending, state) == (round.ending(), round.state()),
            _ => false,
        };
        told.push(format!(
            "  {}",
            t!("The votes for it: {lines}.", lines = self.lines(round.messages().filter(for_it)))
        ));
        told
    }

    fn accusation(&self, round: &Round, accused: Seat, step: Step, by: Seats) -> String {
        let body = Body::Accuse { accused, step, state: round.state() };
        let signed = round.messages().filter(|m| by.contains(m.seat) && m.body == body);
        let (accusers, name) = (named(&self.names, by.iter()), &self.names[accused]);
        tn!(
            by.len(),
            "{accusers} said that {name} did not {step} in time ({lines}).",
            "{accusers} said that {name} did not {step} in time ({lines}).",
            step = words::step(step),
            lines = self.lines(signed),
            accusers,
            name
        )
    }

    /// The accusations that put nobody out. Only the first against each player is listed.
    fn unproven(&self, round: &Round) -> Vec<String> {
        let mut accusations: Vec<_> = round.accusations().collect();
        accusations
            .retain(|&(accused, ..)| round.ending() != Some(Ending::Drop(round.voter_of(accused))));
        accusations.dedup_by_key(|&mut (accused, ..)| accused);
        let tell = |(accused, step, by)| {
            let said = self.accusation(round, accused, step, by);
            t!("Round {number}: {said} That alone proves nothing.", number = round.number(), said)
        };
        accusations.into_iter().map(tell).collect()
    }

    fn stop(&self) -> Vec<String> {
        let round = self.ledger.current();
        let (number, line) = (round.number(), round.line());
        let mut told = Vec::new();
        if !matches!(self.ledger.status(), Status::Forked(_)) && round.ending().is_none() {
            let leaves = self.ledger.leaves().filter(|leave| round.has_stake(leave.seat));
            told.extend(leaves.take(self.names.len()).map(|leave| {
                t!(
                    "{name} signed a notice of leaving ({lines}).",
                    name = self.names[leave.seat],
                    lines = self.lines([leave])
                )
            }));
        }
        if self.ledger.status() == Status::Playing {
            told.push(if line.awaited.is_empty() {
                t!(
                    "In round {number}, with every cup open but too few votes to make it final.",
                    number
                )
            } else {
                let awaited = named(&self.names, line.awaited.iter());
                t!(
                    "In round {number}, waiting for {awaited} to {step}.",
                    number,
                    awaited,
                    step = words::step(line.step)
                )
            });
            // An honest player commits one round ahead, and no further.
            let later = self.ledger.messages().iter().filter(|m| m.round > number + 1).count();
            if later > 0 {
                told.push(tn!(later, "Lines are missing: only the signature was checked on {n} message of later \
                     rounds.", "Lines are missing: only the signature was checked on {n} messages of later rounds."));
            }
        }
        told.extend(self.audit.cut_off.map(|line| t!("The file is cut off in line {line}.", line)));
        if self.audit.verdict == Verdict::Unfinished {
            told.push(t!("Anyone can shorten a file, so this blames no player.").to_owned());
        }
        told
    }
}
