//! What a shell and a terminal can do to a running game: stop it, hold its output, hang up on it,
//! and be less capable than it would like.

use std::{
    fs::File,
    io::{Read, Write},
    path::Path,
    process::Command,
};

use portable_pty::{CommandBuilder, PtySize, native_pty_system};
use tempfile::tempdir;

use crate::pty::{Pty, game};

const PROMPT: &str = "shell> ";

/// An interactive shell with job control, in which `$GAME` runs the game.
fn shell(home: &Path) -> Pty {
    let mut command = game(home, &[]);
    *command.get_argv_mut() = ["bash", "--norc", "--noprofile", "-i"].map(Into::into).into();
    command.env("GAME", env!("CARGO_BIN_EXE_liars-dice"));
    command.env("PS1", PROMPT);
    command.env("HISTFILE", "");
    let mut pty = Pty::start(command);
    pty.see(PROMPT.trim());
    pty
}

fn signal(name: &str, id: u32) {
    assert!(Command::new("kill").args([name, &id.to_string()]).status().unwrap().success());
}

/// A table that a bot has opened, and the command that sits down at it.
fn open_table(home: &Path, flags: &[&str]) -> (Pty, String) {
    let mut organiser = Pty::start(game(home, &[&["new", "--ui", "json"], flags].concat()));
    organiser.until(|pty| pty.wrote("\"lobby\""));
    let first = String::from_utf8_lossy(&organiser.raw).lines().next().unwrap().to_owned();
    let invite = serde_json::from_str::<serde_json::Value>(&first).unwrap()["invite"].take();
    (organiser, invite.as_str().unwrap().to_owned())
}

#[test]
fn ctrl_z_gives_the_shell_its_terminal_and_fg_brings_the_game_back() {
    let home = tempdir().unwrap();
    let mut pty = shell(home.path());
    pty.press("$GAME play --bots 1\r");
    pty.see("enter bid");
    pty.press("\x1a");
    pty.see("Stopped");
    assert!(!pty.is_full_screen() && pty.text().contains("Type fg to return."));

    // In the background it must neither draw nor take the shell's keys.
    pty.press("bg; until jobs | grep -q Stopped; do :; done; echo back$((1+1))\r");
    pty.see("back2");
    assert!(!pty.is_full_screen());
    pty.press("fg\r");
    pty.see("enter bid");
    pty.press("q");
    pty.see("Quit this game?");
    pty.press("s");
    pty.see("liars-dice resume");
}

#[test]
fn a_game_started_in_the_background_waits_for_fg() {
    let home = tempdir().unwrap();
    let mut pty = shell(home.path());
    pty.press("$GAME & until jobs | grep -q Stopped; do :; done; echo back$((1+1))\r");
    pty.see("back2");
    assert!(!pty.is_full_screen());
    pty.press("fg\r");
    pty.see("Play against bots");
}

#[test]
fn ctrl_z_with_no_shell_to_return_to_does_not_freeze_the_game() {
    let home = tempdir().unwrap();
    let mut pty = Pty::start(game(home.path(), &[]));
    pty.see("Play against bots");
    signal("-TSTP", pty.id());
    pty.press("\x1aq");
    assert_eq!(pty.finish(), 0);
}

#[test]
fn ctrl_l_draws_over_another_programs_text() {
    let home = tempdir().unwrap();
    let mut pty = Pty::start(game(home.path(), &[]));
    pty.see("Play against bots");
    File::create(pty.device()).unwrap().write_all(b"\x1b[2;1H@@@@").unwrap();
    pty.see("@@@@");
    pty.press("\x0c");
    pty.until(|pty| !pty.text().contains('@') && pty.text().contains("Play against bots"));
}

#[test]
fn the_screen_is_cleared_both_ways_for_a_terminal_with_no_alternate_one() {
    let home = tempdir().unwrap();
    let mut pty = Pty::start(game(home.path(), &["play", "--bots", "1"]));
    pty.see("enter bid");
    let played = pty.raw.len();
    pty.press("\x03");
    pty.finish();
    let without_alternate = |bytes: &[u8]| {
        let mut console = vt100::Parser::default();
        console.process("@".repeat(80 * 23).as_bytes());
        let bytes =
            String::from_utf8_lossy(bytes).replace("\x1b[?1049h", "").replace("\x1b[?1049l", "");
        console.process(bytes.as_bytes());
        console.screen().contents()
    };
    assert!(!without_alternate(&pty.raw[..played]).contains('@'));
    let after = without_alternate(&pty.raw);
    assert!(after.contains("liars-dice resume") && !after.contains("YOUR TURN"), "{after}");
}

