//! An audit in words.

use std::{fmt, sync::Arc};

use liars_dice_protocol::{
    BadGenesis, Body, Dropped, Ending, Ledger, Seats, Status, Step, Verified, round::Round,
};
use liars_dice_rules::{
    Seat,
    words::{count, list},
};

use crate::{
    audit::Audit,
    evidence::{both_sides_in, own_messages},
    verdict::{Fault, Problem, Verdict},
    words::{cheated, named, rests_on_timeout},
};

const CANNOT_PROVE: [&str; 3] = [
    "Whose keys these are. Ask each player for their fingerprint.",
    "That no other log shows cheating or a rival ending. Verify theirs with this one.",
    "That nobody showed their cup to a friend, or held two seats.",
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
                report.add("What this means", meaning(&problem.fault));
            }
            return report;
        };
        let reporter = Reporter { audit: self, ledger, names: ledger.genesis().names() };
        report.add("Game", [ledger.id()]);
        report.add("Players", reporter.players());
        report.add("Terms, signed by every player", ledger.genesis().terms.describe());
        report.add("Checked", reporter.checked());
        report.add("Signed both sides of the fork", reporter.fork());
        report.add("Cheating, proven by the cheater's own signature", reporter.frauds());
        report.add("Dropped", ledger.rounds().iter().flat_map(|round| reporter.drop_in(round)));
        report.add("Unproven", ledger.rounds().iter().flat_map(|round| reporter.unproven(round)));
        report.add("Where it stops", reporter.stop());
        report.add("What a log cannot prove", CANNOT_PROVE);
        report
    }

    /// The verdict, and the result or the fault.
    pub fn headline(&self) -> String {
        match &self.verdict {
            Verdict::Invalid(Problem { fault: fault @ Fault::Unreadable(_), .. }) => {
                format!("There is no log to verify: {fault}.")
            }
            Verdict::Invalid(problem) => format!("The log is invalid: {problem}."),
            verdict => format!("The log is {}. {}", verdict.name(), self.result()),
        }
    }

    fn result(&self) -> String {
        let Some(ledger) = &self.ledger else { return String::new() };
        let (names, rounds) = (ledger.genesis().names(), count(self.rounds(), "round"));
        let caught = cheated(&names, &self.cheaters());
        match (&self.verdict, self.winner(), ledger.game().winner()) {
            (Verdict::Valid, Some(winner), _) => {
                let caveat = rests_on_timeout(&names, &self.timed_out());
                format!("{} won after {rounds}.{caveat}{caught}", names[winner])
            }
            (Verdict::Valid, None, Some(last)) => {
                format!(
                    "Nobody won: {} outlasted the rest, but is disqualified.{caught}",
                    names[last]
                )
            }
            (Verdict::Valid, None, None) => {
                format!("Nobody won: each of the last two left or cheated.{caught}")
            }
            _ => format!("It stops after {rounds}, with no winner.{caught}"),
        }
    }
}

