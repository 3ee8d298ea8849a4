//! Whole games, with faults and cheats drawn from a seed.

use liars_dice_protocol::Terms;
use liars_dice_rules::{RuleSet, Rules};
use liars_dice_sim::{
    Coverage, HOUSE_SEEDS, PEOPLE_SEEDS, Signatures, WIDE_SEEDS, WITNESS_SEEDS, World, play,
};

use crate::support::*;

fn run(seeds: std::ops::Range<u64>, signatures: Signatures) -> Coverage {
    let mut coverage = Coverage::default();
    for seed in seeds {
        if let Err(failure) = play(seed, signatures, &mut coverage, |_| {}) {
            panic!("{failure}");
        }
    }
    coverage.check_dice().unwrap();
    coverage
}

/// A run that never met these would prove little.
fn reaches_far(coverage: &Coverage) {
    let ends = ["won", "no-winner", "suspended"].map(|end| format!("end/{end}"));
    let rounds = ["showdown", "timeout", "left", "cheating", "witnessed", "third-ballot"];
    let rounds = rounds.map(|kind| format!("rounds/{kind}"));
    let players = (2..=8).map(|players| format!("games/players/{players}"));
    // `ones-wild` comes with the seeds that have house rules.
    let sets = RuleSet::KNOWN[..6].iter().map(|set| format!("games/{set}"));
    let faults = ["torn-writes", "lost-journals/halted", "sleeps", "ambushes"].map(String::from);
    for name in players.chain(ends).chain(rounds).chain(sets).chain(faults) {
        assert!(coverage.get(&name) > 0, "no {name} in:\n{coverage}");
    }
}

#[test]
fn the_first_1500_seeds_keep_every_promise() {
    reaches_far(&run(0..1500, Signatures::StandIn));
}

#[test]
fn the_next_1500_seeds_keep_every_promise() {
    reaches_far(&run(1500..3000, Signatures::StandIn));
}

#[test]
fn with_real_signatures_the_logs_verify_as_the_peers_saw_them() {
    run(3000..3100, Signatures::Real);
}

#[test]
fn larger_tables_and_longer_games_keep_every_promise() {
    let coverage = run(WIDE_SEEDS..WIDE_SEEDS + 60, Signatures::StandIn);
    assert!(coverage.get("games/players/2") + coverage.get("games/players/3") < 40, "{coverage}");
}

#[test]
fn tables_with_house_rules_keep_every_promise() {
    let coverage = run(HOUSE_SEEDS..HOUSE_SEEDS + 150, Signatures::StandIn);
    for name in ["games/ones-wild", "rounds/several-out", "rounds/several-dice"] {
        assert!(coverage.get(name) > 0, "no {name} in:\n{coverage}");
    }
}

#[test]
fn tables_with_an_appointed_witness_keep_every_promise() {
    let coverage = run(WITNESS_SEEDS..WITNESS_SEEDS + 1500, Signatures::StandIn);
    let seen = ["games/players/8", "rounds/timeout", "end/suspended/witness-gone-or-cheating"];
    assert!(seen.iter().all(|name| coverage.get(name) > 0), "{coverage}");
    assert_eq!(coverage.get("end/suspended/heads-up-with-no-witness"), 0);
    run(WITNESS_SEEDS + 1500..WITNESS_SEEDS + 1540, Signatures::Real);
}

#[test]
fn tables_with_bots_and_several_witnesses_keep_every_promise() {
    let coverage = run(PEOPLE_SEEDS..PEOPLE_SEEDS + 600, Signatures::StandIn);
    for name in ["rounds/later-witness", "rounds/bots-dropped-too", "rounds/timeout"] {
        assert!(coverage.get(name) > 0, "no {name} in:\n{coverage}");
    }
    run(PEOPLE_SEEDS + 600..PEOPLE_SEEDS + 620, Signatures::Real);
}

#[test]
fn a_guests_deadline_covers_the_organisers_silence() {
    run(163_471..163_472, Signatures::StandIn);
}

#[test]
fn a_bot_whose_messages_are_lost_waits_for_its_seat() {
    for seed in [4_000_031_410, 4_000_049_911] {
        run(seed..seed + 1, Signatures::StandIn);
    }
}

#[test]
fn a_seed_replays_the_same_game() {
    let story = |seed| {
        let mut told = String::new();
        let keep = |world: &World| told = format!("{:?}", world.nodes[1].events);
        play(seed, Signatures::StandIn, &mut Coverage::default(), keep).unwrap();
        told
    };
    assert!((0..20).all(|seed| story(seed) == story(seed) && story(seed) != story(seed + 1)));
}

#[test]
fn honest_tables_of_every_size_and_rule_set_play_to_one_winner() {
    for &set in RuleSet::KNOWN {
        for players in 2..=set.max_seats() {
            let dice = if players == 2 { 5 } else { 2 };
            let terms = Terms::new(Rules::new(set).with_dice(dice));
            let mut world = World::table(1, terms, Signatures::StandIn, players);
            finish(&mut world);
            assert!(winner(&world, 0).is_some());
            assert!((0..players).all(|at| winner(&world, at) == winner(&world, 0)));
            assert_eq!(dropped(&world, 0), []);
        }
    }
}
