//! The history as lines of text, which fit a narrow screen whatever the players are called.

use liars_dice_rules::words::{count, list, percent};
use textwrap::{Options, WordSplitter};
use unicode_width::UnicodeWidthStr;

use super::{Debt, Fairness, Finding, History, Past, Record};
use crate::words::named;

/// The most columns in a line. It leaves room for a frame on a screen of 80.
const WIDTH: usize = 74;

/// The columns before the figures of a table. A longer name gets a line of its own.
const NAME_WIDTH: usize = 22;

/// The columns before the text that follows a game's id.
const AFTER_ID: usize = 12;

/// A row of a list, as one or more lines.
type Row = Vec<String>;

impl History {
    /// The history for a screen, as it stands at `now`, in seconds since 1970. Each list stops at
    /// `most` rows, and no line takes more than 74 columns.
    pub fn lines(&self, now: u64, most: usize) -> Vec<String> {
        if self.games.is_empty() {
            return vec!["No games yet. `liars-dice play` starts one against bots.".to_owned()];
        }
        let (open, over): (Vec<_>, Vec<_>) = self.games.iter().partition(|past| past.resumable);
        let mut lines = vec![match self.players.first() {
            Some(you) => format!(
                "You have won {} of {}.",
                you.wins,
                count(you.games as usize, "finished game")
            ),
            None => format!("You have watched {}.", count(self.games.len(), "game")),
        }];
        let mut section = |title: &str, columns: Option<&str>, rows: Vec<Row>| {
            if !rows.is_empty() {
                let more = rows.len().checked_sub(most).filter(|&more| more > 0);
                lines.extend([String::new(), title.to_owned()]);
                lines.extend(columns.map(|columns| format!("{:NAME_WIDTH$}{columns}", "")));
                lines.extend(rows.into_iter().take(most).flatten());
                lines.extend(more.map(|n| format!("  and {n} more: `liars-dice history --all`")));
            }
        };
        let games = |games: Vec<&Past>| games.into_iter().map(|past| game(past, now)).collect();
        section("Unfinished games", None, games(open));
        section("Past games", None, games(over));
        section("Wagers owed", None, self.wagers.iter().map(debt).collect());
        section(
            "Records (a bluff is a bid that the cups did not bear out)",
            Some(" games  you won  they won  bluffs  challenges right"),
            self.players.iter().map(record).collect(),
        );
        section(
            "Faces rolled",
            Some("    1    2    3    4    5    6 expected  chi-sq    p"),
            self.players.iter().map(faces).collect(),
        );
        if let Some(test) = self.players.iter().find_map(|record| record.fairness) {
            let meaning = format!(
                "The chi-square test's p is how often fair dice leave {} at least this uneven.",
                match test.tested {
                    1 => "a player".to_owned(),
                    tested => format!("one or more of {tested} players"),
                }
            );
            lines.extend(wrap("  ", &meaning, 2));
        }
        lines
    }

    /// A note to go with [`lines`](Self::lines), wrapped to the same width.
    pub fn note(text: &str) -> Vec<String> {
        wrap("", text, 2)
    }
}

/// Wraps `text`, with `head` before its first line and `indent` spaces before the others.
fn wrap(head: &str, text: &str, indent: usize) -> Row {
    let indent = " ".repeat(indent);
    let at = |width| {
        let options = Options::new(width).word_splitter(WordSplitter::NoHyphenation);
        textwrap::wrap(text, options.initial_indent(head).subsequent_indent(&indent))
    };
    // textwrap measures one character at a time, but some pairs of them make a wider emoji.
    let fitting = (WIDTH / 2..=WIDTH).rev().find(|&w| at(w).iter().all(|l| l.width() <= WIDTH));
    at(fitting.unwrap_or(WIDTH / 2)).iter().map(|line| line.trim_end().to_owned()).collect()
}

fn game(past: &Past, now: u64) -> Row {
    let digest = &past.digest;
    let head =
        format!("  {:.8}  {:<12}  {:<15}  ", digest.game, age(now, past.played), digest.rules);
    let mut row = wrap(&head, &result(past), AFTER_ID);
    row.extend(
        standstill(past).iter().flat_map(|line| wrap(&" ".repeat(AFTER_ID), line, AFTER_ID)),
    );
    row
}

/// Where an unfinished game stopped, and what is at stake in it. If the keeper was already out, it
/// is their log that stops there, and not the game.
fn standstill(past: &Past) -> Option<String> {
    let dice = &past.digest.standstill.as_ref()?.dice;
    let followed = past.resumable || past.seat.is_none_or(|seat| dice.get(seat) > Some(&0));
    past.digest.describe_standstill(past.seat).filter(|_| followed)
}

