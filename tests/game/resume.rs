//! Coming back after a crash.

use std::{fs, path::Path};

use serde_json::json;

use crate::support::{Process, Table, agree, refuses};

fn nobody_was_dropped(table: &Table, seat: usize) {
    let outs = table.players[seat].seen("out");
    assert!(outs.iter().all(|out| out["reason"] == "dice"), "{outs:?}");
}

fn journal(home: &Path) -> std::path::PathBuf {
    let mut files = home.join("games").read_dir().unwrap().map(|entry| entry.unwrap().path());
    files.find(|path| path.extension().is_some_and(|ending| ending == "journal")).unwrap()
}

#[test]
fn a_killed_player_returns_to_the_same_seat_and_dice_at_a_new_address() {
    let mut table = Table::start(&[], &[Some("bosun"), None, Some("bosun")]);
    let turn = table.players[1].turn();
    let round = table.players[1].seen("round").pop().unwrap();
    table.players[1].kill();

    let back = table.resume(1, &["--listen", "/ip4/127.0.0.1/tcp/0"]);
    assert_eq!(back.event("start")["seat"], 1);
    assert_eq!(back.event("round"), round);
    assert_eq!(back.turn(), turn);
    back.answer(&turn);
    table.finish(&[0, 1, 2]);
    nobody_was_dropped(&table, 0);
}

#[test]
fn a_player_killed_again_and_again_never_signs_twice() {
    let mut table = Table::start(&["--turn-time", "0"], &[Some("bosun"), None, None]);
    let mut steady = table.players.pop().unwrap();
    let steady = std::thread::spawn(move || steady.finish());
    // Four lost dice at most leave this seat in the game, however the kills fall.
    for delay in 0..4 {
        let player = &mut table.players[1];
        let turn = player.turn();
        player.answer(&turn);
        (0..delay % 2).for_each(|_| drop(player.line()));
        player.kill();
        table.resume(1, &[]);
    }
    let verdict = table.finish(&[0, 1]);
    assert_eq!(
        (&verdict["cheaters"], &verdict["winner"]),
        (&json!([]), &steady.join().unwrap()["winner"])
    );
    nobody_was_dropped(&table, 0);
}

#[test]
fn everyone_stops_and_comes_back_and_no_clock_runs_meanwhile() {
    let mut table = Table::start(&["--dice", "2"], &[None; 3]);
    for player in &mut table.players {
        player.event("round");
    }
    table.players.iter_mut().for_each(Process::kill);

    assert_eq!(table.resume(2, &[]).event("absent")["seats"], json!([0, 1]));
    table.resume(0, &[]);
    table.players[2].until(|event| *event == json!({"event": "absent", "seats": [1]}));
    table.resume(1, &[]);
    for player in &mut table.players {
        player.send("/say back");
    }
    // A turn that was told while waiting has been read already.
    if let Some(turn) =
        table.players[2].seen("turn").into_iter().find(|turn| turn["legal"].is_array())
    {
        table.players[2].answer(&turn);
    }
    table.finish(&[0, 1, 2]);
    nobody_was_dropped(&table, 2);
}

#[test]
fn a_fresh_invite_reunites_players_whose_addresses_have_all_changed() {
    let mut table = Table::start(&["--dice", "1"], &[None; 2]);
    table.players.iter_mut().for_each(Process::kill);
    let elsewhere = ["--listen", "/ip4/127.0.0.1/tcp/0"];
    let invite = table.resume(0, &elsewhere).invite();
    table.resume(1, &[&elsewhere[..], &["--invite", &invite]].concat());
    table.finish(&[0, 1]);
}

#[test]
fn a_game_against_bots_resumes_with_its_bots() {
    let home = tempfile::tempdir().unwrap();
    let mut player = Process::json(home.path(), &["play", "--dice", "2"]);
    player.turn();
    player.kill();
    agree(&[Process::json(home.path(), &["resume"]).finish()]);
    refuses(home.path(), &["resume"], 1, &["no unfinished game"]);
}

#[test]
fn a_name_picks_among_the_seats_of_one_home_and_a_running_seat_is_refused() {
    let home = tempfile::tempdir().unwrap();
    let mut ann = Process::json(home.path(), &["new", "--players", "2", "--name", "Ann"]);
    let mut guest = Process::json(home.path(), &["join", &ann.invite(), "--name", "Bob"]);
    let start = guest.event("start");
    ann.event("start");
    refuses(home.path(), &["resume"], 1, &["another process"]);
    ann.kill();
    guest.kill();
    assert_eq!(Process::json(home.path(), &["resume", "--name", "bob"]).event("start"), start);
}

