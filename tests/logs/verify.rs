//! `liars-dice verify`

use std::fs::{self, File};

use serde_json::json;

use crate::{json_lines, log, outcome, run, support};

#[test]
fn a_cheat_is_told_from_a_damaged_file() {
    let (status, said) = run(&["verify", &log("cheat-bad-reveal")]);
    assert_eq!(status, 0);
    assert!(said.contains("Round 1: Cy revealed dice that were not a roll they had"), "{said}");

    let (status, said) = run(&["verify", &log("edited-rolls")]);
    assert_eq!(status, 1);
    assert!(said.contains(", round 1: the signature does not match"), "{said}");
    assert!(said.contains("no evidence against any player") && !said.contains("cheat"), "{said}");
}

#[test]
fn standard_input_is_a_log() {
    let home = tempfile::tempdir().unwrap();
    let mut command = support::command(home.path());
    command.args(["verify", "-", "--json"]).stdin(File::open(log("rules-perudo")).unwrap());
    let (status, said) = outcome(command.output().unwrap());
    assert_eq!((status, &json_lines(&said)[0]["verdict"]), (0, &json!("valid")));
    assert_eq!(home.path().read_dir().unwrap().count(), 0, "verifying writes nothing");
}

#[test]
fn a_round_is_worked_out_if_its_cups_were_opened() {
    let (status, said) = run(&["verify", &log("leave"), "--round", "2"]);
    assert!(status == 0 && said.contains("mod 6 + 1 = "), "{said}");
    let home = tempfile::tempdir().unwrap();
    support::refuses(home.path(), &["verify", &log("leave"), "--round", "1"], 2, &["no cups"]);
}

#[test]
fn a_fork_between_two_valid_logs_fails_and_names_the_cheater() {
    let sides = ["verify", &log("fork-side-a"), &log("fork-side-b"), "--json"];
    let (status, said) = run(&sides);
    let findings = json_lines(&said);
    assert_eq!((status, findings.len()), (1, 2));
    for found in findings {
        let told = ["verdict", "fork", "winner", "cheaters"].map(|field| &found[field]);
        assert_eq!(json!(told), json!(["invalid", true, null, [0]]));
    }
    assert!(run(&sides[..3]).1.contains("FORK in round 1: Ann signed both sides"));
}

#[test]
fn a_proof_in_one_log_disqualifies_the_winner_of_another() {
    let folder = tempfile::tempdir().unwrap();
    let foul = fs::read_to_string(log("cheat-disqualified")).unwrap();
    // Without one of the cheater's two commits, the game looks fair.
    let without = |at| foul.lines().enumerate().filter(move |&(line, _)| line != at);
    let hushed = folder.path().join("hushed.jsonl");
    let looks_fair = |&at: &usize| {
        fs::write(&hushed, without(at).map(|(_, line)| format!("{line}\n")).collect::<String>())
            .unwrap();
        support::verify(&hushed)["winner"].is_u64()
    };
    (1..=4).find(looks_fair).unwrap();
    let (_, said) =
        run(&["verify", "--json", hushed.to_str().unwrap(), &log("cheat-disqualified")]);
    let findings = json_lines(&said);
    assert_eq!(
        (&findings[0]["winner"], &findings[0]["cheaters"]),
        (&json!(null), &findings[1]["cheaters"])
    );
}

#[test]
fn a_folder_is_verified_in_order_and_its_worst_log_sets_the_status() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().to_str().unwrap();
    support::refuses(folder.path(), &["verify", path], 1, &["no *.jsonl log"]);
    fs::create_dir(folder.path().join("old")).unwrap();
    fs::write(folder.path().join("notes.txt"), "not a log").unwrap();
    let arrivals = [
        ("passed-on", "a.jsonl", 0),
        ("truncated", "b.JSONL", 3),
        ("edited-name", "old/c.jsonl", 1),
    ];
    for (vector, name, status) in arrivals {
        fs::copy(log(vector), folder.path().join(name)).unwrap();
        assert_eq!(run(&["verify", path]).0, status, "with {name}");
    }
    let findings = json_lines(&run(&["verify", path, "--json"]).1);
    let verdicts: Vec<_> = findings.iter().map(|found| &found["verdict"]).collect();
    assert_eq!(verdicts, ["valid", "unfinished", "invalid"]);
    assert!(run(&["verify", path]).1.contains("are consistent"));
}

#[test]
fn a_missing_file_fails_without_hiding_the_rest() {
    let (status, said) = run(&["verify", "no\u{1b}such.jsonl", &log("calza")]);
    assert_eq!(status, 1);
    assert!(said.contains("cannot be read") && said.contains("The log is valid"), "{said}");
    assert!(!said.contains('\u{1b}'));
}
