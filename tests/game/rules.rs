//! `liars-dice rules`. That the examples are true is tested in the rules crate.

use liars_dice::rules::{RuleSet, Ruling};

use crate::support::{refuses, run};

fn printed(args: &[&str]) -> String {
    let output = run(tempfile::tempdir().unwrap().path(), args);
    assert!(output.status.success());
    String::from_utf8(output.stdout).unwrap()
}

fn unwrapped(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[test]
fn every_ruling_and_example_is_printed() {
    for set in RuleSet::KNOWN {
        let text = printed(&["rules", &set.name().to_uppercase()]);
        assert!(text.lines().all(|line| line.chars().count() < 80), "{text}");
        for ruling in Ruling::COMMON.iter().chain(set.rulings()).chain(Ruling::OPTIONS) {
            let examples = ruling.examples.iter().map(|example| format!(" - {example}"));
            let whole = ruling.text.to_owned() + &examples.collect::<String>();
            assert!(unwrapped(&text).contains(&whole), "{set} does not print: {whole}");
        }
    }
}

#[test]
fn with_no_name_it_lists_the_rule_sets() {
    let text = printed(&["rules"]);
    assert!(RuleSet::KNOWN.iter().all(|set| text.contains(set.summary())), "{text}");
    assert!(text.lines().all(|line| line.chars().count() < 80), "{text}");
}

#[test]
fn an_unknown_name_gets_the_real_ones() {
    refuses(
        tempfile::tempdir().unwrap().path(),
        &["rules", "poker"],
        2,
        &["poker", "dead-mans-chest"],
    );
}
