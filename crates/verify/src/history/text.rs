//! The history as lines of text. Names stand last in a row, where no width can upset the columns.

use super::{Debt, History, Past, Record};
use crate::words::{counted, listed, percent};

impl History {
    /// The history for a screen, as it stands at `now`, in seconds since 1970. Each list stops at
    /// `most` rows.
    pub fn lines(&self, now: u64, most: usize) -> Vec<String> {
        if self.games.is_empty() {
            return vec!["No games yet. `liars-dice play` starts one against bots.".to_owned()];
        }
        let (open, over): (Vec<_>, Vec<_>) = self.games.iter().partition(|past| past.resumable);
        let mut lines = vec![match self.players.first() {
            Some(you) => format!(
                "You have won {} of {}.",
                you.wins,
                counted(you.games as usize, "finished game")
            ),
            None => format!("You have watched {}.", counted(self.games.len(), "game")),
        }];
        let mut section = |head: &[&str], rows: Vec<String>| {
            if !rows.is_empty() {
                let more = rows.len().checked_sub(most).filter(|&more| more > 0);
                lines.push(String::new());
                lines.extend(head.iter().map(|&line| line.to_owned()));
                lines.extend(rows.into_iter().take(most));
                lines.extend(more.map(|n| format!("  and {n} more: `liars-dice history --all`")));
            }
        };
        let games = |games: Vec<&Past>| games.into_iter().map(|past| game(past, now)).collect();
        section(&["Unfinished games"], games(open));
        section(&["Past games"], games(over));
        section(&["Wagers owed"], self.wagers.iter().map(debt).collect());
        section(
            &[
                "Records (a bluff is a bid that the cups did not bear out)",
                "  games  you won  they won  bluff rate  challenges right",
            ],
            self.players.iter().map(record).collect(),
        );
        section(
            &["Faces rolled", "      1     2     3     4     5     6  expected  chi-square     p"],
            self.players.iter().map(faces).collect(),
        );
        if !self.players.is_empty() {
            let meaning = [
                "The chi-square test's p is how often fair dice come out at least this uneven,",
                "so about one player in twenty falls below 5% by luck alone.",
            ];
            lines.extend(meaning.map(|line| format!("  {line}")));
        }
        lines
    }
}

fn game(past: &Past, now: u64) -> String {
    let digest = &past.digest;
    let seats = digest.players.iter().enumerate();
    let others = seats.filter(|&(seat, _)| Some(seat) != past.seat && Some(seat) != digest.winner);
    let others: Vec<_> = others.map(|(_, entrant)| entrant.name.as_str()).collect();
    let with =
        if others.is_empty() { String::new() } else { format!(", with {}", listed(&others)) };
    let result = match digest.winner.and_then(|seat| digest.players.get(seat)) {
        Some(_) if digest.winner == past.seat => format!("you beat {}", listed(&others)),
        Some(winner) if past.seat.is_some() => {
            format!("{} beat {}", winner.name, listed(["you"].into_iter().chain(others)))
        }
        Some(winner) => format!("{} beat {}", winner.name, listed(&others)),
        None if digest.over => format!("nobody won{with}"),
        None if past.resumable => format!("`liars-dice resume {:.8}`{with}", digest.game),
        None if past.seat.is_some() => format!("you were gone before the end{with}"),
        None => format!("its log stops early{with}"),
    };
    format!("  {:.8}  {:<12}  {:<15}  {result}", digest.game, age(now, past.played), digest.rules)
}

fn age(now: u64, then: u64) -> String {
    let units = [(365 * 86_400, "year"), (86_400, "day"), (3600, "hour")];
    let seconds = now.saturating_sub(then);
    match units.into_iter().find(|&(length, _)| seconds >= length) {
        Some((length, unit)) => format!("{} ago", counted((seconds / length) as usize, unit)),
        None if seconds >= 60 => format!("{} min ago", seconds / 60),
        None => "just now".to_owned(),
    }
}

fn debt(debt: &Debt) -> String {
    let who = match debt.from[..] {
        _ if debt.you_owe => format!("You owe {}", debt.to),
        [ref one] => format!("{one} owes you"),
        _ => format!("{} owe you", listed(&debt.from)),
    };
    format!("  {:.8}  {who}: {}", debt.game, debt.wager)
}

fn who(record: &Record) -> String {
    match (record.you, record.bot) {
        (true, _) => "you".to_owned(),
        (_, true) => format!("{} (bot)", record.name),
        _ => format!("{} ({:.9})", record.name, record.key.fingerprint()),
    }
}

fn record(record: &Record) -> String {
    let rate = |rate: Option<f64>| rate.map_or("-".to_owned(), percent);
    let theirs = if record.you { "-".to_owned() } else { record.wins.to_string() };
    let (bluffs, right) = (rate(record.bluff_rate), rate(record.challenge_accuracy));
    let Record { games, your_wins, .. } = record;
    format!("  {games:>5}  {your_wins:>7}  {theirs:>8}  {bluffs:>10}  {right:>16}  {}", who(record))
}

fn faces(record: &Record) -> String {
    let counts: String = record.play.faces.iter().map(|count| format!(" {count:>5}")).collect();
    let test = match record.fairness {
        Some(test) => {
            format!("{:>8.1}  {:>10.1}  {:>4}", test.expected, test.chi_square, percent(test.p))
        }
        None => format!("{:>26}", "too few to test"),
    };
    format!(" {counts}  {test}  {}", who(record))
}
