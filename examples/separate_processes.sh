#!/usr/bin/env bash
# Three processes play one game on loopback; then their logs are checked against each other.
# Needs jq.
#
# usage: examples/separate_processes.sh [PATH_TO_LIARS_DICE]
set -euo pipefail
liars_dice=${1:-liars-dice}
work=$(mktemp -d)
players=()
trap 'kill "${players[@]}" 2>/dev/null || true; rm -rf "$work"' EXIT
export LIARS_DICE_NETWORK=loopback LIARS_DICE_HOME=$work/home

mkfifo "$work/stream"
"$liars_dice" new --players 3 --bot bosun --ui json >"$work/stream" </dev/null &
players+=($!)
exec 3<"$work/stream"
read -r first_event <&3
invite=$(jq -r .invite <<<"$first_event")

for bot in deckhand captain; do
  "$liars_dice" join "$invite" --bot "$bot" --ui json >/dev/null </dev/null &
  players+=($!)
done

jq -r 'select(.event == "reveal") | "Round \(.round): \(.cups), seat \(.loser) loses a die"' <&3
for player in "${players[@]}"; do wait "$player"; done
players=()
"$liars_dice" verify "$LIARS_DICE_HOME/logs"
