#!/usr/bin/env bash
# Times the README's first command from nothing, beside that of the first release. Downloads are
# left out. It takes about ten minutes on two cores, and needs the machine to itself.
#
# usage: tests/first_build.sh [--alone]      With --alone, leaves out the first release.
set -euo pipefail
cd "$(dirname "$0")/.."
first_release=617f700
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
unset CARGO_TARGET_DIR CARGO_INCREMENTAL RUSTC_WRAPPER

# Unpacks a source tree from standard input, builds it, and prints one line about that.
measure() (
  mkdir "$scratch/$1"
  cd "$scratch/$1"
  tar -x
  command=$(grep -m 1 -o '^cargo run.* -- ' README.md)
  cargo fetch --quiet --locked
  TIMEFORMAT='%R %U %S'
  { time bash -c "$command --version" >build.log 2>&1; } 2>../"$1.time" || {
    tail build.log >&2
    exit 1
  }
  awk -v what="$1: ${command}play" \
    '{ printf "%-42s %4.0f s, and %4.0f s of processor time\n", what, $1, $2 + $3 }' ../"$1.time"
)

git ls-files -z | tar -c --null -T - | measure now
[ "${1:-}" != --alone ] || exit 0
git archive "$first_release" | measure "$first_release"
paste "$scratch/now.time" "$scratch/$first_release.time" |
  awk '{ printf "ratio: %.2f (the aim is at most 0.5)\n", $1 / $4; exit ($1 > $4 / 2) }'
