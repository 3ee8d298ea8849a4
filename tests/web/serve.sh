#!/usr/bin/env bash
# Checks that crates/web/serve serves a change to the page. Its arguments are passed on.
set -euo pipefail
cd "$(dirname "$0")/../.."
probe=crates/web/page/probe.txt
exec 3< <(exec crates/web/serve --port 0 "$@")
trap 'kill $!; rm -f "$probe"' EXIT

# The status of the probe, on the next server that starts.
next_status() {
  until [[ ${url:-} = http* ]]; do read -r -t 900 -u 3 url || return; done
  curl --silent --noproxy '*' --output /dev/null --write-out '%{http_code}' "${url}probe.txt"
}
[ "$(next_status)" = 404 ]
echo new >"$probe"
[ "$(next_status)" = 200 ]
echo "ok   a change to the page is served"
