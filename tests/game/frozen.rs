//! Processes that are stopped, as by a closed lid, and go on later.

use std::{thread, time::Duration};

use serde_json::Value;

use crate::support::{Process, Table, agree};

const TURN_TIME: [&str; 2] = ["--turn-time", "5"];

/// Longer than a turn. Nothing can be waited for instead, since every process is stopped.
const NAP: Duration = Duration::from_secs(8);

#[test]
fn a_table_that_is_frozen_for_longer_than_a_turn_wakes_with_nobody_put_out() {
    let mut table = Table::start(&[&TURN_TIME[..], &["--dice", "1"]].concat(), &[None; 3]);
    let turns: Vec<_> = table.players.iter_mut().map(|player| player.event("turn")).collect();
    let mover = turns[0]["seat"].as_u64().unwrap() as usize;
    table.players.iter().for_each(|player| player.signal("STOP"));
    thread::sleep(NAP);
    table.players.iter().for_each(|player| player.signal("CONT"));

    // A line that has reached everyone shows that each has been awake long enough to accuse.
    for speaker in 0..3 {
        table.players[speaker].send("/say awake");
        table.players.iter_mut().for_each(|player| drop(player.event("chat")));
    }
    table.players[mover].answer(&turns[mover]);
    table.finish(&[0, 1, 2]);
    assert_eq!(table.players[0].seen("accused"), Vec::<Value>::new());
}

#[test]
fn a_frozen_player_is_not_put_out_by_their_own_bots() {
    let home = tempfile::tempdir().unwrap();
    let mut player =
        Process::json(home.path(), &[&["play", "--dice", "1"], &TURN_TIME[..]].concat());
    let turn = player.turn();
    player.signal("STOP");
    thread::sleep(NAP);
    player.signal("CONT");
    player.send("/say awake");
    player.event("chat");
    player.answer(&turn);
    agree(&[player.finish()]);
    assert_eq!(player.seen("accused"), Vec::<Value>::new());
}
