//! Living with the terminal: its looks, its size, its quiet, and giving it back.

use std::{env, fs, process::Command, time::Duration};

use portable_pty::CommandBuilder;
use tempfile::tempdir;

use crate::pty::{Pty, game};

#[path = "../../crates/cli/src/ui/tui/terminal.rs"]
#[expect(dead_code, reason = "only taking and giving back are tried here")]
mod terminal;

#[test]
fn a_panic_gives_the_terminal_back_before_it_is_reported() {
    const NAME: &str = "terminals::a_panic_gives_the_terminal_back_before_it_is_reported";
    if env::var_os("PANIC_ON_PURPOSE").is_some() {
        let mut terminal = terminal::Terminal::claim();
        terminal.take().unwrap();
        panic!("on purpose");
    }
    let mut command = CommandBuilder::new(env::current_exe().unwrap());
    command.args([NAME, "--exact", "--nocapture"]);
    command.env("PANIC_ON_PURPOSE", "1");
    command.env("RUST_BACKTRACE", "0");
    let mut pty = Pty::start(command);
    assert_ne!(pty.finish(), 0);
    assert!(pty.text().contains("on purpose"), "{}", pty.text());
}

#[test]
fn a_signal_gives_the_terminal_back_and_keeps_the_seat() {
    for signal in ["-TERM", "-HUP", "-INT", "-QUIT", "-USR1", "-ALRM"] {
        let home = tempdir().unwrap();
        let mut pty = Pty::start(game(home.path(), &["play"]));
        pty.see("round 1");
        assert!(
            Command::new("kill").args([signal, &pty.id().to_string()]).status().unwrap().success()
        );
        assert_eq!(pty.finish(), 3);
        assert!(pty.text().contains("liars-dice resume"));
    }
}

#[test]
fn eight_players_follow_the_windows_size() {
    let home = tempdir().unwrap();
    let mut pty = Pty::start(game(home.path(), &["play", "--bots", "7"]));
    let all_seated = |pty: &Pty| pty.text().matches(" bot ").count() == 7;
    pty.until(all_seated);
    pty.resize(40, 10);
    pty.see("This window is 40x10.");
    pty.resize(140, 40);
    pty.until(|pty| all_seated(pty) && pty.text().contains("Table talk"));
}

#[test]
fn an_idle_table_writes_nothing() {
    let home = tempdir().unwrap();
    let mut pty = Pty::start(game(home.path(), &["play", "--bots", "1"]));
    pty.see("enter bid");
    // Pings go on every second, so two quiet ones show that they draw nothing.
    assert!((0..10).any(|_| !pty.read(Duration::from_secs(2))));
    assert!(pty.wrote("\x07"));
}

#[test]
fn no_color_ascii_and_a_silent_bell_are_respected() {
    let home = tempdir().unwrap();
    fs::write(home.path().join("settings.toml"), "[look]\nascii = true\nbell = false\n").unwrap();
    let mut command =
        game(home.path(), &["play", "--bots", "1", "--theme", "dark", "--name", "Zoë"]);
    command.env("NO_COLOR", "1");
    let mut pty = Pty::start(command);
    pty.see("enter bid");
    pty.press("\x03");
    pty.finish();
    assert!(pty.raw.is_ascii() && !pty.wrote("8;5;") && !pty.wrote("\x07"));
}

#[test]
fn a_pipe_is_refused_with_a_way_out() {
    let home = tempdir().unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_liars-dice"));
    let output = command
        .args(["play", "--ui", "tui", "--lang=en", "--home"])
        .arg(home.path())
        .output()
        .unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&output.stderr).contains("--ui plain"));
}
