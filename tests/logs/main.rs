//! `verify`, `replay`, `review` and `history` through the real binary, and the files frozen for them.

mod browser;
mod folders;
mod frozen;
mod history;
mod replay;
mod review;
mod rivals;
#[path = "../support/mod.rs"]
mod support;
mod verify;

use std::{
    path::{Path, PathBuf},
    process::Output,
};

use serde_json::Value;

fn vectors() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/vectors")
}

/// The path of a frozen log.
fn log(name: &str) -> String {
    vectors().join(format!("logs/{name}.jsonl")).to_str().unwrap().to_owned()
}

/// Runs a command that needs no home, and returns its status and standard output.
fn run(args: &[&str]) -> (i32, String) {
    outcome(support::run(tempfile::tempdir().unwrap().path(), args))
}

fn outcome(output: Output) -> (i32, String) {
    (output.status.code().unwrap(), String::from_utf8(output.stdout).unwrap())
}

fn json_lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| line.parse().unwrap()).collect()
}
