//! Measures the review and prints the tables that `docs/bots.md` sums up.
//!
//! `cargo run --release -p liars-dice-bots --example coaching`. Setting `GAMES` changes how many
//! games make a row.

#[path = "../tests/scoring/mod.rs"]
mod scoring;

use std::env;

use liars_dice_rules::{RuleSet, Rules};

use self::scoring::Pupil;

const LEVELS: [&str; 3] = ["captain", "bosun", "deckhand"];

fn main() {
    let games: u64 =
        env::var("GAMES").map_or(600, |games| games.parse().expect("GAMES is a number"));
    let levels = LEVELS.join("` | `");
    for seats in [3, 2] {
        println!("| {seats} seats | `{levels}` | Error: own cup | Error: bids read |");
        println!("|{}", "---|".repeat(LEVELS.len() + 3));
        for &set in RuleSet::KNOWN.iter().filter(|set| seats <= set.max_seats()) {
            let play = |names: &[&str], games| scoring::table(Rules::new(set), names, games);
            let pupils = match seats {
                2 => round_robin(|names| play(names, games.div_ceil(3))),
                _ => play(&LEVELS, games),
            };
            println!("| `{set}` | {} |", cells(&pupils).join(" | "));
        }
        println!();
    }
}

/// Each bot's mean cost with its share of the wins, and then the errors of the two forecasts.
fn cells(pupils: &[Pupil]) -> Vec<String> {
    let games: u64 = pupils.iter().map(|pupil| pupil.wins).sum();
    let cost = |pupil: &Pupil| {
        format!("{:.3} ({:.0}%)", pupil.mean_cost(), 100.0 * pupil.wins as f64 / games as f64)
    };
    let error = |forecast| {
        let total: f64 = pupils.iter().map(|pupil| pupil.error(forecast)).sum();
        format!("{:.3}", total / pupils.len() as f64)
    };
    pupils.iter().map(cost).chain([error(|it| it.chance), error(|it| it.read)]).collect()
}

/// Has each level play each of the others, and pools its moves and its wins.
fn round_robin(play: impl Fn(&[&str]) -> Vec<Pupil>) -> Vec<Pupil> {
    let pair = |first: usize| play(&[LEVELS[first], LEVELS[(first + 1) % LEVELS.len()]]);
    let mut tables: Vec<_> = (0..LEVELS.len()).map(pair).collect();
    let mut seconds: Vec<_> = tables.iter_mut().filter_map(Vec::pop).collect();
    seconds.rotate_right(1);
    let pool = |(mut first, second): (Pupil, Pupil)| {
        first.scored.extend(second.scored);
        first.wins += second.wins;
        first
    };
    tables.into_iter().flatten().zip(seconds).map(pool).collect()
}
