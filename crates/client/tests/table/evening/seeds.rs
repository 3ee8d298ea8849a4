//! The evenings that are played.

use std::{collections::BTreeMap, ops::Range};

use super::{Evening, Referee};
use crate::seeds::{self, Report};

fn play(seed: u64) -> Report {
    let Referee { failures, story, counts, .. } = Evening::play(seed);
    let faults = failures.iter().map(|(check, what)| format!("{check:?}: {what}"));
    let counts = counts.into_iter().map(|(what, count)| (what.to_owned(), count));
    Report { faults: faults.collect(), story, counts: counts.collect() }
}

fn check(seeds: Range<u64>) -> BTreeMap<String, usize> {
    seeds::check(seeds, "many_evenings", play)
}

#[test]
fn evenings_end_as_their_players_would_expect() {
    let totals = check(0..80);
    for what in [
        "timeouts",
        "excused absences",
        "witnesses accepted",
        "scores after a rematch",
        "restored seats cleared",
    ] {
        assert!(totals.contains_key(what), "there were no {what} to judge");
    }
}

#[test]
fn a_change_of_witness_outlasts_a_restart_of_all_who_stay() {
    check(458..459);
}

#[test]
fn a_seed_repeats_its_evening() {
    assert_eq!(play(1).story, play(1).story);
}

#[test]
#[ignore = "long"]
fn many_evenings() {
    check(seeds::asked_for("0..2000"));
}
