//! `liars-dice review`

use std::{
    io::{self, IsTerminal, Write},
    path::{Path, PathBuf},
};

use futures::executor::block_on;
use liars_dice_client::{Store, identity, logs as stored};
use liars_dice_language::t;
use liars_dice_protocol::{Ledger, Signer};
use liars_dice_rules::Seat;
use liars_dice_verify::{Audit, Verdict};
use liars_dice_view::{Decision, Phrase, Review};
use serde_json::{Value, json};

use crate::{
    exit::{Exit, usage},
    flags::{self, Common},
    logs, reviews,
};

/// The columns that sentences are wrapped to on a terminal.
const WIDTH: usize = 79;

/// Hear from the coach what each move of a game cost, and what was only bad luck
#[derive(clap::Args)]
#[command(after_help = "Examples:
  liars-dice review game.jsonl
  liars-dice review game.jsonl --player everyone
  liars-dice review game.jsonl --json")]
pub(crate) struct Args {
    /// The game's log, its id from the history, or - for standard input
    #[arg(value_parser = flags::path())]
    log: PathBuf,
    /// Whose moves: a name, a seat from 0, or everyone [default: yours, or else everyone]
    #[arg(long, value_name = "WHO", alias = "seat")]
    player: Option<String>,
    /// Print every seat's moves as one JSON object
    #[arg(long)]
    json: bool,
}

pub(crate) fn run(args: &Args, common: &Common) -> anyhow::Result<Exit> {
    let (path, _) = logs::one_game(&args.log, common, t!("Name the log to review:"))?;
    let audit = logs::read(&path);
    let ledger = reviews::ledger(&audit, &path).map_err(anyhow::Error::msg)?;
    let review = Review::new(ledger, own_seat(ledger, &path, common));
    let player = match &args.player {
        Some(typed) => review.player(typed).map_err(usage)?,
        None => review.you(),
    };
    if common.wants_json(args.json) {
        reviews::judge(&review, None);
        writeln!(io::stdout(), "{}", json(&review, &audit, ledger))?;
    } else {
        reviews::judge(&review, player);
        tell(&review, player, &audit)?;
    }
    Ok(if audit.verdict == Verdict::Valid { Exit::Done } else { Exit::Unfinished })
}

/// The seat of this home's key. A guest's key is kept only in the name of their log.
fn own_seat(ledger: &Ledger, log: &Path, common: &Common) -> Option<Seat> {
    let (home, genesis) = (common.home().ok()?, ledger.genesis());
    let own =
        block_on(identity::stored(&home)).ok().flatten().and_then(|me| genesis.seat_of(me.key()));
    own.or_else(|| {
        let is_kept =
            log.canonicalize().ok()?.starts_with(home.locate(stored::FOLDER).canonicalize().ok()?);
        let keys = genesis.players.iter().map(|player| player.key);
        stored::writers_seat(log.to_str()?, keys).filter(|_| is_kept)
    })
}

fn tell(review: &Review, player: Option<Seat>, audit: &Audit) -> io::Result<()> {
    let (page, mut out) = (review.page(player), io::stdout().lock());
    writeln!(out, "{}\n", page.title)?;
    write_lines(&mut out, &page.lead())?;
    if audit.verdict != Verdict::Valid {
        writeln!(out, "\n{}", t!("The log stops before the end of the game."))?;
    }
    if player.is_none() {
        writeln!(out, "\n{}", t!("For one player's review, add --player and their name."))?;
    }
    // The list is long, and would push the lead off the screen.
    let every_move = page.every_move();
    if !every_move.is_empty() && io::stdin().is_terminal() && out.is_terminal() {
        write!(out, "\n{} ", t!("Press Enter for every move, or type q to stop."))?;
        out.flush()?;
        let mut typed = Vec::new();
        io::BufRead::read_until(&mut io::stdin().lock(), b'\n', &mut typed)?;
        match typed.trim_ascii().first() {
            _ if typed.is_empty() => return writeln!(out),
            Some(b'q' | b'Q') => return Ok(()),
            _ => {}
        }
    }
    write_lines(&mut out, &every_move)
}

/// In a pipe, each sentence keeps to one line.
fn write_lines(out: &mut io::StdoutLock<'_>, lines: &[Phrase]) -> io::Result<()> {
    let width = if out.is_terminal() { WIDTH } else { usize::MAX };
    let options = textwrap::Options::new(width).subsequent_indent("      ");
    lines.iter().try_for_each(|line| writeln!(out, "{}", textwrap::fill(&line.text, &options)))
}

fn json(review: &Review, audit: &Audit, ledger: &Ledger) -> Value {
    let judged = |decision: &Decision| {
        let found = decision.assessment();
        json!({
            "round": decision.round,
            "seat": decision.seat,
            "move": decision.mv.to_string(),
            "chance": found.chance,
            "read": found.read,
            "win": found.win,
            "best": found.best.to_string(),
            "cost": found.cost,
        })
    };
    let player = |(seat, name)| {
        let summary = review.summary(seat);
        json!({
            "name": name,
            "key": ledger.genesis().players[seat].key.to_string(),
            "mean_cost": summary.mean_cost,
            "bad_play": summary.bad_play,
            "bad_luck": summary.bad_luck,
            "good_luck": summary.good_luck,
        })
    };
    let unjudged = review.unjudged();
    let unjudged = unjudged
        .map(|(round, seat, mv)| json!({ "round": round, "seat": seat, "move": mv.to_string() }));
    json!({
        "game": ledger.id().to_string(),
        "rules": ledger.genesis().terms.rules.set.name(),
        "verdict": audit.verdict.name(),
        "players": Vec::from_iter(Seat::each(review.names()).map(player)),
        "moves": Vec::from_iter(review.decisions(None).map(judged)),
        "unjudged": Vec::from_iter(unjudged),
    })
}
