//! Before the game.

use serde_json::Value;

use crate::support::{Process, agree};

fn holds(names: &'static [&'static str]) -> impl Fn(&Value) -> bool {
    move |event| {
        let players = event["players"].as_array().into_iter().flatten();
        event["event"] == "lobby" && players.map(|player| &player["name"]).eq(names)
    }
}

#[test]
fn a_lobby_survives_people_who_come_and_go_and_starts_when_all_are_ready() {
    let home = tempfile::tempdir().unwrap();
    let mut ann = Process::json(home.path(), &["new", "--name", "Ann", "--dice", "1"]);
    let invite = ann.invite();
    let join = |name| Process::json(home.path(), &["join", &invite, "--name", name]);

    let mut bob = join("Bob");
    ann.until(holds(&["Ann", "Bob"]));
    let mut cat = join("Cat");
    ann.until(holds(&["Ann", "Bob", "Cat"]));
    bob.send("/leave");
    assert_eq!(bob.exit().0, Some(0));
    ann.until(holds(&["Ann", "Cat"]));
    cat.kill();
    ann.until(holds(&["Ann"]));

    let mut dan = join("Dan");
    dan.send("/say hello\n/ready");
    assert_eq!(ann.event("chat")["text"], "hello");
    ann.send("/ready");
    assert_eq!(dan.event("start")["seat"], 1);
    let dan = std::thread::spawn(move || dan.finish());
    agree(&[ann.finish(), dan.join().unwrap()]);
}

#[test]
fn the_organiser_removes_someone_and_adds_a_bot() {
    let home = tempfile::tempdir().unwrap();
    let mut ann = Process::json(home.path(), &["new", "--name", "Ann", "--dice", "1"]);
    let mut bob = Process::json(home.path(), &["join", &ann.invite(), "--name", "Bob"]);
    ann.until(holds(&["Ann", "Bob"]));
    ann.send("/remove bob");
    let (status, said) = bob.exit();
    assert!(status == Some(1) && said.contains("removed"), "{said}");

    ann.send("/bot deckhand");
    ann.until(holds(&["Ann", "Deckhand Salt"]));
    ann.send("/ready");
    agree(&[ann.finish()]);
}

#[test]
fn a_guest_is_told_when_the_organiser_leaves() {
    let home = tempfile::tempdir().unwrap();
    let mut ann = Process::json(home.path(), &["new", "--name", "Ann"]);
    let mut bob = Process::json(home.path(), &["join", &ann.invite(), "--name", "Bob"]);
    bob.until(holds(&["Ann", "Bob"]));
    ann.end_input();
    let (status, said) = bob.exit();
    assert!(status == Some(1) && said.contains("the organiser left"), "{said}");
    assert_eq!(ann.exit().0, Some(0));
}
