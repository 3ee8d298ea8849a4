#!/usr/bin/env bash
# Runs the page in real browsers, in network namespaces. It needs root, Chromium and iproute2.
set -euo pipefail
usage="usage: tests/web/run.sh COMMAND [ARGUMENTS]
  games [--short] [NAME...]  whole games and faults in Chromium
  engines [firefox] [webkit] one game in each; needs geckodriver, or webkit2gtk-driver and xvfb
  speed [NAME...]            loading, moves and decisions, each beside its floor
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
LIARS_DICE=${LIARS_DICE:-$("$root/crates/web/build" | tail -n 1)}
export LIARS_DICE PYTHONPATH=$root/tests/netlab
exec "$python/bin/python" "$root/tests/web/$1.py" "${@:2}"