#[test]
fn an_old_backup_refuses_to_sign() {
    let mut table = Table::start(&["--turn-time", "0"], &[Some("bosun"), None]);
    let turn = table.players[1].turn();
    let path = journal(&table.home(1));
    table.players[1].kill();
    let backup = fs::read(&path).unwrap();

    table.resume(1, &[]).turn();
    table.players[1].answer(&turn);
    table.players[0].until(|event| event["event"] == "move" && event["seat"] == 1);
    table.players[1].kill();
    fs::write(&path, backup).unwrap();

    let (status, said) = table.resume(1, &[]).exit();
    assert!(status == Some(1) && said.contains("old backup"), "{said}");
    assert!(table.players[1].seen("turn").iter().all(|turn| turn["legal"].is_null()));
}

#[test]
fn a_torn_last_write_is_dropped_and_other_damage_is_named() {
    let home = tempfile::tempdir().unwrap();
    let mut ann = Process::json(home.path(), &["new", "--players", "2", "--dice", "1"]);
    let elsewhere = tempfile::tempdir().unwrap();
    let mut bob = Process::json(elsewhere.path(), &["join", &ann.invite(), "--bot", "bosun"]);
    ann.turn();
    ann.kill();
    let path = journal(home.path());
    let whole = fs::read(&path).unwrap();

    let mut damaged = whole.clone();
    damaged[40] ^= 1;
    fs::write(&path, &damaged).unwrap();
    refuses(home.path(), &["resume"], 1, &["damaged", "backup"]);
    assert_eq!(fs::read(&path).unwrap(), damaged);

    fs::write(&path, [&whole[..], &whole[..50]].concat()).unwrap();
    agree(&[Process::json(home.path(), &["resume"]).finish(), bob.finish()]);
}

#[cfg(unix)]
#[test]
fn ctrl_c_says_how_to_come_back() {
    let home = tempfile::tempdir().unwrap();
    let mut player = Process::json(home.path(), &["play"]);
    player.turn();
    player.signal("INT");
    let reason = player.event("suspended")["reason"].to_string();
    assert!(reason.contains("liars-dice resume --home"), "{reason}");
    assert_eq!(player.exit().0, Some(3));
    Process::json(home.path(), &["resume"]).turn();
}

#[cfg(unix)]
#[test]
fn a_full_disk_stops_the_peer_before_it_sends() {
    let (home, elsewhere) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let mut ann = Process::json(
        elsewhere.path(),
        &["new", "--players", "2", "--turn-time", "0", "--bot", "bosun"],
    );
    // No file may pass 4 KiB, which the journal does in a game of five rounds or more.
    let mut cramped = std::process::Command::new("sh");
    cramped.args([
        "-c",
        r#"trap "" XFSZ; ulimit -f 8; exec "$@""#,
        "sh",
        env!("CARGO_BIN_EXE_liars-dice"),
    ]);
    cramped.args([
        "join",
        &ann.invite(),
        "--bot",
        "bosun",
        "--ui",
        "json",
        "--network",
        "loopback",
        "--home",
    ]);
    let (status, said) = Process::spawn(cramped.arg(home.path())).exit();
    assert!(
        status == Some(1) && said.contains("disk is full") && said.contains("resume"),
        "{said}"
    );

    // Had anything been sent that the journal lacks, this peer would now refuse to sign.
    let ends = [Process::json(home.path(), &["resume"]).finish(), ann.finish()];
    assert_eq!(agree(&ends)["cheaters"], json!([]));
}

#[test]
fn a_new_table_is_saved_and_logged_as_version_3_and_resumes() {
    let mut table = Table::start(&["--rules", "ones-wild", "--dice", "6"], &[Some("bosun"), None]);
    let turn = table.players[1].turn();
    table.players[1].kill();
    let card = fs::read_to_string(journal(&table.home(1)).with_extension("json")).unwrap();
    assert!(card.contains(r#""format": 3"#), "{card}");

    let back = table.resume(1, &[]);
    assert_eq!(back.turn(), turn);
    back.answer(&turn);
    table.finish(&[0, 1]);
    let end = table.players[1].seen("end").pop().unwrap();
    assert!(fs::read_to_string(end["log"].as_str().unwrap()).unwrap().contains(r#""version":3,"#));
}
