#!/usr/bin/env bash
# Runs the page in real browsers. It needs Chromium, and for a LAN address root and iproute2.
set -euo pipefail
usage="usage: tests/web/run.sh COMMAND [ARGUMENTS]
  games [NAME...]            whole games and faults in Chromium; without root, those on loopback
  engines [firefox] [webkit] one game in each, on a LAN; needs geckodriver, or webkit2gtk-driver and xvfb
  speed [NAME...]            loading, moves, homes, decisions and reveal, each beside its floor
  pictures [FOLDER]          the README's picture; with a folder, every screen goes there instead
LIARS_DICE names a program that holds the page. Without it, crates/web/build makes one."
case ${1:-} in
  games | engines | speed | pictures) ;;
  *) echo "$usage" >&2 && exit 2 ;;
esac

root=$(cd "$(dirname "$0")/../.." && pwd)
python=${CARGO_TARGET_DIR:-$root/target}/browser-tests
[ -x "$python/bin/pip" ] || python3 -m venv "$python"
"$python/bin/pip" install --quiet --disable-pip-version-check -r "$root/tests/web/requirements.txt"
# The program relays the moves that `speed` times, so it must be optimised for that.
if [ "$1" = speed ]; then profile=release; else profile=dev; fi
LIARS_DICE=${LIARS_DICE:-$("$root/crates/web/build" --profile "$profile" | tail -n 1)}
export LANGUAGE=en_US LIARS_DICE_LANG=en LIARS_DICE PYTHONPATH=$root/tests/netlab
exec "$python/bin/python" "$root/tests/web/$1.py" "${@:2}"