fn meaning(fault: &Fault) -> Vec<&'static str> {
    match fault {
        Fault::Unreadable(_) => vec!["Nothing was checked. Check the path and its permissions."],
        Fault::Newer(_) | Fault::Genesis(BadGenesis::Newer(_)) => {
            vec!["Nothing was checked. Update liars-dice, and verify it again."]
        }
        Fault::SecondHeader => vec!["Put each log in a file of its own, and verify them together."],
        Fault::Empty | Fault::NoHeader | Fault::TooLarge | Fault::TooLong | Fault::TooDeep => {
            vec!["No game writes such a file. Check that it is the right one, and is whole."]
        }
        Fault::NotJson(_) => vec![
            "The file was damaged or reformatted, which is no evidence against any player.",
            "A log has one object a line. If it was pretty-printed, `jq -c .` restores it.",
            "Otherwise ask for another copy, as a file and not as pasted text.",
        ],
        _ => vec![
            "The file was damaged or edited after it was written.",
            "Anyone could have done that, so it is no evidence against any player.",
            "Every player has a copy: ask for another, as a file and not as pasted text.",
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
        format!("line{} {}", if lines.len() == 1 { "" } else { "s" }, list(lines))
    }

    fn players(&self) -> impl Iterator<Item = String> {
        let genesis = self.ledger.genesis();
        genesis.signers().enumerate().map(move |(seat, player)| {
            let role = match player.owner.and_then(|owner| genesis.seat_of(owner)) {
                None if genesis.witness_seat() == Some(seat) => {
                    " (the witness, who held no dice)".to_owned()
                }
                None => String::new(),
                Some(owner) if owner == seat => " (played by a bot)".to_owned(),
                Some(owner) => {
                    format!(" (a bot run by {}, who could see its cup)", self.names[owner])
                }
            };
            // The fingerprint comes first, where no name can imitate it.
            format!("Seat {seat}  {}  {}{role}", player.key.fingerprint(), self.names[seat])
        })
    }

    fn checked(&self) -> [String; 3] {
        let showdowns: Vec<_> = self.ledger.rounds().iter().filter_map(Round::showdown).collect();
        let dice = showdowns.iter().flat_map(|showdown| &showdown.cups).map(Vec::len).sum();
        let moves = showdowns.iter().map(|showdown| showdown.moves.len()).sum();
        [
            format!(
                "The signatures on the terms and on {}.",
                count(self.audit.messages(), "message")
            ),
            format!(
                "{}, each worked out again from a roll sealed before the cut.",
                count(dice, "die")
            ),
            format!(
                "{} and {}, by the rules.",
                count(moves, "move"),
                count(showdowns.len(), "showdown")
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
            format!("Round {}: {name} {} ({lines}).", fraud.round, fraud.kind)
        })
    }

    fn drop_in(&self, round: &Round) -> Vec<String> {
        let Some(Ending::Drop(seat)) = round.ending() else { return Vec::new() };
        let head = format!("Round {}: {}", round.number(), self.names[seat]);
        let mut told = match self.ledger.grounds(round, seat) {
            Some(Dropped::Cheated(fraud)) => {
                vec![format!(
                    "{head} was put out for cheating ({}).",
                    self.lines(own_messages(&fraud))
                )]
            }
            Some(Dropped::Left(leave)) => {
                vec![format!("{head} left, and signed a notice of it ({}).", self.lines([&leave]))]
            }
            Some(Dropped::TimedOut(step, by)) => vec![
                format!("{head} was evicted on a timeout."),
                format!("  {}", self.accusation(round, seat, step, by)),
                "  A log has no clock, so that is their word against silence.".to_owned(),
            ],
            _ => vec![format!("{head} was put out.")],
        };
        let for_it = |m: &&Arc<Verified>| match m.body {
            Body::Vote { ending, state, .. } => (ending, state) == (round.ending(), round.state()),
            _ => false,
        };
        told.push(format!("  The votes for it: {}.", self.lines(round.messages().filter(for_it))));
        told
    }

    fn accusation(&self, round: &Round, accused: Seat, step: Step, by: Seats) -> String {
        let body = Body::Accuse { accused, step, state: round.state() };
        let signed = round.messages().filter(|m| by.contains(m.seat) && m.body == body);
        let (accusers, name) = (named(&self.names, by.iter()), &self.names[accused]);
        format!("{accusers} said that {name} did not {step} in time ({}).", self.lines(signed))
    }

    /// The accusations that put nobody out. Only the first against each player is listed.
    fn unproven(&self, round: &Round) -> Vec<String> {
        let mut accusations: Vec<_> = round.accusations().collect();
        accusations.retain(|&(accused, ..)| round.ending() != Some(Ending::Drop(accused)));
        accusations.dedup_by_key(|&mut (accused, ..)| accused);
        let tell = |(accused, step, by)| {
            let said = self.accusation(round, accused, step, by);
            format!("Round {}: {said} That alone proves nothing.", round.number())
        };
        accusations.into_iter().map(tell).collect()
    }

    fn stop(&self) -> Vec<String> {
        let round = self.ledger.current();
        let (number, line) = (round.number(), round.line());
        let mut told = Vec::new();
        if !matches!(self.ledger.status(), Status::Forked(_)) && round.ending().is_none() {
            let leaves = self.ledger.leaves().filter(|leave| round.players().contains(leave.seat));
            told.extend(leaves.take(self.names.len()).map(|leave| {
                format!(
                    "{} signed a notice of leaving ({}).",
                    self.names[leave.seat],
                    self.lines([leave])
                )
            }));
        }
        if self.ledger.status() == Status::Playing {
            told.push(if line.awaited.is_empty() {
                format!(
                    "In round {number}, with every cup open but too few votes to make it final."
                )
            } else {
                let awaited = named(&self.names, line.awaited.iter());
                format!("In round {number}, waiting for {awaited} to {}.", line.step)
            });
            // An honest player commits one round ahead, and no further.
            let later = self.ledger.messages().iter().filter(|m| m.round > number + 1).count();
            if later > 0 {
                let later = count(later, "message");
                told.push(format!(
                    "Lines are missing: only the signature was checked on {later} of later rounds."
                ));
            }
        }
        told.extend(self.audit.cut_off.map(|line| format!("The file is cut off in line {line}.")));
        if self.audit.verdict == Verdict::Unfinished {
            told.push("Anyone can shorten a file, so this blames no player.".to_owned());
        }
        told
    }
}
