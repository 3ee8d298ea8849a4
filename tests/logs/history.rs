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

#[cfg(unix)]
#[test]
fn dates_pick_whole_days_in_the_local_zone() {
    let home = tempfile::tempdir().unwrap();
    // In a zone five hours behind UTC, these are the last second of 14 March 2025 and the next one.
    for (vector, time) in [("rules-pirates", 1_742_014_799), ("rules-classic", 1_742_014_800)] {
        let file = fs::File::options().write(true).open(file_as(home.path(), vector, 1)).unwrap();
        file.set_modified(SystemTime::UNIX_EPOCH + Duration::from_secs(time)).unwrap();
    }
    let said = |flags: &str| {
        let mut command = support::command(home.path());
        outcome(command.env("TZ", "EST5").arg("history").args(flags.split(' ')).output().unwrap()).1
    };
    for (flags, heading, games) in [
        ("--until 14 March 2025", "Games up to 14 March 2025.", (true, false)),
        ("--since 2025-03-15", "Games since 15 March 2025.", (false, true)),
        ("--since 14/3/2025 --until Friday", "Games on 14 March 2025.", (true, false)),
        ("--during 2025-03", "Games from 1 March 2025 to 31 March 2025.", (true, true)),
        ("--during 2024", "No games from 1 January 2024 to 31 December 2024.", (false, false)),
    ] {
        let said = said(flags);
        assert!(said.starts_with(heading), "{flags}: {said}");
        assert_eq!((said.contains("pirates"), said.contains("classic")), games, "{flags}: {said}");
    }
    let refuses = |args: &[&str], words| support::refuses(home.path(), args, 2, words);
    refuses(&["history", "--since", "3/4/2025"], &["--since", "3 April or 4 March"]);
    refuses(&["history", "--since", "2025", "--until", "2024"], &["after --until", "swap"]);
}

#[test]
fn games_against_bots_can_be_left_out() {
    let home = tempfile::tempdir().unwrap();
    let mut game = support::Process::json(home.path(), &["play", "--bot", "bosun", "--dice", "1"]);
    game.event("end");
    game.exit();
    file_as(home.path(), "rules-pirates", 1);
    assert_eq!(history(home.path())["games"].as_array().unwrap().len(), 2);
    let said = outcome(support::run(home.path(), &["history", "--no-bots"])).1;
    assert!(said.starts_with("Games between people.") && said.contains("of 1 finished"), "{said}");
    assert!(!said.contains("(bot)"), "{said}");
}

#[test]
fn the_cache_follows_the_logs_and_can_be_lost() {
    let folder = tempfile::tempdir().unwrap();
    let (home, cache) = (folder.path(), folder.path().join("cache-2/history"));
    let pirates = file_as(home, "rules-pirates", 1);
    file_as(home, "rules-classic", 1);
    let first = history(home);
    assert_eq!(
        json!([first["players"][0]["name"], first["players"][0]["games"]]),
        json!(["Bo", 2])
    );

    let written = cache.metadata().unwrap().modified().unwrap();
    assert_eq!(history(home), first);
    assert_eq!(cache.metadata().unwrap().modified().unwrap(), written, "nothing was judged again");
    let cached = fs::read_to_string(&cache).unwrap();
    fs::write(&cache, cached.replace("\"Bo\"", "\"Cached\"")).unwrap();
    assert_eq!(history(home), first);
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
    let cache = home.path().join("cache-2/history").metadata().unwrap();
    assert_eq!(cache.permissions().mode() & 0o077, 0);
}
