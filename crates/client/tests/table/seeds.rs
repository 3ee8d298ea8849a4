//! Plays many seeds, and says how to see any that fails.

use std::{collections::BTreeMap, env, ops::Range, panic};

use liars_dice_client::in_parallel;

use crate::device::at_once;

/// `SEEDS` is a range such as `0..5000`, or one seed, whose story is then printed.
pub fn asked_for(usual: &str) -> Range<u64> {
    let seeds = env::var("SEEDS").unwrap_or(usual.to_owned());
    let number = |text: &str| text.parse::<u64>().expect("SEEDS is a number, or FIRST..END");
    match seeds.split_once("..") {
        Some((first, end)) => number(first)..number(end),
        None => number(&seeds)..number(&seeds) + 1,
    }
}

/// What came of one seed.
#[derive(Default)]
pub struct Report {
    pub faults: Vec<String>,
    pub story: Vec<String>,
    /// How often some things happened, which shows that there was something to judge.
    pub counts: BTreeMap<String, usize>,
}

/// Plays each seed, and returns how often each thing has happened. `long_run` is the test that
/// replays a failure.
pub fn check(
    seeds: Range<u64>,
    long_run: &str,
    play: fn(u64) -> Report,
) -> BTreeMap<String, usize> {
    let is_one = seeds.end - seeds.start == 1;
    let reports = at_once(in_parallel(seeds.clone().count(), &|_, _| (), |at| async move {
        let Ok(report) = panic::catch_unwind(|| play(seeds.start + at as u64)) else {
            return (vec!["something panicked".to_owned()], BTreeMap::new());
        };
        report.story.iter().filter(|_| is_one).for_each(|line| println!("{line}"));
        (report.faults, report.counts)
    }));
    let (mut failed, mut totals) = (Vec::new(), BTreeMap::new());
    for (seed, (faults, counts)) in seeds.zip(reports) {
        failed.extend(faults.iter().map(|fault| format!("{seed}: {fault}")));
        counts.into_iter().for_each(|(what, count)| *totals.entry(what).or_default() += count);
    }
    println!("{totals:?}");
    assert!(
        failed.is_empty(),
        "{}\nSee one with: SEEDS=SEED cargo test --test table {long_run} -- --ignored --nocapture",
        failed.join("\n")
    );
    totals
}
