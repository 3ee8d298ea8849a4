//! The full-screen interface, typed at through a real pseudo-terminal.

#![cfg(unix)]

mod games;
mod pty;
mod terminals;
