//! Saved tables, changes of terms, and names.

use crate::support::{Process, agree, refuses, run};

#[test]
fn last_weeks_invite_leads_to_a_saved_table_until_it_is_replaced() {
    let (home, away) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let save = ["new", "--save", "../Friday", "--standing-invite", "--dice", "1", "--best-of", "1"];
    let mut ann = Process::json(home.path(), &save);
    let first = ann.event("invite");
    ann.end_input();
    ann.exit();

    let mut ann = Process::json(home.path(), &["new", "--table", " ../FRIDAY", "--players", "2"]);
    assert_eq!(ann.event("invite")["code"], first["code"]);
    let invite = first["invite"].as_str().unwrap();
    let mut bob = Process::json(away.path(), &["join", invite, "--bot", "bosun"]);
    assert_eq!(ann.event("round")["dice"], serde_json::json!([1, 1]));
    let ends = [ann.finish(), bob.finish()];
    agree(&ends);
    assert!(ends[0]["score"]["match_winner"].is_string() && ends[0]["score"] == ends[1]["score"]);

    let mut ann = Process::json(home.path(), &["new", "--table", "../friday", "--new-invite"]);
    let code = ann.event("invite")["code"].as_str().unwrap().to_owned();
    let listed = || String::from_utf8(run(home.path(), &["tables"]).stdout).unwrap();
    assert!(first["code"] != code && listed().contains(&code), "{}", listed());
    refuses(home.path(), &["new", "--table", "Monday"], 2, &["Monday", "choose ../Friday"]);
    run(home.path(), &["tables", "--forget", "../friday"]);
    assert!(listed().contains("No table is saved"));
}

#[test]
fn a_program_renames_itself_and_leaves_when_the_terms_change() {
    let home = tempfile::tempdir().unwrap();
    let mut ann = Process::json(home.path(), &["new", "--name", "Ann"]);
    let mut bob = Process::json(home.path(), &["join", &ann.invite(), "--name", "Bob"]);
    ann.until(|event| event["players"][1]["name"] == "Bob");
    bob.send("/name Rob");
    ann.until(|event| event["players"][1]["name"] == "Rob");
    for (typed, why) in
        [("dice 9", "stay as they were"), ("dice many", "number"), ("", "turn-time")]
    {
        ann.send(&format!("/terms {typed}"));
        assert!(ann.event("rejected")["reason"].as_str().unwrap().contains(why));
    }
    ann.send("/terms Dice 2, penalty difference, wager tea, and cake");
    let terms = ann.event("lobby")["terms"].to_string();
    assert!(terms.contains("2 dice each") && terms.contains("tea, and cake"), "{terms}");
    let (status, said) = bob.exit();
    assert!(status == Some(1) && said.contains("changed the terms"), "{said}");
    assert!(!home.path().join("name.json").exists());
}

#[test]
fn a_typed_name_is_used_until_the_one_in_the_settings_changes() {
    let folder = tempfile::tempdir().unwrap();
    let (home, settings) = (liars_dice::Home::at(folder.path()), "# mine\nname = \"Mary\"\n");
    let seated =
        || Process::json(folder.path(), &["play"]).event("start")["players"][0]["name"].clone();
    std::fs::write(home.settings_path(), settings).unwrap();
    home.remember_name(&liars_dice::Text::name("Jo").unwrap()).unwrap();
    assert_eq!(seated(), "Jo");
    assert_eq!(std::fs::read_to_string(home.settings_path()).unwrap(), settings);
    std::fs::write(home.settings_path(), "name = \"Maria\"").unwrap();
    assert_eq!(seated(), "Maria");
}
