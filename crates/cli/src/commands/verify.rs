//! `liars-dice verify`

use std::{
    collections::BTreeMap,
    io::{self, Write},
    path::{Path, PathBuf},
};

use liars_dice_language::t;
use liars_dice_protocol::Hash;
use liars_dice_rules::Seat;
use liars_dice_verify::{
    Audit, Comparison, Fault, Judgement, Problem, Testimony, Verdict, arithmetic,
};
use serde::Serialize;

use crate::logs::{self, shown};
use crate::{
    exit::{Exit, usage},
    flags::{self, Common},
};

/// Check that games were fair, from their logs alone
#[derive(clap::Args)]
#[command(after_help = "Examples:
  liars-dice verify game.jsonl
  liars-dice verify game.jsonl --round 1
  liars-dice verify mine.jsonl theirs.jsonl --json

Exit status: 1 if any log is invalid, else 3 if any is unfinished, else 0.")]
pub(crate) struct Args {
    /// Logs, folders of *.jsonl logs, ids from the history, or - for standard input
    #[arg(required = true, value_name = "LOG", value_parser = flags::path())]
    logs: Vec<PathBuf>,
    /// Print one JSON line for each log
    #[arg(long)]
    json: bool,
    /// Show this round's arithmetic, from commitments to faces
    #[arg(long, value_name = "N", conflicts_with = "json")]
    round: Option<u32>,
}

/// What is said of one log, which is one line of `--json`.
#[derive(Serialize)]
struct LogFinding {
    log: String,
    verdict: &'static str,
    game: Option<Hash>,
    winner: Option<Seat>,
    rounds: usize,
    messages: usize,
    cheaters: Vec<Seat>,
    timed_out: Vec<Seat>,
    #[serde(flatten)]
    problem: Option<ProblemFields>,
    result: Option<ResultFields>,
    #[serde(skip)]
    headline: String,
}

/// The fields that only an invalid log has.
#[derive(Serialize)]
struct ProblemFields {
    line: usize,
    round: Option<u32>,
    reason: String,
    fork: bool,
}

/// The result of a log's game, by all of that game's logs.
#[derive(Serialize)]
struct ResultFields {
    verdict: &'static str,
    winner: Option<Seat>,
    claimants: Vec<Seat>,
    cheaters: Vec<Seat>,
    timed_out: Vec<Seat>,
    rounds: usize,
    fork_round: Option<u32>,
}

pub(crate) fn run(args: Args, common: &Common) -> anyhow::Result<Exit> {
    let mut paths = Vec::new();
    for argument in &args.logs {
        paths.extend(logs::named_by(argument, common)?);
    }
    let json = common.wants_json(args.json);
    match (&paths[..], args.round) {
        (_, Some(round)) => {
            let one = if json || args.logs.len() > 1 { None } else { logs::best_of(&paths) };
            let (path, _) =
                one.ok_or_else(|| usage(t!("--round explains one log, in words; name just one")))?;
            explain(path, Some(round))
        }
        ([path], None) if !json => explain(path, None),
        _ => survey(&paths, json),
    }
}

/// Reports on one log at length.
fn explain(path: &Path, round: Option<u32>) -> anyhow::Result<Exit> {
    let (audit, mut out) = (logs::read(path), io::stdout().lock());
    let (report, status) = (audit.report(), exit(&[LogFinding::new(path, &audit)]));
    if let Some(round) = round.filter(|_| audit.ledger.is_some()) {
        writeln!(out, "{}: {}\n", shown(path), report.headline)?;
        let Some(lines) = arithmetic(&audit, round) else {
            return Err(usage(t!(
                "no cups were opened in round {round}; `liars-dice replay` shows this log's rounds",
                round
            )));
        };
        writeln!(out, "{}", lines.join("\n"))?;
        return Ok(status);
    }
    write!(out, "{}: {report}", shown(path))?;
    if let Some(judgement) = Testimony::new(shown(path), audit).and_then(|l| Judgement::new(&[&l]))
    {
        writeln!(
            out,
            "\n{}",
            t!(
                "Game {game}: {result}",
                game = format_args!("{:.8}", judgement.game),
                result = judgement.headline()
            )
        )?;
    }
    Ok(status)
}