fn result(past: &Past) -> String {
    let digest = &past.digest;
    let name = |(seat, entrant): (usize, &super::Entrant)| match past.seat == Some(seat) {
        true => "you".to_owned(),
        false => entrant.name.clone(),
    };
    let names: Vec<String> = digest.players.iter().enumerate().map(name).collect();
    let others = (0..names.len()).filter(|&s| Some(s) != past.seat && Some(s) != digest.winner);
    let with = format!("with {}", named(&names, others.clone()));
    let mut result = match digest.winner.and_then(|seat| names.get(seat)) {
        Some(winner) => {
            let keeper =
                past.seat.filter(|&seat| seat < names.len() && Some(seat) != digest.winner);
            format!("{winner} beat {}", named(&names, keeper.into_iter().chain(others)))
        }
        None if digest.disputed => format!("disputed, {with}"),
        None if digest.over => format!("nobody won, {with}"),
        None if past.resumable => format!("`liars-dice resume {:.8}`, {with}", digest.game),
        None if past.seat.is_some() => format!("you were gone before the end, {with}"),
        None => format!("its log stops early, {with}"),
    };
    let signer = |&seat: &usize| names.iter().chain(&digest.witness).nth(seat);
    let these = |seats: &[usize]| list(seats.iter().filter_map(signer));
    if let Some(witness) = &digest.witness {
        result += &format!("; {witness} was the witness");
    }
    if !past.paid.is_empty() {
        result += &format!("; {} paid the wager", these(&past.paid));
    }
    if !digest.timed_out.is_empty() {
        result += &format!("; the win rests on a timeout of {}", these(&digest.timed_out));
    }
    if !digest.cheaters.is_empty() {
        result += &format!("; {} cheated", these(&digest.cheaters));
    }
    if digest.forked || digest.disputed {
        result += &format!("; it has rival endings: `liars-dice verify {:.8}`", digest.game);
    }
    result
}

fn age(now: u64, then: u64) -> String {
    let units = [(365 * 86_400, "year"), (86_400, "day"), (3600, "hour")];
    let seconds = now.saturating_sub(then);
    match units.into_iter().find(|&(length, _)| seconds >= length) {
        Some((length, unit)) => format!("{} ago", count((seconds / length) as usize, unit)),
        None if seconds >= 60 => format!("{} min ago", seconds / 60),
        None => "just now".to_owned(),
    }
}

fn debt(debt: &Debt) -> Row {
    let who = match debt.from[..] {
        _ if debt.you_owe => format!("You owe {}", debt.to),
        [ref one] => format!("{one} owes you"),
        _ => format!("{} owe you", list(&debt.from)),
    };
    let caveat = if debt.on_timeout { " (won on a timeout)" } else { "" };
    wrap(&format!("  {:.8}  ", debt.game), &format!("{who}{caveat}: {}", debt.wager), AFTER_ID)
}

/// A player's name, and `figures` in the columns after it.
fn table_row(record: &Record, figures: &str) -> Row {
    let who = match (record.you, record.bot) {
        (true, _) => "you".to_owned(),
        (_, true) => format!("{} (bot)", record.name),
        _ => format!("{} ({:.9})", record.name, record.key.fingerprint()),
    };
    let mut row = wrap("  ", &who, 4);
    let beside = row.pop_if(|name| name.width() <= NAME_WIDTH).unwrap_or_default();
    let head = format!("{beside}{}", " ".repeat(NAME_WIDTH - beside.width()));
    row.extend(wrap(&head, figures, NAME_WIDTH));
    row
}

fn record(record: &Record) -> Row {
    let rate = |rate: Option<f64>| rate.map_or("-".to_owned(), percent);
    let theirs = if record.you { "-".to_owned() } else { record.wins.to_string() };
    let (bluffs, right) = (rate(record.bluff_rate), rate(record.challenge_accuracy));
    let Record { games, your_wins, .. } = record;
    table_row(
        record,
        &format!(" {games:>5}  {your_wins:>7}  {theirs:>8}  {bluffs:>6}  {right:>16}"),
    )
}

fn faces(record: &Record) -> Row {
    let counts: String = record.play.faces.iter().map(|count| format!(" {count:>4}")).collect();
    let test = match record.fairness {
        Some(test) => {
            format!("{:>8.1} {:>7.1} {:>4}", test.expected, test.chi_square, percent(test.p_of_any))
        }
        None => format!("{:>21}", "too few to test"),
    };
    let mut row = table_row(record, &format!("{counts} {test}"));
    let remark = record.fairness.and_then(|test| remark(record.play.faces, test));
    row.extend(remark.iter().flat_map(|remark| wrap("    ", remark, 4)));
    row
}

/// What to make of dice that stand out.
fn remark(faces: [u32; 6], test: Fairness) -> Option<String> {
    let excess = |face: usize| f64::from(faces[face - 1]) - test.expected;
    let face = (1..=6).max_by(|&a, &b| excess(a).abs().total_cmp(&excess(b).abs()))?;
    let streak = format!("{} {face}s", if excess(face) > 0.0 { "Many" } else { "Few" });
    let whom = match test.tested {
        1 => "a player".to_owned(),
        tested => format!("at least one of {tested} players"),
    };
    let often = match test.p_of_any {
        p if p < 0.01 => format!("about one time in {:.0}", (0.01 / p).round() * 100.0),
        p => format!("{} of the time", percent(p)),
    };
    match test.finding {
        Finding::Ordinary => None,
        Finding::Luck => Some(format!(
            "{streak}, but that is only luck: fair dice leave {whom} this uneven {often}."
        )),
        Finding::Suspect => Some(format!(
            "{streak}, beyond ordinary luck: fair dice do this in fewer than one history in 1,000. \
             Dice can be loaded only if everyone at the table takes part."
        )),
    }
}
