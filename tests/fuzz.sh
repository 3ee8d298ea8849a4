#!/usr/bin/env bash
# Fuzzes the places where outside bytes enter, each for so many seconds of processor time.
#
#     tests/fuzz.sh [SECONDS_EACH] [FOLDER] [TARGET...]
#
# The targets are `decode` (packets and journals), `table` (a live peer, fed by a seated player),
# `log` (the log reader), `club` (a club's export and its records) and `invite` (the invite parser).
# It needs a C++ compiler, for libFuzzer. The fuzzing crate is made outside the workspace, which
# must hold only one binary. The project has no unsafe code, so no sanitizer is used.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
seconds=${1:-180}
folder=${2:-$(mktemp -d)}
targets=("${@:3}")
((${#targets[@]})) || targets=(decode table log club invite)
mkdir -p "$folder/src" && cd "$folder"
# Naming the target keeps these flags from build scripts.
host=$(rustc --print host-tuple)
coverage=(-Cpasses=sancov-module -Cllvm-args=-sanitizer-coverage-{level=3,inline-8bit-counters,pc-table})

# Writes the crate for one target: its dependency, its first inputs, and what takes each input.
write_crate() {
    local target=$1 crate=$2 seeds=$3 check=$4 package
    cp "$root/Cargo.lock" .
    cat >Cargo.toml <<TOML
[package]
name = "fuzz"
edition = "2024"

[[bin]]
name = "$target"
path = "src/$target.rs"

[dependencies]
libfuzzer-sys = "0.4"
liars-dice-$crate.path = "$root/crates/$crate"

[workspace]

# Optimising everything would take longer than the fuzzing.
[profile.dev]
debug = false
incremental = false
TOML
    for package in libfuzzer-sys curve25519-dalek sha2 serde_json data-encoding strsim \
        liars-dice-{bots,rules,protocol,verify,club}; do
        printf 'package.%s.opt-level = 2\n' "$package" >>Cargo.toml
    done
    mkdir -p "corpus/$target"
    cat >"src/$target.rs" <<RUST
#![no_main]
use liars_dice_$crate::*;

libfuzzer_sys::fuzz_target!(
    init: for (number, seed) in $seeds.iter().enumerate() {
        std::fs::write(format!("corpus/$target/seed-{number}"), seed).unwrap();
    },
    |bytes: &[u8]| { $check }
);
RUST
}

invites='{
    let id = "p2p/12D3KooWDpJ7As7BWAwRMfu1VU2WCqNjvq387JEYKDBj4kx6nXTN";
    let places = ["ip4/127.0.0.1/tcp/4001", "ip6/::1/udp/1/quic-v1", "dns/example.org/tcp/443/tls/ws"];
    let full = Invite::generate().with_addresses(
        places.map(|place| format!("/{place}/{id}").parse().unwrap()).to_vec(),
    );
    [full.code(), full.to_string(), format!("> Join me: <http://example.org/#{full}>.\r\n")]
}'
parse_invite='if let Ok(invite) = String::from_utf8_lossy(bytes).parse::<Invite>() {
    let again: Invite = invite.to_string().parse().unwrap();
    assert!(again.same_table(&invite) && again.addresses() == invite.addresses());
}'

for target in "${targets[@]}"; do
    case $target in
    decode) write_crate decode sim 'hostile::encodings()' 'hostile::decode(bytes)' ;;
    table) write_crate table sim 'hostile::attacks()' 'hostile::attack(bytes)' ;;
    log)
        write_crate log sim 'hostile::logs()' 'hostile::read_log(bytes)'
        find "$root/tests/vectors/logs" -name '*.jsonl' -size -16k -exec cp {} corpus/log \;
        ;;
    club)
        write_crate club club '[""]' 'hostile::read_club(bytes)'
        printf '#[path = "%s"]\nmod hostile;\n' "$root/crates/club/tests/club/hostile.rs" >>src/club.rs
        printf '[dependencies.%s]\n%s\n' serde_json 'version = "1"' \
            liars-dice-protocol "path = \"$root/crates/protocol\"" >>Cargo.toml
        # Signatures take most of the time, so short files go further.
        for file in "$root"/tests/vectors/clubs/*.club; do
            for lines in 3 8 20 60 150; do
                head -n "$lines" "$file" >"corpus/club/${file##*/}-$lines"
            done
        done
        ;;
    invite) write_crate invite net "$invites" "$parse_invite" ;;
    *) echo "no such target: $target" >&2 && exit 2 ;;
    esac
    RUSTFLAGS=${coverage[*]} cargo build --target "$host" --target-dir target
    binary=target/$host/debug/$target
    "$binary" -rss_limit_mb=512 -timeout=120 -print_final_stats=1 "corpus/$target" &
    fuzzer=$!
    # libFuzzer's own limit is in elapsed time, which says little on a busy machine.
    while used=$(ps -o cputimes= -p "$fuzzer") && ((used < seconds)); do sleep 1; done
    [[ -z $used ]] || kill -USR1 "$fuzzer"
    wait "$fuzzer"
done
