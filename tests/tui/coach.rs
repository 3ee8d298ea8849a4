//! The review, from the end of a game, from the history and from the command line.

use std::{fs, time::Duration};

use tempfile::tempdir;

use crate::{
    games::play_out,
    pty::{Pty, game},
};

const RIGHT: &str = "\x1b[C";

#[test]
fn one_key_leads_from_the_placings_and_from_the_history_to_the_review() {
    let home = tempdir().unwrap();
    let mut pty = Pty::start(game(home.path(), &["play", "--dice", "2", "--name", "Ann"]));
    play_out(&mut [&mut pty]);
    pty.press("c");
    pty.see("Your costliest moments");
    pty.press(RIGHT);
    pty.see("'s costliest moments");
    pty.press("q");
    pty.see("r rematch");
    pty.press("q");
    assert_eq!(pty.finish(), 0);

    let mut pty = Pty::start(game(home.path(), &[]));
    pty.see("History");
    pty.press("h");
    pty.see("c review the game");
    pty.press("c");
    pty.see("Your costliest moments");
    pty.press("q");
    pty.see("c review the game");
    let log = fs::read_dir(home.path().join("logs")).unwrap().next().unwrap().unwrap().path();
    let mut command = Pty::start(game(home.path(), &["review", log.to_str().unwrap()]));
    command.see("Press Enter for every move");
    assert!(command.text().contains("Your costliest moments"));
    command.press("\r");
    command.until(|pty| pty.wrote("bids read  captain"));

    fs::remove_file(log).unwrap();
    pty.press("\r");
    pty.see("cannot be reviewed");
}

#[test]
fn plain_mode_reviews_a_game_once_it_is_over() {
    let home = tempdir().unwrap();
    let words = ["play", "--dice", "1", "--bots", "1", "--ui", "plain"];
    let mut pty = Pty::start(game(home.path(), &words));
    pty.see("Your turn");
    pty.press("/review\r");
    pty.see("once it is over");
    // Whichever of these is not legal is refused.
    while !pty.wrote("Type /review") {
        pty.press("liar\r2x6\r");
        while pty.read(Duration::from_millis(300)) {}
    }
    pty.press("/review\r");
    pty.until(|pty| pty.wrote("Your costliest moments") && pty.wrote("Type /moves"));
    pty.press("/moves everyone\r");
    pty.until(|pty| pty.wrote("cost  player"));
    pty.press("/review nobody\r");
    pty.see("no single player");
}