/// Reports on any number of logs with a line each, and ends with the result of each game.
fn survey(paths: &[PathBuf], json: bool) -> anyhow::Result<Exit> {
    let examine = |path: &PathBuf| {
        let audit = logs::read(path);
        (LogFinding::new(path, &audit), Testimony::new(shown(path), audit))
    };
    let (mut findings, testimonies): (Vec<_>, Vec<_>) =
        logs::in_parallel(paths, &logs::progress(), examine).into_iter().unzip();
    let games = compare_by_game(&mut findings, &testimonies);

    let mut out = io::stdout().lock();
    if json {
        for finding in &findings {
            writeln!(out, "{}", serde_json::to_string(finding)?)?;
        }
        return Ok(exit(&findings));
    }
    for (path, finding) in paths.iter().zip(&findings) {
        writeln!(out, "{}: {}", shown(path), finding.headline)?;
    }
    let comparisons = games.iter().filter_map(|(_, comparison)| comparison.as_ref());
    for comparison in comparisons.filter(|comparison| comparison.problems.len() > 1) {
        write!(out, "\n{}", comparison.report)?;
    }
    let [valid, unfinished, invalid] = ["valid", "unfinished", "invalid"]
        .map(|verdict| findings.iter().filter(|finding| finding.verdict == verdict).count());
    writeln!(
        out,
        "\n{}",
        t!(
            "{valid} valid, {unfinished} unfinished, {invalid} invalid.",
            valid,
            unfinished,
            invalid
        )
    )?;
    writeln!(out, "{}\n", t!("Verify one log by itself for its full report."))?;
    for (game, comparison) in &games {
        let result = match comparison {
            Some(comparison) => comparison.judgement.headline(),
            None => t!("Its result is unknown, since every log of it here is damaged.").to_owned(),
        };
        writeln!(out, "{}", t!("Game {game}: {result}", game = format_args!("{game:.8}"), result))?;
    }
    Ok(exit(&findings))
}

/// Compares the undamaged logs of each game, and corrects their findings by what the others prove.
fn compare_by_game(
    findings: &mut [LogFinding],
    testimonies: &[Option<Testimony>],
) -> Vec<(Hash, Option<Comparison>)> {
    let mut places = BTreeMap::<Hash, Vec<usize>>::new();
    for (place, finding) in findings.iter().enumerate() {
        if let Some(game) = finding.game {
            places.entry(game).or_default().push(place);
        }
    }
    let compare = |places: &&Vec<usize>| {
        let sound: Vec<_> = places.iter().filter_map(|&at| testimonies[at].as_ref()).collect();
        Comparison::new(&sound)
    };
    let comparisons =
        logs::in_parallel(&places.values().collect::<Vec<_>>(), &logs::progress(), compare);
    for (places, comparison) in places.values().zip(&comparisons) {
        let Some(Comparison { judgement, problems, .. }) = comparison else { continue };
        places.iter().for_each(|&at| findings[at].result = Some(ResultFields::new(judgement)));
        let sound = places.iter().filter(|&&at| testimonies[at].is_some());
        for (&at, problem) in sound.zip(problems) {
            findings[at].correct(&judgement.cheaters, problem.as_ref());
        }
    }
    places.into_keys().zip(comparisons).collect()
}

fn exit(findings: &[LogFinding]) -> Exit {
    let any = |verdict| findings.iter().any(|finding| finding.verdict == verdict);
    match (any("invalid"), any("unfinished")) {
        (true, _) => Exit::Failed,
        (_, true) => Exit::Unfinished,
        _ => Exit::Done,
    }
}

impl LogFinding {
    fn new(path: &Path, audit: &Audit) -> Self {
        Self {
            log: path.to_string_lossy().into_owned(),
            verdict: audit.verdict.name(),
            game: audit.game,
            winner: audit.winner(),
            rounds: audit.rounds(),
            messages: audit.messages(),
            cheaters: audit.cheaters(),
            timed_out: audit.timed_out(),
            result: None,
            problem: match &audit.verdict {
                Verdict::Invalid(problem) => Some(ProblemFields::new(problem)),
                _ => None,
            },
            headline: audit.headline(),
        }
    }

    /// Takes in the game's proven `cheaters`, and the `fork` in which this log takes a side.
    fn correct(&mut self, cheaters: &[Seat], fork: Option<&Problem>) {
        self.cheaters = cheaters.to_vec();
        if self.winner.take_if(|winner| cheaters.contains(winner)).is_some() {
            self.headline += &format!(" {}", t!("But the logs together disqualify that winner."));
        }
        if let Some(problem) = fork {
            if self.problem.is_none() {
                self.headline = t!("Beside the others, the log is invalid: {problem}.", problem);
            }
            self.verdict = "invalid";
            self.winner = None;
            self.problem = Some(ProblemFields::new(problem));
        }
        if self.winner.is_none() {
            self.timed_out.clear();
        }
    }
}

impl ResultFields {
    fn new(judgement: &Judgement) -> Self {
        Self {
            verdict: judgement.result.name(),
            winner: judgement.result.winner(),
            claimants: judgement.claimants.clone(),
            cheaters: judgement.cheaters.clone(),
            timed_out: judgement.timed_out.clone(),
            rounds: judgement.rounds,
            fork_round: judgement.fork,
        }
    }
}

impl ProblemFields {
    fn new(problem: &Problem) -> Self {
        let fork = matches!(problem.fault, Fault::Fork(_));
        Self { line: problem.line, round: problem.round, reason: problem.fault.to_string(), fork }
    }
}
