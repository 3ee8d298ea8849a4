//! Plays the games of a range of seeds, and prints what they contained.
//!
//! ```text
//! cargo run --release -p liars-dice-sim --example simulate -- FIRST_SEED GAMES [real]
//! ```
//!
//! Seeds from 1000000000 on draw larger tables and longer games.
//! `real` signs with ed25519, and sends logs through the verifier. A run of one game also prints
//! everything that each player was told.

use std::process::ExitCode;

use liars_dice_sim::{Coverage, Signatures, World, play};

fn main() -> ExitCode {
    let args: Vec<String> = std::env::args().skip(1).collect();
    let Some((first, games, signatures)) = parse(&args) else {
        eprintln!("usage: simulate FIRST_SEED GAMES [real]");
        return ExitCode::from(2);
    };
    let inspect = if games == 1 { narrate } else { |_: &World| {} };
    let (mut coverage, mut failures) = (Coverage::default(), 0);
    for seed in first..first.saturating_add(games) {
        if let Err(failure) = play(seed, signatures, &mut coverage, inspect) {
            eprintln!("{failure}");
            failures += 1;
        }
    }
    if let Err(breach) = coverage.check_dice() {
        eprintln!("{breach}");
        failures += 1;
    }
    println!("{coverage}failures {failures}");
    if failures == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

fn parse(args: &[String]) -> Option<(u64, u64, Signatures)> {
    let signatures = match args.get(2..)? {
        [] => Signatures::StandIn,
        [word] if word == "real" => Signatures::Real,
        _ => return None,
    };
    Some((args[0].parse().ok()?, args[1].parse().ok()?, signatures))
}

fn narrate(world: &World) {
    println!("{:?}", world.terms());
    let mut events = Vec::new();
    for (at, node) in world.nodes.iter().enumerate() {
        let cheat = node.cheat.as_ref().map(|cheat| (cheat.trick, cheat.from, cheat.victims));
        println!("node {at}: seat {:?}, running {}, cheat {cheat:?}", node.seat(), node.is_up());
        events.extend(node.events.iter().map(|(time, event)| (*time, at, format!("{event:?}"))));
    }
    events.sort_by_key(|&(time, ..)| time);
    for (time, at, event) in events {
        println!("{:8.3} s  node {at}  {event:.150}", time.as_secs_f64());
    }
}
