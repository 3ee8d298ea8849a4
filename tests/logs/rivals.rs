//! `verify` and `history` give one result for a game, whatever logs of it they are shown.

use std::{fs, path::Path};

use serde_json::{Value, json};

use crate::{
    history::{file_as, history},
    json_lines, log, outcome, run, support,
};

fn said(home: &Path, args: &[&str]) -> String {
    outcome(support::run(home, args)).1
}

/// The one `result` that every line of `verify --json` carries, which `history` must agree with.
fn result(home: &Path) -> Value {
    let lines = json_lines(&said(home, &["verify", "--json", home.to_str().unwrap()]));
    let result = lines[0]["result"].clone();
    assert!(lines.iter().all(|line| line["result"] == result), "{lines:?}");
    let games = history(home)["games"].clone();
    assert_eq!(games.as_array().unwrap().len(), 1);
    for field in ["winner", "cheaters", "timed_out", "rounds"] {
        assert_eq!(games[0][field], result[field], "{field}");
    }
    assert_eq!(games[0]["disputed"], result["verdict"] == "disputed");
    result
}

#[test]
fn halves_make_a_whole_beside_a_damaged_copy() {
    let folder = tempfile::tempdir().unwrap();
    let (home, whole) = (folder.path(), fs::read_to_string(log("timeout-cut")).unwrap());
    let own = file_as(home, "timeout-cut", 0);
    let expected = result(home);
    assert_eq!(json!([expected["verdict"], expected["timed_out"]]), json!(["won", [2]]));

    let half = |which| {
        let lines = whole.lines().enumerate().filter(|(at, _)| *at == 0 || at % 2 == which);
        lines.map(|(_, line)| format!("{line}\n")).collect::<String>()
    };
    fs::write(&own, half(0)).unwrap();
    assert_eq!(result(home)["verdict"], "unfinished");
    fs::write(home.join("logs/theirs.jsonl"), half(1)).unwrap();
    assert_eq!(result(home), expected);
    fs::write(home.join("logs/damaged.jsonl"), whole.replace("\"cut\"", "\"cat\"")).unwrap();
    assert_eq!(result(home), expected);

    let text = said(home, &["verify", home.to_str().unwrap()]);
    let last = text.lines().last().unwrap();
    assert!(last.starts_with("Game ") && last.contains("rests on a timeout"), "{text}");
    assert!(said(home, &["history"]).contains("timeout"));
}

#[test]
fn a_rival_ending_is_weighed_as_soon_as_it_arrives_and_forgotten_when_it_goes() {
    let folder = tempfile::tempdir().unwrap();
    let home = folder.path();
    file_as(home, "fork-side-a", 1);
    let (alone, before) = (result(home), history(home));
    let rival = file_as(home, "fork-side-b", 2);

    // Seat 0 signed both sides, so only a win by another seat counts.
    let winners =
        ["fork-side-a", "fork-side-b"].map(|side| support::verify(log(side))["winner"].clone());
    let clean: Vec<_> = winners.iter().filter(|winner| **winner != 0).collect();
    let both = result(home);
    assert_eq!(json!([both["cheaters"], both["fork_round"]]), json!([[0], 1]));
    assert_eq!(both["winner"], if let [one] = clean[..] { one.clone() } else { json!(null) });
    assert!(said(home, &["history"]).contains("rival"));

    fs::remove_file(rival).unwrap();
    assert_eq!((result(home), history(home)), (alone, before));
}

#[test]
fn a_log_that_someone_sends_does_not_change_whose_history_it_is() {
    let folder = tempfile::tempdir().unwrap();
    for (own, theirs) in [(0, 1), (1, 0)] {
        let home = folder.path().join(own.to_string());
        let first = file_as(&home, "calza", own);
        assert_eq!(history(&home)["games"][0]["seat"], own);
        let sent = fs::File::options().write(true).open(file_as(&home, "calza", theirs)).unwrap();
        sent.set_modified(
            first.metadata().unwrap().modified().unwrap() - std::time::Duration::from_secs(99),
        )
        .unwrap();
        assert_eq!(history(&home)["games"][0]["seat"], own);
    }
}

#[cfg(unix)]
#[test]
fn a_log_that_is_changed_under_its_old_length_and_date_is_read_again() {
    let folder = tempfile::tempdir().unwrap();
    let (home, path) = (folder.path(), file_as(folder.path(), "calza", 0));
    let date = path.metadata().unwrap().modified().unwrap();
    assert_eq!(history(home)["skipped"], json!([]));
    fs::write(&path, fs::read_to_string(&path).unwrap().replace("\"cut\"", "\"cat\"")).unwrap();
    fs::File::options().write(true).open(&path).unwrap().set_modified(date).unwrap();
    assert_eq!(history(home)["games"], json!([]));
}

#[test]
fn a_log_that_holds_both_sides_of_a_fork_ends_with_the_games_result() {
    let (status, text) = run(&["verify", &log("fork")]);
    assert!(status == 1 && text.lines().last().unwrap().starts_with("Game "), "{text}");
}
