//! Folders, ids and paths as people have them.

use std::{fs, path::Path};

use serde_json::json;

use crate::{
    frozen,
    history::{file_as, history},
    json_lines, log, outcome, support,
};

fn id_of(path: &Path) -> String {
    support::verify(path)["game"].as_str().unwrap().to_owned()
}

#[test]
fn verify_and_replay_take_the_id_that_history_prints() {
    let folder = tempfile::tempdir().unwrap();
    let home = folder.path();
    let id = id_of(&file_as(home, "calza", 0));
    file_as(home, "leave", 0);
    let printed = outcome(support::run(home, &["history"])).1;
    assert!(
        printed.contains(&id[..8]) && printed.lines().all(|line| line.len() <= 74),
        "{printed}"
    );

    for typed in [&id[..8], &id[..4], &id, &id[..8].to_uppercase(), &format!(" {id:.8} ")] {
        let (status, said) = outcome(support::run(home, &["verify", typed, "--json"]));
        assert_eq!((status, &json_lines(&said)[0]["game"]), (0, &json!(id)), "{typed}");
        assert_eq!(outcome(support::run(home, &["replay", typed])).0, 0, "{typed}");
    }

    // A second log is found under any name, and the one that shows the result is replayed.
    let whole = fs::read_to_string(log("calza")).unwrap();
    fs::write(home.join("logs/0 from Bo.jsonl"), &whole[..whole.len() / 2]).unwrap();
    let verified = outcome(support::run(home, &["verify", &id[..8], "--json"])).1;
    assert_eq!(json_lines(&verified).len(), 2);
    for args in [&["replay", &id[..8]][..], &["verify", &id[..8], "--round", "1"]] {
        let (status, said) = outcome(support::run(home, args));
        assert!(status == 0 && said.contains("The log is valid"), "{said}");
    }
}

#[test]
fn an_id_that_is_ambiguous_unknown_or_without_a_log_says_so() {
    let folder = frozen::home();
    let home = folder.path();
    let unfinished = history(home)["games"][0]["game"].as_str().unwrap().to_owned();
    support::refuses(home, &["verify", &unfinished[..8]], 1, &["no log yet", "resume"]);
    support::refuses(home, &["replay", "00000000"], 1, &["lists no game with that id"]);

    let mut first_digits = std::collections::BTreeSet::new();
    let vectors = crate::vectors().join("logs").read_dir().unwrap().map(|f| f.unwrap().path());
    let logs = vectors.filter(|path| path.extension().unwrap() == "jsonl");
    let mut games = std::collections::BTreeSet::new();
    let shared = logs.filter_map(|path| {
        let game = liars_dice_verify::game_of(&fs::read(&path).unwrap()[..])?.to_string();
        fs::create_dir_all(home.join("logs")).unwrap();
        fs::copy(&path, home.join("logs").join(path.file_name().unwrap())).unwrap();
        (games.insert(game.clone()) && !first_digits.insert(game[..1].to_owned())).then_some(game)
    });
    let digit = shared.last().unwrap()[..1].to_owned();
    support::refuses(home, &["verify", &digit], 2, &["several games"]);
}

#[test]
fn what_systems_and_sync_tools_leave_beside_logs_is_no_invalid_log() {
    let folder = tempfile::tempdir().unwrap();
    let (home, logs) = (folder.path(), folder.path().join("logs"));
    let own = file_as(home, "calza", 1);
    let before = history(home);
    let litter = [
        "._game.jsonl",
        ".DS_Store",
        "Thumbs.db",
        "desktop.ini",
        ".stversions/game~20260101-120000.jsonl",
        ".Trash-1000/files/game.jsonl",
        "$Recycle.Bin/S-1-5/$IABCDEF.jsonl",
        "__MACOSX/game.jsonl",
        "@eaDir/game.jsonl",
        "~$game.jsonl",
        "~syncthing~game.jsonl.tmp",
        ".#game.jsonl",
        ".game.jsonl.icloud",
        "game.jsonl~",
        "game.jsonl.crdownload",
        "download.jsonl.part",
        "folder.jsonl/notes.txt",
    ];
    for name in litter {
        fs::create_dir_all(logs.join(name).parent().unwrap()).unwrap();
        fs::write(logs.join(name), b"\0\x05\x16\x07 not a log").unwrap();
    }
    fs::write(logs.join("download.jsonl"), "").unwrap();
    #[cfg(unix)]
    for (target, link) in [("nowhere", "dangling.jsonl"), (".", "loop.jsonl")] {
        std::os::unix::fs::symlink(target, logs.join(link)).unwrap();
    }
    assert_eq!(history(home), before);

    // A conflicted copy is a real log, and it may be the only one left.
    let stem = own.file_stem().unwrap().to_str().unwrap();
    fs::rename(&own, logs.join(format!("{stem} (Bo's conflicted copy 2026-01-01).jsonl"))).unwrap();
    assert_eq!(history(home)["players"], before["players"]);
    let (status, said) = outcome(support::run(home, &["verify", "--json", logs.to_str().unwrap()]));
    assert_eq!((status, json_lines(&said).len()), (0, 1), "{said}");
}

#[cfg(unix)]
#[test]
fn a_tilde_that_no_shell_expanded_is_the_users_folder() {
    let (user, elsewhere) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    fs::copy(log("calza"), user.path().join("game.jsonl")).unwrap();
    let all: [&[&str]; 3] = [
        &["verify", "~"],
        &["verify", "~/game.jsonl"],
        &["replay", "~/game.jsonl", "--html=~/a.html"],
    ];
    for args in all {
        let mut command = support::command(elsewhere.path());
        command.env("HOME", user.path()).current_dir(elsewhere.path()).args(args);
        assert_eq!(outcome(command.output().unwrap()).0, 0, "{args:?}");
    }
    assert!(user.path().join("a.html").exists());
}
