"""Plays games between real processes in network namespaces. Needs root, iproute2 and nftables."""

import argparse
import os
import signal
import sys
import time
import traceback
from concurrent.futures import ThreadPoolExecutor

import internet
import scenarios
from lab import Lab


def attempt(scenario: scenarios.Scenario) -> bool:
    start = time.monotonic()
    try:
        with Lab() as lab:
            passed, detail = True, scenario(lab) or ""
    except Exception:  # noqa: BLE001 - one failure must not hide the others
        passed, detail = False, f"\n{traceback.format_exc()}"
    verdict = "ok  " if passed else "FAIL"
    print(f"{verdict} {scenario.__name__} ({time.monotonic() - start:.0f} s) {detail}", flush=True)
    return passed


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="run only scenarios whose names contain one")
    parser.add_argument("--internet", action="store_true", help="the slow ones; see internet.py")
    parser.add_argument("--short", action="store_true", help="a short form of --internet")
    parser.add_argument("--jobs", type=int, default=3, help="scenarios at once; 1 for figures")
    options = parser.parse_args()
    if os.geteuid() != 0:
        parser.error("making network namespaces needs root")
    offered = internet.SCENARIOS if options.internet else scenarios.SCENARIOS
    offered = internet.SHORT if options.short else offered
    chosen = [s for s in offered if any(name in s.__name__ for name in options.names or [""])]
    if not chosen:
        parser.error("no scenario has such a name")
    # Running scenarios then end as on Ctrl-C, and remove their namespaces.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with ThreadPoolExecutor(options.jobs) as pool:
        results = list(pool.map(attempt, chosen))
    print(f"{sum(results)} of {len(results)} passed")
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
