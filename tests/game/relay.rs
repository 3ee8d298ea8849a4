//! `relay` and `doctor`.

use std::{path::Path, thread};

use crate::support::{Process, agree, refuses, run};

const ANY_PORT: &str = "/ip4/127.0.0.1/tcp/0";

/// A relay, and the one address that it prints.
fn relay(home: &Path, flags: &[&str]) -> (Process, String) {
    let mut relay = Process::start(home, &[&["relay", "--listen", ANY_PORT], flags].concat());
    let address = relay.line_with("/p2p/");
    (relay, address)
}

fn id(address: &str) -> &str {
    address.rsplit_once("/p2p/").unwrap().1
}

#[test]
fn players_with_no_port_of_their_own_meet_by_the_code_and_play_through_a_relay() {
    let home = tempfile::tempdir().unwrap();
    let (_relay, address) = relay(home.path(), &[]);
    let circuit = format!("{address}/p2p-circuit");
    let seat = |words: &[&str]| {
        let flags = ["--relay", &address, "--listen", &circuit, "--bot", "bosun"];
        Process::json(home.path(), &[words, &flags].concat())
    };
    let mut players = vec![seat(&["new", "--players", "3", "--dice", "2"])];
    let invite = players[0].event("invite");
    let code = invite["code"].as_str().unwrap();
    players.extend([seat(&["join", code]), seat(&["join", code])]);

    let ends: Vec<_> = thread::scope(|scope| {
        let games: Vec<_> = players.iter_mut().map(|p| scope.spawn(|| p.finish())).collect();
        games.into_iter().map(|game| game.join().unwrap()).collect()
    });
    agree(&ends);
    let links = players[1].seen("link");
    assert!(links.iter().any(|link| link["route"] == "relayed"));
    assert!(links.iter().all(|link| link["route"] != "direct"));
}

#[test]
fn a_relay_keeps_its_identity_prints_its_external_address_and_runs_once_in_a_home() {
    let home = tempfile::tempdir().unwrap();
    let (mut first, before) = relay(home.path(), &[]);
    refuses(home.path(), &["relay", "--listen", ANY_PORT], 1, &["already running", "--home"]);
    first.kill();
    let (_second, after) = relay(home.path(), &["--external", "/ip4/127.0.0.2/tcp/4747"]);
    assert_eq!(after, format!("/ip4/127.0.0.2/tcp/4747/p2p/{}", id(&before)));
}

#[test]
fn addresses_that_cannot_work_are_refused_with_the_next_step() {
    let home = tempfile::tempdir().unwrap();
    let nobody = ["relay", "--listen", ANY_PORT, "--external", "/ip4/127.0.0.1/udp/4747"];
    refuses(home.path(), &nobody, 1, &["quic-v1"]);
    refuses(home.path(), &["new", "--relay", "/ip4/127.0.0.1/tcp/4747"], 1, &["/p2p/<id>"]);
}

#[test]
fn the_doctor_reports_a_relay_that_works_and_one_that_has_stopped() {
    let home = tempfile::tempdir().unwrap();
    let (mut relay, address) = relay(home.path(), &[]);
    let report =
        || String::from_utf8(run(home.path(), &["doctor", "--relay", &address]).stdout).unwrap();
    let up = report();
    assert!(up.contains("127.0.0.1") && up.contains("finds a table by its code"), "{up}");
    relay.kill();
    let down = report();
    assert!(
        down.contains("does not answer") && down.contains("Check that the relay is running"),
        "{down}"
    );
}
