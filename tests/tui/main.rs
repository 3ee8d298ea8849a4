//! The full-screen interface, typed at through a real pseudo-terminal.

#![cfg(unix)]

#[cfg(target_os = "linux")]
mod browser;
mod coach;
mod games;
#[path = "../../crates/cli/src/outlet.rs"]
#[expect(dead_code, reason = "only the terminal's own use of it is tried here")]
mod outlet;
mod pty;
mod shell;
mod terminals;
