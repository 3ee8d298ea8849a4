//! `liars-dice verify`

use std::{
    collections::BTreeMap,
    io::{self, Write},
    path::{Path, PathBuf},
};

use anyhow::bail;
use liars_dice_protocol::Hash;
use liars_dice_rules::Seat;
use liars_dice_verify::{Audit, Comparison, Problem, Report, Testimony, Verdict, arithmetic};
use serde::Serialize;

use super::logs::{self, shown};
use crate::{
    flags::Common,
    program::{Exit, usage},
};

/// Check that games were fair, from their logs alone
#[derive(clap::Args)]
#[command(after_help = "Examples:
  liars-dice verify game.jsonl
  liars-dice verify game.jsonl --round 1
  liars-dice verify mine.jsonl theirs.jsonl --json

Exit status: 1 if any log is invalid, else 3 if any is unfinished, else 0.")]
pub(crate) struct Args {
    /// Logs, folders of *.jsonl logs, or - for standard input
    #[arg(required = true, value_name = "LOG")]
    logs: Vec<PathBuf>,
    /// Print one JSON line for each log
    #[arg(long)]
    json: bool,
    /// Show this round's arithmetic, from commitments to faces
    #[arg(long, value_name = "N", conflicts_with = "json")]
    round: Option<u32>,
}

/// One line of `--json`.
#[derive(Serialize)]
struct Finding {
    log: String,
    verdict: &'static str,
    game: Option<Hash>,
    winner: Option<Seat>,
    rounds: usize,
    messages: usize,
    cheaters: Vec<Seat>,
    #[serde(flatten)]
    problem: Option<Flaw>,
    #[serde(skip)]
    headline: String,
}

#[derive(Serialize)]
struct Flaw {
    line: usize,
    round: Option<u32>,
    reason: String,
    fork: bool,
}

pub(crate) fn run(args: Args, common: &Common) -> anyhow::Result<Exit> {
    let mut paths = Vec::new();
    for path in &args.logs {
        let found = if path.is_dir() { logs::in_folder(path)? } else { vec![path.clone()] };
        if found.is_empty() {
            bail!("there is no *.jsonl log in {}; name a log, or a folder of them", shown(path));
        }
        paths.extend(found);
    }
    let json = common.wants_json(args.json);
    match &paths[..] {
        [path] if !json => explain(path, args.round),
        _ if args.round.is_some() => {
            Err(usage("--round explains one log, in words; name just one"))
        }
        _ => survey(&paths, json),
    }
}

/// One log, at length.
fn explain(path: &Path, round: Option<u32>) -> anyhow::Result<Exit> {
    let (audit, mut out) = (logs::read(path), io::stdout().lock());
    let report = audit.report();
    match round.filter(|_| audit.ledger.is_some()) {
        None => write!(out, "{}: {report}", shown(path))?,
        Some(round) => {
            writeln!(out, "{}: {}\n", shown(path), report.headline)?;
            let Some(lines) = arithmetic(&audit, round) else {
                return Err(usage(format!(
                    "no cups were opened in round {round}; `liars-dice replay` shows this log's rounds"
                )));
            };
            writeln!(out, "{}", lines.join("\n"))?;
        }
    }
    Ok(exit(&[Finding::new(path, &audit)]))
}

/// Any number of logs, a line each, and then what those of one game show together.
fn survey(paths: &[PathBuf], json: bool) -> anyhow::Result<Exit> {
    let examine = |path: &PathBuf| {
        let audit = logs::read(path);
        (Finding::new(path, &audit), Testimony::new(shown(path), audit))
    };
    let (mut findings, testimonies): (Vec<_>, Vec<_>) =
        logs::in_parallel(paths, &logs::progress(), examine).into_iter().unzip();
    let reports = cross_check(&mut findings, &testimonies);

    let mut out = io::stdout().lock();
    if json {
        for finding in &findings {
            writeln!(out, "{}", serde_json::to_string(finding)?)?;
        }
    } else {
        for (path, finding) in paths.iter().zip(&findings) {
            writeln!(out, "{}: {}", shown(path), finding.headline)?;
        }
        reports.iter().try_for_each(|report| write!(out, "\n{report}"))?;
        let [valid, unfinished, invalid] = ["valid", "unfinished", "invalid"]
            .map(|verdict| findings.iter().filter(|finding| finding.verdict == verdict).count());
        writeln!(out, "\n{valid} valid, {unfinished} unfinished, {invalid} invalid.")?;
        writeln!(out, "Verify one log by itself for its full report.")?;
    }
    Ok(exit(&findings))
}

/// Compares the logs of each game, and corrects their findings by what the others prove.
fn cross_check(findings: &mut [Finding], testimonies: &[Option<Testimony>]) -> Vec<Report> {
    let mut games = BTreeMap::<Hash, (Vec<&mut Finding>, Vec<&Testimony>)>::new();
    for (finding, testimony) in findings.iter_mut().zip(testimonies) {
        if let Some(testimony) = testimony {
            let game = games.entry(testimony.game()).or_default();
            game.0.push(finding);
            game.1.push(testimony);
        }
    }
    let several = games.into_values().filter(|(findings, _)| findings.len() > 1);
    let compare = |(findings, testimonies): (Vec<&mut Finding>, Vec<&Testimony>)| {
        let Comparison { problems, cheaters, report, .. } = Comparison::new(&testimonies)?;
        for (finding, problem) in findings.into_iter().zip(problems) {
            finding.cheaters.clone_from(&cheaters);
            if finding.winner.take_if(|winner| cheaters.contains(winner)).is_some() {
                finding.headline += " But the logs together disqualify that winner.";
            }
            if let Some(problem) = problem {
                finding.headline = format!("Beside the others, the log is invalid: {problem}.");
                (finding.verdict, finding.winner) = ("invalid", None);
                finding.problem = Some(Flaw::new(&problem));
            }
        }
        Some(report)
    };
    several.filter_map(compare).collect()
}

fn exit(findings: &[Finding]) -> Exit {
    let any = |verdict| findings.iter().any(|finding| finding.verdict == verdict);
    match (any("invalid"), any("unfinished")) {
        (true, _) => Exit::Failed,
        (_, true) => Exit::Unfinished,
        _ => Exit::Done,
    }
}

impl Finding {
    fn new(path: &Path, audit: &Audit) -> Self {
        Self {
            log: path.to_string_lossy().into_owned(),
            verdict: audit.verdict.name(),
            game: audit.game,
            winner: audit.winner(),
            rounds: audit.rounds(),
            messages: audit.messages(),
            cheaters: audit.cheaters(),
            problem: match &audit.verdict {
                Verdict::Invalid(problem) => Some(Flaw::new(problem)),
                _ => None,
            },
            headline: audit.headline(),
        }
    }
}

impl Flaw {
    fn new(problem: &Problem) -> Self {
        let fork = matches!(problem.fault, liars_dice_verify::Fault::Fork(_));
        Self { line: problem.line, round: problem.round, reason: problem.fault.to_string(), fork }
    }
}
