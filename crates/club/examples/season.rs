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

use liars_dice_club::archive;
use rand::{SeedableRng, rngs::StdRng, seq::index};

/// The players in each game, and the dice that each starts with.
const TABLE: (usize, u8) = (4, 2);

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let numbers: Vec<usize> =
        std::env::args().skip(1).map(|it| it.parse()).collect::<Result<_, _>>()?;
    let [members, games] = numbers[..] else { return Err("usage: season MEMBERS GAMES".into()) };
    let (club, mut rng, mut out) =
        (support::club_of(members), StdRng::seed_from_u64(1), io::stdout().lock());
    archive::write_head(&club, games, &mut out)?;
    for seed in 0..games as u64 {
        let people = index::sample(&mut rng, members, TABLE.0).into_vec();
        let game = support::table(support::terms(&club, TABLE.1), seed, &people).finish();
        out.write_all(game.log().as_bytes())?;
    }
    Ok(out.write_all(archive::END.as_bytes())?)
}