#[test]
fn a_dumb_terminal_gets_plain_lines_and_a_sizeless_one_the_usual_size() {
    let home = tempdir().unwrap();
    let mut command = game(home.path(), &["play"]);
    command.env("TERM", "dumb");
    let mut pty = Pty::start(command);
    pty.see("Your dice:");
    assert!(!pty.wrote("\x1b"));

    let mut command = game(home.path(), &[]);
    command.env_remove("COLUMNS");
    command.env_remove("LINES");
    let mut pty = Pty::start(command);
    pty.see("Play against bots");
    pty.claim_size(0, 0);
    pty.press("p");
    pty.see("enter starts");
}

#[test]
fn a_key_that_comes_with_a_change_of_size_is_read() {
    let home = tempdir().unwrap();
    let mut pty = Pty::start(game(home.path(), &[]));
    pty.see("Play against bots");
    // The two must reach the reader in one wait, which a single try seldom manages.
    for _ in 0..100 {
        for (columns, key, chosen) in [(81, "\x1b[B", "▸ l"), (80, "\x1b[A", "▸ p")] {
            pty.resize(columns, 24);
            pty.press(key);
            pty.see(chosen);
        }
    }
}

#[test]
fn the_cursor_is_placed_afresh_after_an_emoji() {
    let (here, there) = (tempdir().unwrap(), tempdir().unwrap());
    let (mut organiser, invite) = open_table(there.path(), &[]);
    let mut pty = Pty::start(game(here.path(), &["join", &invite, "--name", "Bob"]));
    pty.see("agree");
    pty.press("\r");
    pty.see("tab chat");
    organiser.press("/say I \u{2764}\u{fe0f} this \u{1f3b2} lark\r");
    pty.see("lark");
    assert!(pty.wrote("\u{2764}\u{fe0f}\x1b[") && pty.wrote("\u{1f3b2}\x1b["));
}

#[test]
fn an_invite_that_arrives_as_keys_may_be_long_and_hold_line_breaks() {
    let (here, there) = (tempdir().unwrap(), tempdir().unwrap());
    let (_organiser, invite) = open_table(there.path(), &[]);
    let mut pty = Pty::start(game(here.path(), &[]));
    pty.see("Play against bots");
    pty.press("j");
    pty.see("paste the invite");
    let (start, rest) = invite.split_at(20);
    let chatter = "Come and play, quickly: ".repeat(50);
    pty.press(&format!("{chatter}\r{start}\r{rest}\rSee you!\r"));
    pty.see("agree and sit down");
}

#[test]
fn held_output_stops_neither_the_seat_nor_a_signal() {
    let (here, there) = (tempdir().unwrap(), tempdir().unwrap());
    let (mut organiser, invite) = open_table(there.path(), &["--bot", "bosun", "--turn-time", "0"]);
    let mut pty =
        Pty::start(game(here.path(), &["join", &invite, "--ui", "plain", "--name", "Bob"]));
    pty.see("/ready");
    pty.press("\x13/ready\r");
    // The round is dealt only if the held seat has signed, committed and cut.
    organiser.until(|pty| pty.wrote("\"round\""));
    pty.press("/say still here\r");
    organiser.until(|pty| pty.wrote("still here"));
    assert!(!pty.wrote("Round 1"));
    signal("-TERM", pty.id());
    assert_eq!(pty.status(), 3);
}

#[test]
fn a_hang_up_with_no_signal_keeps_the_seat() {
    for (ui, prompt) in [("tui", "YOUR TURN"), ("plain", "Your turn")] {
        let home = tempdir().unwrap();
        let mut command: CommandBuilder = game(home.path(), &["play", "--bots", "1", "--ui", ui]);
        // Only a process's controlling terminal sends it SIGHUP.
        command.set_controlling_tty(false);
        let pair = native_pty_system().openpty(PtySize::default()).unwrap();
        let mut child = pair.slave.spawn_command(command).unwrap();
        drop(pair.slave);
        let (mut output, mut screen) =
            (pair.master.try_clone_reader().unwrap(), vt100::Parser::default());
        while !screen.screen().contents().contains(prompt) {
            let mut chunk = [0; 4096];
            let length = output.read(&mut chunk).unwrap();
            assert!(length > 0, "{}", screen.screen().contents());
            screen.process(&chunk[..length]);
        }
        drop((output, pair.master));
        assert_eq!(child.wait().unwrap().exit_code(), 3, "{ui}");
        Pty::start(game(home.path(), &["resume"])).see("YOUR TURN");
    }
}
