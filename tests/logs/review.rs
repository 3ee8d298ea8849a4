//! `liars-dice review`

use std::{fs, path::Path};

use serde_json::Value;

use crate::{
    log, outcome, run,
    support::{self, Process},
    vectors,
};

fn reviewed(log: &str) -> (i32, Value) {
    let (status, said) = run(&["review", log, "--json"]);
    (status, said.parse().unwrap_or_else(|_| panic!("{log}: {said}")))
}

fn moves(review: &Value) -> &[Value] {
    review["moves"].as_array().unwrap()
}

#[test]
fn every_frozen_log_is_reviewed_if_it_is_replayed_and_with_the_same_moves() {
    let mut judged = 0;
    for entry in fs::read_dir(vectors().join("logs")).unwrap() {
        let path = entry.unwrap().path();
        let Some(log) = path.to_str().filter(|path| path.ends_with(".jsonl")) else { continue };
        let (status, replay) = run(&["replay", log]);
        if status == 1 {
            let home = tempfile::tempdir().unwrap();
            support::refuses(home.path(), &["review", log, "--json"], 1, &["cannot be reviewed"]);
            continue;
        }
        let (review_status, review) = reviewed(log);
        assert_eq!(review_status, status, "{log}");
        let marks = [" true ", " bluff ", " right ", " wrong "];
        let (marked, unmarked): (Vec<_>, Vec<_>) = (replay.lines())
            .filter(|line| line.starts_with("    "))
            .partition(|line| marks.iter().any(|mark| line.contains(mark)));
        for (lines, listed) in [(marked, &review["moves"]), (unmarked, &review["unjudged"])] {
            let played = lines.iter().map(|line| line.split_whitespace().next().unwrap());
            let listed = listed.as_array().unwrap().iter().map(|it| it["move"].as_str().unwrap());
            assert!(played.eq(listed), "{log}");
        }
        for found in moves(&review) {
            let cost = found["cost"].as_f64().unwrap();
            assert!((0.0..=1.0).contains(&cost), "{log}: {found}");
            assert!(cost == 0.0 || found["move"] != found["best"], "{log}: {found}");
            assert!(found["round"].as_u64() > Some(0) && found["seat"].is_u64(), "{log}: {found}");
            judged += 1;
        }
    }
    assert!(judged > 300, "{judged}");
}

#[test]
fn it_leads_with_the_three_costliest_moves_of_the_chosen_player() {
    let (_, review) = reviewed(&log("rules-perudo"));
    let name = review["players"][1]["name"].as_str().unwrap();
    let mut own: Vec<_> = moves(&review).iter().filter(|it| it["seat"] == 1).collect();
    own.sort_by(|a, b| b["cost"].as_f64().partial_cmp(&a["cost"].as_f64()).unwrap());

    let (status, said) = run(&["review", &log("rules-perudo"), "--player", &name.to_uppercase()]);
    let lines: Vec<_> = said.lines().collect();
    assert_eq!((status, lines[2]), (0, format!("{name}'s costliest moments").as_str()));
    for (place, found) in (1..=3).zip(&own) {
        let start = format!("   {place}. In round {}, ", found["round"]);
        assert!(lines[2 + place].starts_with(&start), "{found} {said}");
    }
    let is_row = |line: &&&str| line.ends_with('%') && line.matches('%').count() == 3;
    assert_eq!(lines.iter().filter(is_row).count(), own.len());
    assert_eq!(run(&["review", &log("rules-perudo"), "--player", "1"]).1, said);
    assert!(run(&["review", &log("rules-perudo")]).1.contains("Everyone's costliest moments"));

    let home = tempfile::tempdir().unwrap();
    support::refuses(home.path(), &["review", &log("calza"), "--player", "Zed"], 2, &["everyone"]);
}

#[test]
fn it_says_what_it_cannot_judge_and_keeps_players_text_harmless() {
    let (status, said) = run(&["review", &log("header-only")]);
    assert!(status == 3 && said.contains("nothing to judge"), "{said}");
    assert!(run(&["review", &log("timeout-reveal")]).1.contains("cups were never revealed"));
    let (_, said) = run(&["review", &log("hostile-text")]);
    assert!(said.contains("Every move") && !said.contains(|c: char| c.is_control() && c != '\n'));
}

#[test]
fn a_log_as_people_save_it_gives_the_same_review() {
    let folder = tempfile::tempdir().unwrap();
    let (clean, saved) = (log("v2-ones-wild"), folder.path().join("my game.JSONL"));
    let text = fs::read_to_string(&clean).unwrap().replace('\n', " \r\n\r\n");
    fs::write(&saved, format!("\u{feff}{text}")).unwrap();
    let review = reviewed(&clean);
    assert_eq!(reviewed(saved.to_str().unwrap()), review);
    assert_eq!(reviewed(folder.path().to_str().unwrap()), review);
    let mut piped = support::command(folder.path());
    piped.args(["review", "-", "--ui", "json"]).stdin(fs::File::open(&saved).unwrap());
    assert_eq!(outcome(piped.output().unwrap()).1.parse::<Value>().unwrap(), review.1);
}

#[test]
fn a_game_is_found_by_its_id_and_is_about_the_player_whose_home_this_is() {
    let home = tempfile::tempdir().unwrap();
    let mut player = Process::json(home.path(), &["play", "--dice", "2", "--name", "Ann"]);
    let id = player.event("start")["game"].as_str().unwrap()[..8].to_uppercase();
    let log = player.finish()["log"].as_str().unwrap().to_owned();
    let first_lines = |home: &Path, log: &str| {
        let (_, said) = outcome(support::run(home, &["review", log]));
        said.lines().take(3).collect::<String>()
    };
    assert!(first_lines(home.path(), &id).ends_with("for AnnYour costliest moments"));
    // A guest has no lasting key, and is known by the name of the log.
    fs::remove_file(home.path().join("identity.json")).unwrap();
    assert!(first_lines(home.path(), &id).ends_with("for AnnYour costliest moments"));
    assert!(first_lines(tempfile::tempdir().unwrap().path(), &log).contains("for everyone"));
    support::refuses(home.path(), &["review", "0123456789abcdef"], 1, &["no game with that id"]);
}
