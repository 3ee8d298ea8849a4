//! The JSON stream, and lines from a pipe.

use serde_json::json;

use crate::support::{Process, Table};

/// A heads-up table that the test plays, and the seat that opens.
fn heads_up(terms: &[&str]) -> (Table, usize) {
    let mut table = Table::start(terms, &[None, None]);
    let organiser = table.players[0].event("turn")["seat"].as_u64().unwrap() as usize;
    table.players[1].event("turn");
    (table, organiser)
}

#[test]
fn a_round_is_told_in_the_documented_events() {
    let (mut table, first) = heads_up(&["--rules", "classic", "--dice", "1"]);
    let second = 1 - first;
    let cups = [0, 1].map(|seat| table.players[seat].seen("round")[0]["cup"].clone());
    assert_eq!(
        table.players[0].seen("round"),
        [json!({"event": "round", "round": 1, "dice": [1, 1], "cup": cups[0], "special": false})]
    );
    assert_eq!(table.players[second].seen("turn"), [json!({"event": "turn", "seat": first})]);

    table.players[first].send("Two Sixes\r");
    assert_eq!(
        table.players[second].event("move"),
        json!({"event": "move", "seat": first, "move": "2x6"})
    );
    assert_eq!(
        table.players[second].turn(),
        json!({"event": "turn", "seat": second, "legal": ["liar"]})
    );
    table.players[second].send("DUDO");

    let count = cups.iter().filter(|cup| cup[0] == 6).count();
    let (winner, loser) = if count == 2 { (first, second) } else { (second, first) };
    for player in &mut table.players {
        let reveal = json!({
            "event": "reveal", "round": 1, "cups": cups, "count": count, "loser": loser,
            "losses": [1 - loser, loser],
        });
        assert_eq!(player.event("reveal"), reveal);
        assert_eq!(player.event("out"), json!({"event": "out", "seat": loser, "reason": "dice"}));
        assert_eq!(player.finish()["winner"], winner);
    }
}

#[test]
fn common_hand_reveals_the_hand_and_the_score() {
    let mut table = Table::start(&["--rules", "common-hand", "--hands", "1"], &[None, None]);
    let winner = table.finish(&[0, 1])["winner"].as_u64().unwrap() as usize;
    let reveal = &table.players[0].seen("reveal")[0];
    assert!(reveal["count"].is_null() && reveal.get("hand").is_some(), "{reveal}");
    assert_eq!((&reveal["score"][winner], &reveal["score"][1 - winner]), (&json!(1), &json!(0)));
}

#[test]
fn a_bad_line_is_refused_with_the_lowest_raise_and_costs_no_turn() {
    let (mut table, first) = heads_up(&[]);
    table.players[first].send("3x5");
    let player = &mut table.players[1 - first];
    player.turn();
    for line in [&b"3x4"[..], b"tree fives", b"99x9", b"exact", b"two-pair", b"\xff\xfe\x00"] {
        player.send_bytes(&[line, b"\n\n"].concat());
        let reason = player.event("rejected")["reason"].to_string();
        assert!(reason.contains("lowest legal raise is 3x6"), "{reason}");
    }
    player.send(&"x".repeat(100_000));
    assert!(player.event("rejected")["reason"].to_string().contains("at most 16384 bytes"));
    player.send("2 skulls");
    assert_eq!(player.event("move")["move"], "2x1");
}

#[test]
fn a_move_out_of_turn_waits_in_line_and_chat_passes_it() {
    let (mut table, first) = heads_up(&[]);
    table.players[1 - first].send("6x6\n/say \u{1b}[2Jyour \u{202e}move");
    let chat = table.players[first].event("chat");
    assert_eq!(
        chat,
        json!({"event": "chat", "seat": 1 - first, "text": "\u{fffd}[2Jyour \u{fffd}move"})
    );
    table.players[first].send("1x2");
    table.players[first].turn();
    assert_eq!(table.players[first].seen("move")[1]["move"], "6x6");
}

#[test]
fn chat_past_its_rate_is_refused() {
    let (mut table, _) = heads_up(&[]);
    table.players[0].send(&"/say ho\n".repeat(200));
    assert!(table.players[0].event("rejected")["reason"].to_string().contains("one line a second"));
}

#[test]
fn the_end_of_input_means_leaving_once_the_moves_are_used() {
    let (mut table, first) = heads_up(&[]);
    let second = 1 - first;
    table.players[second].send("2x6");
    table.players[second].end_input();
    table.players[first].send("1x2");
    assert_eq!(
        table.players[first].event("out"),
        json!({"event": "out", "seat": second, "reason": "left"})
    );
    assert_eq!(table.players[first].seen("move")[1]["move"], "2x6");
    assert_eq!(table.finish(&[first])["winner"], first);
    assert!(table.players[second].event("end")["winner"].is_null());
    assert_eq!(table.players[second].exit().0, Some(0));
}

#[test]
fn play_with_no_input_leaves_and_keeps_no_saved_game() {
    let home = tempfile::tempdir().unwrap();
    let mut player = Process::json(home.path(), &["play", "--bots", "4"]);
    player.end_input();
    assert!(player.event("end")["winner"].is_null());
    assert_eq!(player.exit().0, Some(0));
    assert_eq!(home.path().join("games").read_dir().unwrap().count(), 0);
}
