//! The `liars-dice` program.

fn main() {}
