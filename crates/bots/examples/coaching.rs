//! Measures the review and prints the tables of `docs/coaching.md`.
//!
//! `cargo run --release -p liars-dice-bots --example coaching`. Setting `GAMES` changes how many
//! games are played at each table.

#[path = "../tests/scoring/mod.rs"]
mod scoring;

use std::env;

use liars_dice_rules::{RuleSet, Rules};

use self::scoring::Pupil;

const LEVELS: [&str; 3] = ["captain", "bosun", "deckhand"];

fn main() {
    let games = env::var("GAMES").map_or(300, |games| games.parse().expect("GAMES is a number"));
    println!("| Rules | `{}` | Error: own cup | Error: bids read |", LEVELS.join("` | `"));
    println!("|{}", "---|".repeat(LEVELS.len() + 3));
    for &set in RuleSet::KNOWN {
        let play = |names: &[&str]| scoring::table(Rules::new(set), names, games);
        let (pupils, tables) = match set.max_seats() {
            2 => (round_robin(play), 3),
            _ => (play(&LEVELS), 1),
        };
        let cell = |pupil: &Pupil| {
            let share = 100.0 * pupil.wins as f64 / (tables * games) as f64;
            format!("{:.3} ({share:.0}%)", pupil.mean_cost())
        };
        let error = |forecast| {
            pupils.iter().map(|pupil| pupil.error(forecast)).sum::<f64>() / pupils.len() as f64
        };
        let cells = Vec::from_iter(pupils.iter().map(cell)).join(" | ");
        let (alone, read) = (error(|it| it.chance), error(|it| it.read));
        println!("| `{set}` | {cells} | {alone:.3} | {read:.3} |");
    }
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
