//! Spectators.

use crate::support::{Process, Table, agree};

#[test]
fn a_spectator_joins_late_sees_no_cup_early_and_ends_with_a_log_of_its_own() {
    let mut table = Table::start(&[], &[Some("bosun"), None, Some("bosun")]);
    table.players[1].play_until(|event| event["event"] == "reveal");
    let turn = table.players[1].turn();

    let home = tempfile::tempdir().unwrap();
    let mut spectator = Process::json(home.path(), &["watch", &table.invite]);
    assert!(spectator.event("start")["seat"].is_null());
    spectator.send("liar");
    spectator.send("/say psst");
    spectator.end_input();
    assert_eq!(spectator.event("reveal"), table.players[1].seen("reveal")[0]);

    table.players[1].answer(&turn);
    let winner = table.finish(&[0, 1, 2])["winner"].clone();
    assert_eq!(agree(&[spectator.finish()])["winner"], winner);
    assert!(spectator.seen("round").iter().all(|round| round["cup"].is_null()));
    assert!(spectator.seen("turn").iter().all(|turn| turn["legal"].is_null()));
    assert_eq!((spectator.seen("rejected").len(), table.players[0].seen("chat").len()), (1, 0));
    assert_eq!(spectator.seen("spectator_chat")[0]["text"], "psst");
}

#[cfg(unix)]
#[test]
fn a_frozen_spectator_does_not_hold_up_the_table() {
    let mut table = Table::start(&[], &[Some("bosun"), None]);
    let home = tempfile::tempdir().unwrap();
    let mut spectator = Process::json(home.path(), &["watch", &table.invite]);
    spectator.event("round");
    spectator.signal("STOP");
    table.finish(&[0, 1]);
}
