//! House rules, through the commands that take them.

use liars_dice::rules::HouseRule;
use serde_json::{Value, json};

use crate::support::{Process, Table, refuses, run};

#[test]
fn a_table_plays_by_them_and_the_stream_accounts_for_every_die() {
    let flags = "--rules ones-wild --dice 6 --exact Spot_On --penalty difference --wild until-bid";
    let flags: Vec<_> = flags.split(' ').collect();
    let mut table = Table::start(&flags, &[Some("bosun"), Some("deckhand"), Some("captain")]);
    table.finish(&[0, 1, 2]);
    let start = &table.players[0].seen("start")[0];
    let house_rules = json!({"exact": "spot-on", "penalty": "difference", "wild": "until-bid"});
    assert_eq!((&start["house_rules"], &start["starting_dice"]), (&house_rules, &json!(6)));

    let (rounds, mut dice) = (table.players[0].seen("round"), [6; 3]);
    for (round, reveal) in rounds.iter().zip(table.players[0].seen("reveal")) {
        assert_eq!(round["dice"], json!(dice));
        (0..3).for_each(|seat| dice[seat] -= reveal["losses"][seat].as_u64().unwrap());
    }
    assert_eq!(dice.iter().filter(|&&held| held > 0).count(), 1);
}

#[test]
fn one_that_makes_no_sense_is_refused_with_the_reason() {
    let home = tempfile::tempdir().unwrap();
    for (args, reason) in [
        ("play --rules classic --wild until-bid", "nothing in it is wild"),
        ("new --rules ones-wild --special-rounds on", "only pirates and perudo"),
        ("arena bosun odds --rules common-hand --exact calza", "no count"),
        ("rules common-hand --penalty difference", "played for hands"),
        ("play --rules common-hand --dice 6", "five dice"),
        ("play --exact maybe", "off or calza or spot-on"),
    ] {
        refuses(home.path(), &Vec::from_iter(args.split(' ')), 2, &[reason]);
    }
}

#[test]
fn the_referee_takes_them_with_underscores() {
    let home = tempfile::tempdir().unwrap();
    let mut referee = Process::start(home.path(), &["referee"]);
    let mut ask = |question: Value| {
        referee.send(&question.to_string());
        referee.line().unwrap()
    };
    let six = json!({"rules": "ones-wild", "dice": [6, 6], "starting_dice": 6, "moves": ["12x5"]});
    assert_eq!(ask(six), r#"{"turn":1,"legal":["12x6","liar"]}"#);
    let tamed = json!({
        "rules": "ones-wild", "dice": [2, 2], "wild": "until-bid", "penalty": "difference",
        "moves": ["1x1", "3x5", "liar"], "cups": [[1, 1], [5, 2]],
    });
    assert_eq!(ask(tamed), r#"{"count":1,"loser":1,"losses":[0,2]}"#);
    let off =
        json!({"rules": "perudo", "dice": [1, 2, 2], "special": true, "special_rounds": "off"});
    assert!(ask(off).contains("only while those are on"));
    assert!(
        ask(json!({"rules": "classic", "dice": [1, 1], "opener": 1})).contains("loser or winner")
    );
}

#[test]
fn every_ruling_is_printed() {
    let unwrapped = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
    let printed = |args: &[&str]| {
        let output = run(tempfile::tempdir().unwrap().path(), args);
        unwrapped(&String::from_utf8(output.stdout).unwrap())
    };
    let all = printed(&["rules", "perudo"]);
    for ruling in HouseRule::ALL.iter().flat_map(|rule| rule.rulings()) {
        let examples = ruling.examples.iter().map(|example| format!(" - {example}"));
        let whole = ruling.text.to_owned() + &examples.collect::<String>();
        assert!(all.contains(&whole), "{whole}");
    }
    let one = printed(&["rules", "classic", "--opener", "winner"]);
    assert!(one.ends_with("--rules classic --opener winner") && !one.contains("--exact"), "{one}");
}
