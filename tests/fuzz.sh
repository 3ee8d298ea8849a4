#!/usr/bin/env bash
# Fuzzes the decoders, and a live peer under attack from a seated player.
#
#     tests/fuzz.sh [SECONDS_EACH] [FOLDER]
#
# Needs the nightly toolchain and cargo-fuzz. The fuzzing crate is made outside the workspace,
# which must hold only one binary. The protocol has no unsafe code, so no sanitizer is used.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
seconds=${1:-180}
folder=${2:-$(mktemp -d)}
mkdir -p "$folder/src" && cd "$folder"

cp "$root/Cargo.lock" .
cat >Cargo.toml <<TOML
[package]
name = "fuzz"
edition = "2024"
metadata.cargo-fuzz = true

[dependencies]
libfuzzer-sys = "0.4"
liars-dice-sim.path = "$root/crates/sim"

[workspace]
TOML

for pair in decode:encodings attack:attacks; do
    target=${pair%:*}
    mkdir -p "corpus/$target"
    printf '[[bin]]\nname = "%s"\npath = "src/%s.rs"\n' "$target" "$target" >>Cargo.toml
    cat >"src/$target.rs" <<RUST
#![no_main]
use liars_dice_sim::hostile;

libfuzzer_sys::fuzz_target!(
    init: for (number, seed) in hostile::${pair#*:}().iter().enumerate() {
        std::fs::write(format!("corpus/$target/seed-{number}"), seed).unwrap();
    },
    |bytes: &[u8]| hostile::$target(bytes)
);
RUST
done

for target in decode attack; do
    cargo +nightly fuzz run --fuzz-dir . --sanitizer none --codegen-units 16 "$target" -- \
        -max_total_time="$seconds" -rss_limit_mb=256 -print_final_stats=1
done
