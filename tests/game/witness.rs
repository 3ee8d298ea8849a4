//! An appointed witness between real processes: a friend, and a relay.

use std::path::Path;

use serde_json::Value;
use tempfile::TempDir;

use crate::support::{Process, refuses, run, verify};

const TABLE: [&str; 4] = ["new", "--players", "2", "--with-witness"];

struct HeadsUp {
    homes: TempDir,
    invite: String,
    players: Vec<Process>,
}

impl HeadsUp {
    /// Two programs in a lobby that keeps a place for a witness.
    fn open(flags: &[&str]) -> Self {
        let homes = tempfile::tempdir().unwrap();
        let args = [&TABLE[..], &["--turn-time", "2"], flags].concat();
        let mut organiser = Process::json(&homes.path().join("0"), &args);
        let invite = organiser.invite();
        assert_eq!(organiser.event("lobby").get("witness"), Some(&Value::Null));
        let guest = Process::json(&homes.path().join("1"), &["join", &invite]);
        organiser.until(|event| event["players"][1].is_object());
        Self { homes, invite, players: vec![organiser, guest] }
    }

    /// Waits until both players have the dice, and returns the seat that is to move.
    fn mover(&mut self) -> usize {
        self.players[1].event("turn");
        self.players[0].event("turn")["seat"].as_u64().unwrap() as usize
    }

    /// Checks that the other seat wins on a timeout, and returns its log.
    fn is_lost_by(&mut self, quitter: usize) -> String {
        let stayer = &mut self.players[1 - quitter];
        assert_eq!(stayer.event("out")["reason"], "timeout");
        let log = stayer.event("end")["log"].as_str().unwrap().to_owned();
        let verdict = verify(&log);
        assert_eq!(
            (&verdict["verdict"], &verdict["winner"]),
            (&"valid".into(), &(1 - quitter).into())
        );
        log
    }
}

fn said(home: &Path, args: &[&str]) -> String {
    let output = run(home, args);
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn relay(home: &Path, listen: &str, flags: &[&str]) -> (Process, String) {
    let mut relay = Process::start(home, &[&["relay", "--listen", listen], flags].concat());
    let address = relay.line_with("/p2p/");
    (relay, address)
}

const ANY_PORT: &str = "/ip4/127.0.0.1/tcp/0";

#[test]
fn whoever_walks_out_loses_before_a_witness_who_needs_no_input() {
    let mut table = HeadsUp::open(&[]);
    let home = table.homes.path().join("witness");
    let mut witness = Process::json(&home, &["witness", &table.invite, "--name", "Wyn"]);
    witness.end_input();
    let start = witness.event("start");
    assert_eq!((&start["seat"], &start["witness"]["seat"]), (&2.into(), &2.into()));
    assert_eq!(start["players"].as_array().unwrap().len(), 2);
    assert!(witness.event("round")["cup"].is_null());
    let quitter = table.mover();
    table.players[quitter].kill();
    let log = table.is_lost_by(quitter);
    assert_eq!(witness.finish()["winner"], 1 - quitter);

    assert!(said(&home, &["verify", &log]).contains("Wyn (the witness"));
    assert!(said(&home, &["replay", &log]).contains("Wyn (the witness)"));
    let page = home.join("replay.html");
    said(&home, &["replay", &log, "--html", page.to_str().unwrap()]);
    assert!(std::fs::read_to_string(page).unwrap().contains("2 players"));
    let history = said(&home, &["history"]).split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(history.contains("Wyn was the witness"), "{history}");
}

#[test]
fn a_person_who_witnesses_resumes_is_warned_before_leaving_and_is_asked() {
    let mut table = HeadsUp::open(&[]);
    let home = table.homes.path().join("witness");
    let mut witness = Process::start(&home, &["witness", &table.invite]);
    witness.line_with("You hold no dice");
    let quitter = table.mover();
    witness.kill();
    let mut witness = Process::start(&home, &["resume"]);
    witness.line_with("Type /wait to wait, or /out to put them out.");
    table.players[quitter].kill();
    witness.send("/leave");
    witness.line_with("type /leave again");
    witness.send("/say time");
    assert_eq!(table.players[1 - quitter].event("chat")["seat"], 2);
    witness.send("/out");
    table.is_lost_by(quitter);
}

#[test]
fn a_relay_witnesses_for_an_organiser_who_asks_and_returns_after_a_restart() {
    let home = tempfile::tempdir().unwrap();
    let (mut first, address) = relay(home.path(), ANY_PORT, &["--witness"]);
    let mut table = HeadsUp::open(&["--relay", &address]);
    assert_eq!(table.players[0].event("start")["witness"]["name"], "Relay");
    // The mover stays in reach. One who vanished with the relay might only have given up waiting.
    let late = table.mover();
    first.kill();
    let _second = relay(home.path(), address.split_once("/p2p/").unwrap().0, &["--witness"]);
    table.is_lost_by(late);
}

#[test]
fn a_relays_witness_waits_for_as_long_as_the_player_does() {
    let home = tempfile::tempdir().unwrap();
    let (_relay, address) = relay(home.path(), ANY_PORT, &["--witness"]);
    let mut table = HeadsUp::open(&["--relay", &address]);
    let late = table.mover();
    // With its own clock stopped, the other player neither accuses nor suspends, and the late one
    // gives up first.
    table.players[1 - late].send("/pause");
    table.players[late].event("suspended");
    assert_eq!(table.players[late].seen("accused"), Vec::<Value>::new());
    table.players[1 - late].send("/ready");
    table.is_lost_by(late);
}

#[test]
fn a_relay_that_does_not_witness_or_has_no_room_says_so() {
    let home = tempfile::tempdir().unwrap();
    let ask = |address: &str| {
        let mut organiser =
            Process::json(home.path(), &[&TABLE[..], &["--relay", address]].concat());
        let is_refusal = |event: &Value| event["text"].to_string().contains("sends no witness");
        let answer = organiser.until(|event| event["witness"].is_object() || is_refusal(event));
        (organiser, answer["witness"].is_object())
    };
    let (_plain, address) = relay(&home.path().join("plain"), ANY_PORT, &[]);
    assert!(!ask(&address).1);
    let (_relay, address) = relay(home.path(), ANY_PORT, &["--witness"]);
    let organisers = [(); 5].map(|()| ask(&address));
    assert_eq!(organisers.map(|(_, witnessed)| witnessed), [true, true, true, true, false]);
}

#[test]
fn a_witness_is_refused_where_no_place_is_kept() {
    let home = tempfile::tempdir().unwrap();
    let mut organiser = Process::json(home.path(), &["new"]);
    refuses(home.path(), &["witness", &organiser.invite()], 1, &["no place", "--with-witness"]);
    assert!(organiser.event("lobby").get("witness").is_none());
    refuses(home.path(), &["new", "--with-witness", "--no-witness"], 2, &["--no-witness"]);
}
