//! Whole games, with faults and cheats drawn from a seed.

use liars_dice_protocol::Terms;
use liars_dice_rules::{RuleSet, Rules};
use liars_dice_sim::{HOUSE_SEEDS, Signatures, Tally, WIDE_SEEDS, WITNESS_SEEDS, World, play};

use crate::support::*;

fn run(seeds: std::ops::Range<u64>, signatures: Signatures) -> Tally {
    let mut tally = Tally::default();
    for seed in seeds {
        if let Err(failure) = play(seed, signatures, &mut tally, |_| {}) {
            panic!("{failure}");
        }
    }
    tally.check_dice().unwrap();
    tally
}

/// A run that never met these would prove little.
fn reaches_far(tally: &Tally) {
    let ends = ["won", "no-winner", "suspended"].map(|end| format!("end/{end}"));
    let rounds = ["showdown", "timeout", "left", "cheating", "witnessed", "third-ballot"];
    let rounds = rounds.map(|kind| format!("rounds/{kind}"));
    let players = (2..=8).map(|players| format!("games/players/{players}"));
    let sets = RuleSet::ALL.map(|set| format!("games/{set}"));
    let faults = ["torn-writes", "lost-journals/halted", "sleeps", "ambushes"].map(String::from);
    for name in players.chain(ends).chain(rounds).chain(sets).chain(faults) {
        assert!(tally.get(&name) > 0, "no {name} in:\n{tally}");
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
    let tally = run(WIDE_SEEDS..WIDE_SEEDS + 60, Signatures::StandIn);
    assert!(tally.get("games/players/2") + tally.get("games/players/3") < 40, "{tally}");
}

#[test]
fn tables_with_house_rules_keep_every_promise() {
    let tally = run(HOUSE_SEEDS..HOUSE_SEEDS + 150, Signatures::StandIn);
    for name in ["games/ones-wild", "rounds/several-out", "rounds/several-dice"] {
        assert!(tally.get(name) > 0, "no {name} in:\n{tally}");
    }
}

#[test]
fn tables_with_an_appointed_witness_keep_every_promise() {
    let tally = run(WITNESS_SEEDS..WITNESS_SEEDS + 1500, Signatures::StandIn);
    let seen = ["games/players/8", "rounds/timeout", "end/suspended/witness-gone-or-cheating"];
    assert!(seen.iter().all(|name| tally.get(name) > 0), "{tally}");
    assert_eq!(tally.get("end/suspended/heads-up-with-no-witness"), 0);
    run(WITNESS_SEEDS + 1500..WITNESS_SEEDS + 1540, Signatures::Real);
}

#[test]
fn a_peer_that_meets_both_sides_of_a_fork_at_once_tells_neither() {
    for seed in [113_408, 142_936] {
        assert_eq!(run(seed..seed + 1, Signatures::StandIn).get("end/forked"), 1);
    }
}

#[test]
fn a_guests_deadline_covers_the_openers_silence() {
    run(163_471..163_472, Signatures::StandIn);
}

#[test]
fn a_seed_replays_the_same_game() {
    let story = |seed| {
        let mut told = String::new();
        let keep = |world: &World| told = format!("{:?}", world.nodes[1].events);
        play(seed, Signatures::StandIn, &mut Tally::default(), keep).unwrap();
        told
    };
    assert!((0..20).all(|seed| story(seed) == story(seed) && story(seed) != story(seed + 1)));
}

#[test]
fn honest_tables_of_every_size_and_rule_set_play_to_one_winner() {
    for set in RuleSet::ALL {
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
