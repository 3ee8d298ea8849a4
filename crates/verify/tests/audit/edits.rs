//! No edit gets through: the result is invalid, unfinished, or the same game.

use liars_dice_protocol::{Body, Step};
use liars_dice_rules::{RuleSet, Seat};
use liars_dice_verify::{Audit, Fault, Verdict};
use rand::{RngExt, SeedableRng, rngs::StdRng, seq::SliceRandom};
use serde_json::{Value, json};

use crate::{
    audit, fault,
    scenarios::terms,
    stage::{Stage, raw_text},
};

/// A short game with every kind of line: a timeout, a leave, a cheat and a showdown.
fn sample() -> Vec<String> {
    let mut terms = terms(RuleSet::Classic, 1);
    terms.wager = Some(raw_text("the rum"));
    let mut stage = Stage::named(7, terms, &["Ann", "Bo", "Cy", "Dee", "Eli", "bosun"]);
    stage.commit(1, Seat(4), &stage.secrets(98, Seat(4)));
    stage.commit(1, Seat(4), &stage.secrets(99, Seat(4)));
    stage.drop_seat(Seat(4));
    stage.sign(Seat(3), Body::Leave);
    stage.drop_seat(Seat(3));
    stage.reach(Step::Turn(0));
    let silent = stage.bidding().turn();
    let voter = stage.round().voter_of(silent);
    stage.accuse(silent, &stage.voters_but(Some(voter)));
    stage.drop_seat(voter);
    stage.finish().log().lines().map(str::to_owned).collect()
}

/// Whatever `edited` shows is also so in `original`, and it blames nobody new.
fn assert_no_other_story(original: &Audit, edited: &Audit, what: &str) {
    let cups = |audit: &Audit| -> Vec<_> {
        let rounds = audit.ledger.iter().flat_map(|ledger| ledger.rounds());
        rounds
            .filter_map(|round| Some((round.ending()?, round.showdown().map(|s| s.cups.clone()))))
            .collect()
    };
    assert!(edited.cheaters().iter().all(|seat| original.cheaters().contains(seat)), "{what}");
    assert!(cups(original).starts_with(&cups(edited)), "{what}");
    if let Some(ledger) = &edited.ledger {
        assert_eq!(ledger.genesis(), original.ledger.as_ref().unwrap().genesis(), "{what}");
    }
    let winner = original.winner().filter(|_| edited.verdict == Verdict::Valid);
    assert_eq!(edited.winner(), winner, "{what}");
}

/// Every way of changing one thing in `value`.
fn changes(value: &Value) -> Vec<Value> {
    let mut all = vec![Value::Null, json!("0"), json!([value])];
    match value {
        Value::Null => all.extend([json!("the ship"), json!("ab".repeat(32))]),
        Value::Bool(flag) => all.push(json!(!flag)),
        Value::Number(number) => {
            let number = number.as_i64().unwrap();
            all.extend([1, -1, 1 << 8, 1 << 16, 1 << 32].map(|step| json!(number + step)));
        }
        Value::String(text) => {
            let other = |digit: &str| if digit == "2" { "3" } else { "2" };
            let ((first, tail), (head, last)) = (text.split_at(1), text.split_at(text.len() - 1));
            all.extend(
                [other(first).to_owned() + tail, head.to_owned() + other(last)].map(Value::from),
            );
            all.extend([format!("{text} "), format!("{text}00"), head.to_owned()].map(Value::from));
            if text.len() < 32 {
                let words = ["commit", "cut", "reveal", "leave", "nil", "drop", "exact", "perudo"];
                all.extend(words.map(Value::from));
            }
        }
        Value::Array(items) => {
            for (at, item) in items.iter().enumerate() {
                let with = |new: &[Value]| json!([&items[..at], new, &items[at + 1..]].concat());
                all.extend(changes(item).into_iter().map(|new| with(&[new])));
                all.extend([with(&[]), with(&[item.clone(), item.clone()])]);
            }
            all.push(items.iter().rev().cloned().collect());
        }
        Value::Object(fields) => {
            let with = |key: &str, new: Option<Value>| {
                let mut fields = fields.clone();
                fields.remove(key);
                fields.extend(new.map(|new| (key.to_owned(), new)));
                Value::Object(fields)
            };
            for (key, field) in fields {
                all.extend(changes(field).into_iter().map(|new| with(key, Some(new))));
                all.push(with(key, None));
            }
            all.extend(["note", "index", "dropped"].map(|key| with(key, Some(Value::Null))));
            all.push(fields.values().cloned().collect());
        }
    }
    all.retain(|new| new != value);
    all
}

