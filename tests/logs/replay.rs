//! `liars-dice replay`

use std::fs;

use crate::{log, run, support};

#[test]
fn on_a_pipe_it_prints_the_whole_game() {
    let (status, said) = run(&["replay", &log("rules-common-hand")]);
    let rounds = said.lines().filter(|line| line.starts_with("Round ")).count();
    assert_eq!(
        (status, rounds.into()),
        (0, support::verify(log("rules-common-hand"))["rounds"].clone())
    );
    assert!(said.contains("loses the hand") && said.contains("The log is valid"), "{said}");

    let (status, said) = run(&["replay", &log("truncated")]);
    assert!(status == 3 && said.contains("The log stops before this round is settled"), "{said}");
}

#[test]
fn an_invalid_log_gets_no_page_and_no_page_replaces_a_log() {
    let folder = tempfile::tempdir().unwrap();
    let target = folder.path().join("out");
    let (home, out) = (folder.path(), target.to_str().unwrap());
    support::refuses(
        home,
        &["replay", &log("edited-move"), "--html", out],
        1,
        &["invalid", "line"],
    );
    assert!(!target.exists());

    for kept in ["calza", "newer-format", "edited-name"] {
        let bytes = fs::read(log(kept)).unwrap();
        fs::write(&target, &bytes).unwrap();
        support::refuses(home, &["replay", &log("calza"), "--html", out], 2, &["is a log"]);
        assert_eq!(fs::read(&target).unwrap(), bytes);
    }
}

#[test]
fn a_page_replaces_an_earlier_page() {
    let folder = tempfile::tempdir().unwrap();
    let page = folder.path().join("game.html");
    for vector in ["calza", "leave"] {
        assert_eq!(run(&["replay", &log(vector), "--html", page.to_str().unwrap()]).0, 0);
        assert!(fs::read_to_string(&page).unwrap().contains(&format!("{vector}.jsonl")));
    }
}
