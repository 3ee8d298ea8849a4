#!/usr/bin/env bash
# Three processes play a short season of a club on loopback. Each then works out the table for
# itself, and the three are compared. Needs jq.
#
# usage: examples/club_season.sh [PATH_TO_LIARS_DICE]
set -euo pipefail
liars_dice=${1:-liars-dice}
work=$(mktemp -d)
trap 'jobs -p | xargs -r kill 2>/dev/null || true; rm -rf "$work"' EXIT
export LIARS_DICE_NETWORK=loopback

# The first of three names opens a table, and the other two join it. A bot moves for each of them.
play() {
  local seat=(--bot bosun --ui json) invite
  coproc opener { exec "$liars_dice" new --club Friday --players 3 --dice 2 --home "$work/$1" "${seat[@]}"; }
  exec 3<&"${opener[0]}"
  read -r invite <&3
  for name in "$2" "$3"; do
    "$liars_dice" join "$(jq -r .invite <<<"$invite")" --name "$name" --home "$work/$name" \
      "${seat[@]}" >/dev/null </dev/null &
  done
  cat <&3 >/dev/null
  wait
}

"$liars_dice" club new Friday --name Ann --home "$work/Ann" >/dev/null
play Ann Bo Cy
play Bo Cy Ann
play Cy Ann Bo

for name in Ann Bo Cy; do
  "$liars_dice" club standings Friday --home "$work/$name" >"$work/$name.txt"
done
cat "$work/Ann.txt"
grep -q "3 games" "$work/Ann.txt"
diff "$work/Ann.txt" "$work/Bo.txt"
diff "$work/Ann.txt" "$work/Cy.txt"
printf '\nAll three have the same table.\n'
