//! Prints the export of a club in which bots have played a whole season, for the benchmark.
//!
//! usage: season MEMBERS GAMES

#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../../verify/tests/audit/stage.rs"]
mod stage;
#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../tests/club/support.rs"]
mod support;

use std::io::{self, Write};

use rand::{SeedableRng, rngs::StdRng, seq::index};

/// The players in each game, and the dice that each starts with.
const TABLE: (usize, u8) = (4, 2);

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let numbers: Vec<usize> =
        std::env::args().skip(1).map(|it| it.parse()).collect::<Result<_, _>>()?;
    let [members, games] = numbers[..] else { return Err("usage: season MEMBERS GAMES".into()) };
    let (club, mut rng) = (support::club_of(members), StdRng::seed_from_u64(1));
    let play = |seed| {
        let people = index::sample(&mut rng, members, TABLE.0).into_vec();
        support::table(support::terms(&club, TABLE.1), seed, &people).finish().log()
    };
    let logs: Vec<String> = (0..games as u64).map(play).collect();
    let logs: Vec<&str> = logs.iter().map(String::as_str).collect();
    Ok(io::stdout().write_all(support::export(&club, &logs).as_bytes())?)
}
