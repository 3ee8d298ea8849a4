//! Whole games.

use std::{
    fs,
    path::Path,
    process::Command,
    thread,
    time::{Duration, Instant},
};

use liars_dice::rules::RuleSet;
use tempfile::tempdir;

use crate::pty::{Pty, game};

const UP: &str = "\x1b[A";
const DOWN: &str = "\x1b[B";
const LEFT: &str = "\x1b[D";

/// Opens with the arrows, calls every bid a lie and skips every reveal, until the placings show.
pub fn play_out(players: &mut [&mut Pty]) {
    let give_up = Instant::now() + Duration::from_secs(240);
    while !players.iter().all(|pty| pty.text().contains("r rematch")) {
        assert!(Instant::now() < give_up, "it stopped at:\n{}", players[0].text());
        for pty in players.iter_mut() {
            // A key that comes late is refused or ignored, so none needs an answer.
            if pty.read(Duration::from_millis(40)) {
                continue;
            }
            match pty.text() {
                text if text.contains("space skip") => pty.press(" "),
                text if text.contains("Call liar?") => pty.press("\r"),
                text if text.contains("l liar") => pty.press("l\r"),
                text if text.contains("enter bid") => pty.press(&format!("{UP}\r")),
                text if text.contains("enter confirm") => pty.press("\r"),
                _ => {}
            }
        }
    }
}

/// The winner's name by the placings.
fn winner(pty: &Pty) -> String {
    let text = pty.text();
    let (_, first) = text.split_once("1st  ").unwrap();
    let (_face, name) = first.split_once(' ').unwrap();
    name.split("  ").next().unwrap().to_owned()
}

/// The winner's name by each log in `home`, all of which must verify.
fn verified_winners(home: &Path) -> Vec<String> {
    let winner = |log: std::io::Result<fs::DirEntry>| {
        let path = log.unwrap().path();
        let mut verify = Command::new(env!("CARGO_BIN_EXE_liars-dice"));
        let output = verify.args(["verify", "--json"]).arg(&path).output().unwrap();
        let verdict: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
        assert_eq!(verdict["verdict"], "valid");
        let log = fs::read_to_string(path).unwrap();
        let name = log.split("\"name\":\"").nth(verdict["winner"].as_u64().unwrap() as usize + 1);
        name.unwrap().split('"').next().unwrap().to_owned()
    };
    fs::read_dir(home.join("logs")).unwrap().map(winner).collect()
}

#[test]
fn every_rule_set_is_played_to_the_winner_that_its_log_names() {
    let play = |set: RuleSet| {
        let home = tempdir().unwrap();
        let length = if set == RuleSet::CommonHand { "--hands" } else { "--dice" };
        let mut pty = Pty::start(game(home.path(), &["play", "--rules", set.name(), length, "2"]));
        play_out(&mut [&mut pty]);
        let shown = winner(&pty);
        pty.press("q");
        assert_eq!(pty.finish(), 0);
        assert!(pty.text().contains("the game.\nThe signed log: "), "{}", pty.text());
        assert_eq!(verified_winners(home.path()), [shown]);
    };
    // Most of the time goes on the bots' human pace.
    thread::scope(|scope| {
        RuleSet::KNOWN.iter().for_each(|&set| drop(scope.spawn(move || play(set))))
    });
}