#[test]
fn a_change_to_any_field_of_any_line_is_damage_at_that_line() {
    let lines = sample();
    for kind in ["commit", "cut", "turn", "reveal", "accuse", "vote", "leave"] {
        assert!(lines.iter().any(|line| line.contains(&format!("\"kind\":\"{kind}\""))), "{kind}");
    }
    let mut tried = 0;
    for (at, line) in lines.iter().enumerate() {
        for changed in changes(&serde_json::from_str(line).unwrap()) {
            // Lines are judged one by one, so blank ones stand in for the rest and save the time.
            let header = if at == 0 { "" } else { &lines[0] };
            let edited = audit(format!("{header}{}{changed}\n", "\n".repeat(at)));
            assert_eq!(fault(&edited).map(|(line, _)| line), Some(at + 1), "{changed}");
            assert_eq!((edited.winner(), edited.cheaters()), (None, vec![]));
            tried += 1;
        }
    }
    assert!(tried > 3000, "{tried}");
}

#[test]
fn a_header_cannot_be_edited_by_also_mending_its_id() {
    let stage = Stage::new(1, terms(RuleSet::Classic, 1), 2).finish();
    let mut genesis = stage.ledger.genesis().clone();
    genesis.players[0].name = raw_text("Amy");
    let (old, new) = (stage.ledger.id().to_string(), genesis.id().to_string());
    let edited = audit(stage.log().replace("Ann", "Amy").replace(&old, &new));
    assert!(matches!(fault(&edited), Some((1, Fault::Genesis(_)))));
}

#[test]
fn every_repeated_key_is_refused_even_with_the_same_value() {
    let lines = sample();
    for (at, line) in lines.iter().enumerate() {
        for (end, _) in line.match_indices("\":") {
            let start = line[..end].rfind('"').unwrap();
            let mut rest = serde_json::Deserializer::from_str(&line[end + 2..]);
            let value: Value = serde::Deserialize::deserialize(&mut rest).unwrap();
            let twice = format!("{}:{value},{}", &line[..=end], &line[start..]);
            let log = if at == 0 { twice.clone() } else { format!("{}\n{twice}", lines[0]) };
            let found = fault(&audit(log)).map(|(_, fault)| fault);
            let is_named =
                matches!(found, Some(Fault::Repeated(_) | Fault::Value { key: "tags", .. }));
            assert!(is_named, "{twice}");
        }
    }
}

#[test]
fn dropping_repeating_swapping_or_cutting_any_line_tells_no_other_story() {
    let lines = sample();
    let original = audit(lines.join("\n"));
    assert!(original.winner().is_some());
    for at in 0..lines.len() {
        let edit = |what: &str, change: &dyn Fn(&mut Vec<String>)| {
            let mut lines = lines.clone();
            change(&mut lines);
            let edited = audit(lines.join("\n"));
            assert_no_other_story(&original, &edited, &format!("{what} line {}", at + 1));
            edited.verdict.name()
        };
        let harmless = if at == 0 { "invalid" } else { "valid" };
        edit("drop", &|lines| drop(lines.remove(at)));
        edit("stop before", &|lines| lines.truncate(at));
        assert_eq!(edit("repeat", &|lines| lines.push(lines[at].clone())), harmless);
        let last = lines.len() - 1;
        assert_eq!(edit("swap", &|lines| lines.swap(at, last)), harmless);
        let halved = edit("halve", &|lines| lines[at].truncate(100));
        assert_eq!(halved, if at == last { "unfinished" } else { "invalid" });
    }
}

#[test]
fn a_file_cut_at_any_byte_is_never_valid() {
    let log = Stage::new(2, terms(RuleSet::Classic, 1), 2).finish().log();
    let (header, original) = (log.find('\n').unwrap(), audit(&log));
    for end in (0..log.len()).step_by(7) {
        let cut = audit(&log[..end]);
        assert_no_other_story(&original, &cut, &format!("byte {end}"));
        if !log[..end].trim_end().ends_with('}') {
            assert_eq!(cut.verdict.name(), if end < header { "invalid" } else { "unfinished" });
        }
    }
}

#[test]
fn shuffles_with_lost_lines_and_flipped_bytes_tell_no_other_story() {
    let lines = sample();
    let original = audit(lines.join("\n"));
    let mut rng = StdRng::seed_from_u64(1);
    for case in 0..200 {
        let mut lines = lines.clone();
        lines[1..].shuffle(&mut rng);
        lines.truncate(lines.len() - rng.random_range(0..4));
        let mut bytes = lines.join("\n").into_bytes();
        if case % 2 == 0 {
            let at = rng.random_range(0..bytes.len());
            bytes[at] = rng.random();
        }
        assert_no_other_story(&original, &audit(bytes), &format!("case {case}"));
    }
}
