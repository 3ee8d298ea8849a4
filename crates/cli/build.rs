//! Has a release for Linux linked with `hot.ld`, which gathers the functions that a game runs.
//!
//! Linux maps a program's code in blocks of 64 KiB. A game runs a third of the code, but left in the
//! compiler's order that third touches nearly every block. A name that the script lacks, or no
//! longer finds, costs memory and nothing else.

use std::{env, fs, path::Path, process::Command};

fn main() {
    println!("cargo::rerun-if-changed=crates/cli/hot.ld");
    let var = |name| env::var(name).unwrap_or_default();
    if var("PROFILE") != "release" || var("CARGO_CFG_TARGET_OS") != "linux" {
        return;
    }
    // Only for lld, Rust's default on x86-64: mold reads no such script, and GNU ld takes ages over
    // it. An empty program tells, with a flag that GNU ld refuses.
    let script = format!("-T{}/crates/cli/hot.ld", var("CARGO_MANIFEST_DIR"));
    let empty = Path::new(&var("OUT_DIR")).join("empty.rs");
    fs::write(&empty, "fn main() {}").expect("cargo's folder can be written to");
    let trial = Command::new(var("RUSTC"))
        .args(var("CARGO_ENCODED_RUSTFLAGS").split_terminator('\x1f'))
        .args(env::var("RUSTC_LINKER").map(|linker| format!("-Clinker={linker}")))
        .args(["--target", &var("TARGET"), "--out-dir", &var("OUT_DIR")])
        .args(["-Clink-arg=-Wl,--no-warn-symbol-ordering", &format!("-Clink-arg={script}")])
        .arg(empty)
        .output();
    if trial.is_ok_and(|trial| trial.status.success()) {
        println!("cargo::rustc-link-arg-bins={script}");
    }
}
