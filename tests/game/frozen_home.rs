//! Everything in a home that a release wrote, opened through the binary.

use std::{fs, path::Path};

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::{Process, agree, run};

const FROZEN: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/vectors/whole-home");

fn copy(from: &Path, to: &Path) {
    if from.is_file() {
        fs::copy(from, to).unwrap();
        return;
    }
    fs::create_dir_all(to).unwrap();
    for entry in from.read_dir().unwrap().map(Result::unwrap) {
        copy(&entry.path(), &to.join(entry.file_name()));
    }
}

fn home() -> TempDir {
    let home = tempfile::tempdir().unwrap();
    copy(FROZEN.as_ref(), home.path());
    home
}

fn expected(part: &str) -> Value {
    fs::read_to_string(format!("{FROZEN}.json")).unwrap().parse::<Value>().unwrap()[part].take()
}

/// What a command prints with `--json`. It must have no complaint about any file.
#[track_caller]
fn printed(home: &TempDir, args: &[&str]) -> Vec<Value> {
    let output = run(home.path(), &[args, &["--json"]].concat());
    assert_eq!(String::from_utf8_lossy(&output.stderr), "");
    String::from_utf8(output.stdout).unwrap().lines().map(|line| line.parse().unwrap()).collect()
}

/// The lists hold the same things in any order, apart from fields that have been added since.
#[track_caller]
fn assert_holds(found: &Value, part: &str) {
    let expected = expected(part);
    let found = found.as_array().unwrap();
    assert_eq!(found.len(), expected.as_array().unwrap().len(), "{found:?}");
    for wanted in expected.as_array().unwrap() {
        let fields = wanted.as_object().unwrap();
        let is_it = |item: &Value| fields.iter().all(|(field, value)| item[field] == *value);
        assert!(found.iter().any(is_it), "{wanted} is not among {found:?}");
    }
}

#[test]
fn the_identity_the_typed_name_and_the_settings_apply() {
    let home = home();
    let start = Process::json(home.path(), &["play"]).event("start");
    assert_eq!(start["players"][0]["key"], expected("key"));
    assert_eq!(start["players"][0]["name"], "Ann");
    assert_eq!(start["rules"], "perudo");

    fs::remove_file(home.path().join("name.json")).unwrap();
    let start = Process::json(home.path(), &["play"]).event("start");
    assert_eq!(start["players"][0]["name"], "Anne");
}

#[test]
fn a_seat_of_version_2_resumes_with_the_same_dice_and_is_played_out() {
    let home = home();
    let unfinished = expected("unfinished");
    let mut player = Process::json(home.path(), &["resume"]);
    let start = player.event("start");
    assert_eq!(start["game"], unfinished["game"]);
    assert_eq!(start["house_rules"], json!({"exact": "spot-on"}));
    let round = player.event("round");
    assert_eq!(round["round"], unfinished["round"]);
    assert_eq!(round["cup"], unfinished["cup"]);
    assert_eq!(agree(&[player.finish()])["game"], unfinished["game"]);
}

#[test]
fn saved_tables_keep_their_terms_and_their_standing_invite() {
    let home = home();
    assert_holds(&printed(&home, &["tables"]).into(), "tables");
    let flags = ["new", "--table", "sunday", "--players", "2", "--bots", "1"];
    let mut opener = Process::json(home.path(), &flags);
    assert_eq!(opener.event("invite")["code"], expected("tables")[0]["code"]);
    let start = opener.event("start");
    assert_eq!(start["rules"], "ones-wild");
    assert_eq!(start["house_rules"], json!({"exact": "spot-on"}));
    assert!(opener.seen("lobby")[0]["terms"].to_string().contains("the washing-up"));
}

#[test]
fn a_friends_name_on_a_new_key_is_warned_of() {
    let (home, strangers) = (home(), tempfile::tempdir().unwrap());
    let mut opener = Process::json(strangers.path(), &["new", "--players", "3", "--name", "Bob"]);
    let mut guest = Process::start(home.path(), &["join", &opener.invite(), "--ui", "plain"]);
    guest.line_with("you know this name from another device");
}

#[test]
fn the_history_the_paid_wager_and_the_club_are_as_they_were() {
    let home = home();
    let history = printed(&home, &["history"]).remove(0);
    assert_holds(&history["games"], "games");
    assert_holds(&history["wagers"], "wagers");
    assert_holds(&printed(&home, &["club", "standings", "Friday"])[0]["members"], "members");
}
