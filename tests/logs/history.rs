//! `liars-dice history`

use std::{
    fs,
    path::Path,
    time::{Duration, SystemTime},
};

use serde_json::{Value, json};

use crate::{frozen, log, outcome, support};

pub fn history(home: &Path) -> Value {
    let (status, said) = outcome(support::run(home, &["history", "--json"]));
    assert_eq!(status, 0);
    said.parse().unwrap()
}

/// Files a frozen log as if `seat` had written it.
pub fn file_as(home: &Path, vector: &str, seat: usize) -> std::path::PathBuf {
    let text = fs::read_to_string(log(vector)).unwrap();
    let header: Value = text.lines().next().unwrap().parse().unwrap();
    let [game, key] =
        [&header["game"], &header["players"][seat]["key"]].map(|v| v.as_str().unwrap());
    let path = home.join(format!("logs/{game:.16}-{key:.16}.jsonl"));
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(&path, text).unwrap();
    path
}

#[test]
fn an_empty_home_says_how_to_start() {
    let home = tempfile::tempdir().unwrap();
    let (status, said) = outcome(support::run(home.path(), &["history"]));
    assert!(status == 0 && said.contains("liars-dice play"), "{said}");
    assert_eq!(history(home.path())["games"], json!([]));
}

#[test]
fn a_game_just_played_joins_the_unfinished_one() {
    let home = frozen::home();
    // Dates are whole seconds, and the copy may share its second with the game that follows.
    for file in home.path().join("games").read_dir().unwrap() {
        let file = fs::File::options().write(true).open(file.unwrap().path()).unwrap();
        file.set_modified(SystemTime::UNIX_EPOCH + Duration::from_secs(1 << 30)).unwrap();
    }
    let play = ["play", "--bot", "bosun", "--dice", "1", "--wager", "the rum"];
    let mut game = support::Process::json(home.path(), &play);
    let winner = game.event("end")["winner"].clone();
    game.exit();

    let found = history(home.path());
    let games = found["games"].as_array().unwrap();
    let told: Vec<_> =
        games.iter().map(|g| json!([g["winner"], g["resumable"], g["seat"]])).collect();
    assert_eq!(told, [json!([winner, false, 0]), json!([null, true, 0])]);
    assert_eq!(found["wagers"][0]["you_owe"], winner != 0);
    let said = outcome(support::run(home.path(), &["history"])).1;
    assert!(said.contains("liars-dice resume ") && said.contains(": the rum"), "{said}");
}

#[test]
fn the_cache_follows_the_logs_and_can_be_lost() {
    let folder = tempfile::tempdir().unwrap();
    let (home, cache) = (folder.path(), folder.path().join("history-cache-1.json"));
    let pirates = file_as(home, "rules-pirates", 1);
    file_as(home, "rules-classic", 1);
    let first = history(home);
    assert_eq!(
        json!([first["players"][0]["name"], first["players"][0]["games"]]),
        json!(["Bo", 2])
    );

    let cached = fs::read_to_string(&cache).unwrap();
    fs::write(&cache, cached.replace("\"Bo\"", "\"Cached\"")).unwrap();
    assert_eq!(history(home)["players"][0]["name"], "Cached", "known logs are not read again");
    fs::write(&cache, &cached[..100]).unwrap();
    assert_eq!(history(home), first);

    fs::write(&pirates, fs::read_to_string(&pirates).unwrap().replace("Ann", "Annie")).unwrap();
    let after = history(home);
    assert_eq!(after["players"][0]["games"], 1);
    assert!(after["skipped"][0].as_str().unwrap().contains("invalid"));
}

#[cfg(unix)]
#[test]
fn the_cache_is_as_private_as_the_logs() {
    use std::os::unix::fs::PermissionsExt;
    let home = tempfile::tempdir().unwrap();
    file_as(home.path(), "rules-pirates", 1);
    history(home.path());
    let cache = home.path().join("history-cache-1.json").metadata().unwrap();
    assert_eq!(cache.permissions().mode() & 0o077, 0);
}