#[test]
fn friends_meet_by_the_invite_on_the_screen_chat_play_and_play_again() {
    let homes = [(); 3].map(|()| tempdir().unwrap());
    let mut ann = Pty::start(game(homes[0].path(), &["--name", "Ann"]));
    ann.see("Open a table");
    ann.press(&format!("o{DOWN}{}{}the washing up\r", LEFT.repeat(4), DOWN.repeat(5)));
    ann.see("Invite your friends");
    ann.press("c");
    ann.until(|pty| pty.wrote("\x1b]52;c;"));
    ann.press("i");
    ann.see("c copy  p phones");
    let text = ann.text();
    let command: String = text.lines().skip(2).take_while(|line| !line.trim().is_empty()).collect();
    let words: Vec<&str> = command.split_whitespace().collect();
    assert_eq!(words[..2], ["liars-dice", "join"]);
    ann.press(" ");

    let mut bob = Pty::start(game(homes[1].path(), &["--name", "船長 Bob"]));
    bob.see("Join a table");
    bob.press(&format!("j\x1b[200~{command}\n\x1b[201~\r"));
    bob.see("Wager: the washing up");
    bob.see("agree and sit down");
    bob.press("\r");
    ann.see("船長 Bob");
    ann.see("✓ ready");
    ann.press("\r");
    bob.see("round 1");
    bob.press("\tgood \x1b[200~\x1b[31mluck\x1b[201~\r");
    ann.see("[31mluck");
    assert!(ann.text().contains("<船長 Bob> good ") && !ann.wrote("\x1b[31m"));

    let mut cy = Pty::start(game(homes[2].path(), &[&["watch"], &words[2..]].concat()));
    cy.see("Watching");
    assert!(!cy.text().contains('●'), "{}", cy.text());

    play_out(&mut [&mut ann, &mut bob]);
    let first = winner(&ann);
    assert!(ann.text().contains("the wager: the washing up"));
    cy.see("1st");
    assert_eq!((winner(&bob), winner(&cy)), (first.clone(), first.clone()));
    cy.press("q");
    assert_eq!((cy.finish(), verified_winners(homes[2].path())), (0, vec![first]));

    ann.press("r");
    bob.see("Ann wants a rematch");
    bob.press("r");
    for pty in [&mut ann, &mut bob] {
        pty.until(|pty| pty.text().contains("round 1") && !pty.text().contains("r rematch"));
    }
    play_out(&mut [&mut ann, &mut bob]);
    ann.press("q");
    ann.see("The signed log");
    ann.press("h");
    ann.see("the washing up");
    ann.press("qq");
    assert_eq!((ann.finish(), verified_winners(homes[0].path()).len()), (0, 2));
}

#[test]
fn ctrl_c_says_how_to_come_back_and_the_start_screen_does() {
    let home = tempdir().unwrap();
    let cup = |pty: &Pty| -> String {
        let text = pty.text();
        let rows = text.lines().skip_while(|row| !row.contains("(you)")).skip(1).take(5);
        rows.flat_map(|row| row.chars().take(47)).collect()
    };
    let mut pty = Pty::start(game(home.path(), &["play", "--bots", "1"]));
    pty.see("enter bid");
    let before = cup(&pty);
    pty.press("\x03");
    assert_eq!(pty.finish(), 3);
    assert!(pty.text().contains("To come back, run: liars-dice resume"), "{}", pty.text());

    let mut pty = Pty::start(game(home.path(), &[]));
    pty.see("1 unfinished game");
    pty.press("r\r");
    pty.see("enter bid");
    assert!(before.contains('▐') && cup(&pty) == before, "{before}\n{}", pty.text());
    pty.press("qy");
    pty.see("You left the table.");
    pty.see("no game is unfinished");
}

#[test]
fn a_mistyped_invite_is_explained_and_can_be_mended() {
    let home = tempdir().unwrap();
    let mut pty = Pty::start(game(home.path(), &[]));
    pty.see("Join a table");
    pty.press("jnot an invite\r");
    pty.until(|pty| pty.text().matches('┏').count() == 2);
    pty.press("!");
    pty.see("not an invite!");
}

#[test]
fn plain_mode_at_a_terminal_asks_before_it_signs_a_wager() {
    let (anns, bobs) = (tempdir().unwrap(), tempdir().unwrap());
    let terms = ["new", "--ui", "plain", "--players", "2", "--wager", "the washing-up"];
    let mut ann = Pty::start(game(anns.path(), &terms));
    ann.see("Or read them the code");
    let said = String::from_utf8_lossy(&ann.raw).into_owned();
    let invite = said.split_whitespace().skip_while(|word| *word != "join").nth(1).unwrap();
    let mut bob = Pty::start(game(bobs.path(), &["join", invite, "--ui", "plain"]));
    bob.see("What should the table call you?");
    bob.press("Bobby\r");
    bob.see("Type /ready to agree");
    assert!(bob.wrote("the washing-up") && !bob.wrote("You are seated"));
    bob.press("/ready\r");
    bob.see("Round 1.");
    assert!(bob.wrote("You are seated as Bobby"));

    // Someone who comes late watches, and is not asked for a name that their home remembers.
    let cys = tempdir().unwrap();
    std::fs::copy(bobs.path().join("name.json"), cys.path().join("name.json")).unwrap();
    let mut cy = Pty::start(game(cys.path(), &["join", invite, "--ui", "plain"]));
    cy.until(|pty| pty.wrote("You have no seat in this game"));
    cy.press("/say hello\r");
    ann.until(|pty| pty.wrote("Spectator Bobby says: hello"));
}
