//! Players who leave, vanish or stall.

use serde_json::{Value, json};

use crate::support::{Table, verify};

/// Long enough that nobody who is playing is timed out on a loaded machine.
const TURN_TIME: [&str; 2] = ["--turn-time", "5"];

fn out(seat: usize, reason: &str) -> Value {
    json!({"event": "out", "seat": seat, "reason": reason})
}

#[test]
fn the_others_finish_when_the_organiser_is_killed_and_it_is_told_why_on_returning() {
    let mut table = Table::start(&TURN_TIME, &[None, None, Some("bosun")]);
    table.players[0].kill();
    table.players[1].play_until(|event| *event == out(0, "timeout"));

    let returned = table.resume(0, &[]);
    assert_eq!(returned.event("out"), out(0, "timeout"));
    assert!(returned.event("end")["winner"].is_null());
    assert_ne!(table.finish(&[1, 2])["winner"], 0);
}

#[test]
fn one_who_leaves_is_put_out_with_no_clock() {
    let mut table =
        Table::start(&["--turn-time", "0", "--dice", "2"], &[Some("bosun"), None, Some("bosun")]);
    table.players[1].send("/leave");
    assert!(table.players[1].event("end")["winner"].is_null());
    assert_eq!(table.players[1].exit().0, Some(0));
    table.finish(&[0, 2]);
    assert_eq!(table.players[0].seen("out")[0], out(1, "left"));
}

#[test]
fn two_of_three_leave_at_once() {
    let mut table = Table::start(&["--turn-time", "0"], &[None, None, Some("bosun")]);
    table.players[0].send("/leave");
    table.players[1].send("/leave");
    assert_eq!(table.finish(&[2])["winner"], 2);
}

/// Three play one die each until one is out. Returns that witness, and then the two players.
fn down_to_two(terms: &[&str]) -> (Table, [usize; 3]) {
    let mut table = Table::start(&[&["--dice", "1"], terms].concat(), &[None; 3]);
    let first = table.players[0].event("turn")["seat"].as_u64().unwrap() as usize;
    table.players[first].send("1x2");
    table.players[(first + 1) % 3].send("liar");
    let witness = table.players[0].event("out")["seat"].as_u64().unwrap() as usize;
    for player in &mut table.players {
        player.until(|event| event["round"] == 2);
    }
    (table, [witness, (witness + 1) % 3, (witness + 2) % 3])
}

#[test]
fn a_heads_up_quitter_is_dropped_with_the_witness() {
    let (mut table, [witness, quitter, stayer]) = down_to_two(&TURN_TIME);
    table.players[quitter].kill();
    assert_eq!(table.finish(&[witness, stayer])["winner"], stayer);
    assert_eq!(table.players[stayer].seen("out")[1], out(quitter, "timeout"));
}

#[test]
fn a_heads_up_quit_with_no_witness_suspends_the_game() {
    let (mut table, [_, quitter, stayer]) = down_to_two(&["--turn-time", "5", "--no-witness"]);
    table.players[quitter].kill();
    let suspended = table.players[stayer].play_until(|event| event["event"] == "suspended");
    assert!(suspended["reason"].to_string().contains("liars-dice resume"));
    assert_eq!(table.players[stayer].exit().0, Some(3));
    assert_eq!(verify(suspended["log"].as_str().unwrap())["verdict"], "unfinished");
}

#[test]
fn a_player_with_no_dice_leaves_at_once_and_the_others_finish() {
    let (mut table, [witness, first, second]) = down_to_two(&[]);
    table.players[witness].send("/leave");
    assert!(table.players[witness].event("end")["winner"].is_null());
    assert_eq!(table.players[witness].exit().0, Some(0));
    table.finish(&[first, second]);
}

#[test]
fn a_pause_is_told_to_the_table() {
    let mut table = Table::start(&[], &[None, None]);
    table.players[0].send("/pause");
    assert_eq!(
        table.players[1].event("paused"),
        json!({"event": "paused", "seat": 0, "paused": true})
    );
    table.players[0].send("/ready");
    assert_eq!(table.players[1].event("paused")["paused"], false);
}

#[cfg(unix)]
#[test]
fn a_game_still_ends_if_its_saved_seat_was_deleted() {
    let mut table = Table::start(&["--dice", "1"], &[None, None]);
    let files = table.home(0).join("games").read_dir().unwrap().map(|file| file.unwrap().path());
    // A file with no ending is one that the player is writing just now.
    for file in files.filter(|file| file.extension().is_some()).collect::<Vec<_>>() {
        std::fs::remove_file(file).unwrap();
    }
    table.finish(&[0, 1]);
}

#[test]
fn resume_shows_an_end_that_the_home_already_holds_without_waiting_for_anyone() {
    let mut table = Table::start(&TURN_TIME, &[Some("bosun"), Some("bosun"), None]);
    table.players[2].kill();
    let end = table.finish(&[0, 1]);
    let (log, logs) =
        (std::path::Path::new(end["log"].as_str().unwrap()), table.home(2).join("logs"));
    std::fs::create_dir_all(&logs).unwrap();
    std::fs::copy(log, logs.join(log.file_name().unwrap())).unwrap();
    let returned = table.resume(2, &[]);
    let own = returned.event("end");
    assert_eq!(returned.seen("out").len(), 2);
    assert_eq!(verify(own["log"].as_str().unwrap())["winner"], end["winner"]);
}
