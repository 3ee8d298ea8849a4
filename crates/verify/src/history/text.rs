//! The history as lines of text, which fit a narrow screen whatever the players are called.

use liars_dice_language::{t, tn, tp};
use liars_dice_rules::{
    Seat,
    words::{Names, list, percent},
};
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
            return vec![t!("No games yet. `liars-dice play` starts one against bots.").to_owned()];
        }
        let (open, over): (Vec<_>, Vec<_>) = self.games.iter().partition(|past| past.resumable);
        let mut lines = vec![match self.players.first() {
            Some(you) => tn!(
                you.games,
                "You have won {wins} of {n} finished game.",
                "You have won {wins} of {n} finished games.",
                wins = you.wins
            ),
            None => {
                tn!(self.games.len(), "You have watched {n} game.", "You have watched {n} games.")
            }
        }];
        let mut section =
            |title: &str, columns: Option<&str>, rows: Vec<Row>| {
                if !rows.is_empty() {
                    let more = rows.len().checked_sub(most).filter(|&more| more > 0);
                    lines.extend([String::new(), title.to_owned()]);
                    lines.extend(columns.map(|columns| format!("{:NAME_WIDTH$}{columns}", "")));
                    lines.extend(rows.into_iter().take(most).flatten());
                    lines.extend(more.map(|n| {
                        format!("  {}", t!("and {n} more: `liars-dice history --all`", n))
                    }));
                }
            };
        let games = |games: Vec<&Past>| games.into_iter().map(|past| game(past, now)).collect();
        section(t!("Unfinished games"), None, games(open));
        section(t!("Past games"), None, games(over));
        section(t!("Wagers owed"), None, self.wagers.iter().map(debt).collect());
        section(
            t!("Records (a bluff is a bid that the cups did not bear out)"),
            Some(&format!(
                " {:>5}  {:>7}  {:>8}  {:>6}  {:>16}",
                t!("5 columns" | "games"),
                t!("7 columns" | "you won"),
                t!("8 columns" | "they won"),
                t!("6 columns" | "bluffs"),
                t!("16 columns" | "challenges right")
            )),
            self.players.iter().map(record).collect(),
        );
        section(
            t!("Faces rolled"),
            Some(&format!(
                "    1    2    3    4    5    6 {:>8} {:>7}    p",
                t!("8 columns" | "expected"),
                t!("7 columns" | "chi-sq")
            )),
            self.players.iter().map(faces).collect(),
        );
        if let Some(test) = self.players.iter().find_map(|record| record.fairness) {
            let meaning = tn!(
                test.tested,
                "The chi-square test's p is how often fair dice leave a player at least this \
                 uneven.",
                "The chi-square test's p is how often fair dice leave one or more of {n} players \
                 at least this uneven."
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
    let standstill = digest.describe_standstill(past.seat);
    row.extend(standstill.iter().flat_map(|line| wrap(&" ".repeat(AFTER_ID), line, AFTER_ID)));
    row
}

fn result(past: &Past) -> String {
    let digest = &past.digest;
    let speech = Names::new(digest.players.iter().map(|it| it.name.clone()).collect(), past.seat);
    let names: Vec<String> =
        Seat::all(digest.players.len()).map(|seat| speech.mention(seat).to_owned()).collect();
    let others =
        Seat::all(names.len()).filter(|&s| Some(s) != past.seat && Some(s) != digest.winner);
    let with = named(&names, others.clone());
    let mut result = match digest.winner.and_then(|seat| names.get(seat.index())) {
        Some(winner) => {
            let keeper =
                past.seat.filter(|&seat| seat.index() < names.len() && Some(seat) != digest.winner);
            let names = named(&names, keeper.into_iter().chain(others));
            let winner = Some(winner.as_str()).filter(|_| past.seat != digest.winner);
            tp!(winner, "you beat {names}", "{name} beat {names}", names)
        }
        None if digest.disputed => t!("disputed, with {names}", names = with),
        None if digest.over => t!("nobody won, with {names}", names = with),
        None if past.resumable => t!(
            "`liars-dice resume {game}`, with {names}",
            game = format_args!("{:.8}", digest.game),
            names = with
        ),
        None if past.seat.is_some() => {
            t!("you were gone before the end, with {names}", names = with)
        }
        None => t!("its log stops early, with {names}", names = with),
    };
    let signer = |seat: &Seat| names.iter().chain(&digest.witness).nth(seat.index());
    let these = |seats: &[Seat]| list(seats.iter().filter_map(signer));
    if let Some(witness) = &digest.witness {
        result += &format!("; {}", t!("{witness} was the witness", witness));
    }
    if !past.paid.is_empty() {
        result += &format!("; {}", t!("{names} paid the wager", names = these(&past.paid)));
    }
    if !digest.timed_out.is_empty() {
        result += &format!(
            "; {}",
            t!("the win rests on a timeout of {names}", names = these(&digest.timed_out))
        );
    }
    if !digest.cheaters.is_empty() {
        result += &format!("; {}", t!("{names} cheated", names = these(&digest.cheaters)));
    }
    if digest.forked || digest.disputed {
        result += &format!(
            "; {}",
            t!(
                "it has rival endings: `liars-dice verify {game}`",
                game = format_args!("{:.8}", digest.game)
            )
        );
    }
    result
}

fn age(now: u64, then: u64) -> String {
    match now.saturating_sub(then) / 60 {
        0 => t!("just now").to_owned(),
        minutes @ ..60 => t!("{minutes} min ago", minutes),
        minutes @ ..1440 => tn!(minutes / 60, "{n} hour ago", "{n} hours ago"),
        minutes @ ..525_600 => tn!(minutes / 1440, "{n} day ago", "{n} days ago"),
        minutes => tn!(minutes / 525_600, "{n} year ago", "{n} years ago"),
    }
}

fn debt(debt: &Debt) -> Row {
    let who = match debt.you_owe {
        true => t!("You owe {name}", name = debt.to),
        false => {
            tn!(debt.from.len(), "{names} owes you", "{names} owe you", names = list(&debt.from))
        }
    };
    let caveat =
        if debt.on_timeout { format!(" {}", t!("(won on a timeout)")) } else { String::new() };
    wrap(&format!("  {:.8}  ", debt.game), &format!("{who}{caveat}: {}", debt.wager), AFTER_ID)
}

/// A player's name, and `figures` in the columns after it.
fn table_row(record: &Record, figures: &str) -> Row {
    let who = match (record.you, record.bot) {
        (true, _) => t!("among names" | "you").to_owned(),
        (_, true) => t!("{name} (bot)", name = record.name),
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
        None => format!("{:>21}", t!("too few to test")),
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
    let streak =
        if excess(face) > 0.0 { t!("Many {face}s", face) } else { t!("Few {face}s", face) };
    let whom = tn!(test.tested, "a player", "at least one of {n} players");
    let often = match test.p_of_any {
        p if p < 0.01 => t!(
            "about one time in {times}",
            times = format_args!("{:.0}", (0.01 / p).round() * 100.0)
        ),
        p => t!("{chance} of the time", chance = percent(p)),
    };
    match test.finding {
        Finding::Ordinary => None,
        Finding::Luck => Some(t!(
            "{streak}, but that is only luck: fair dice leave {whom} this uneven {often}.",
            streak,
            whom,
            often
        )),
        Finding::Suspect => Some(t!(
            "{streak}, beyond ordinary luck: fair dice do this in fewer than one history in 1,000. \
             Dice can be loaded only if everyone at the table takes part.",
            streak
        )),
    }
}
