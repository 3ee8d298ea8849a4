#!/usr/bin/env python3
"""Times `review --json` on games of eight, beside `verify` on the same logs, which is its floor.

LIARS_DICE names the program, by default the debug build. GAMES sets the games for each row.
"""

import json
import os
import resource
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

TARGET = Path(os.environ.get("CARGO_TARGET_DIR", Path(__file__).parents[1] / "target"))
PROGRAM = os.environ.get("LIARS_DICE", str(TARGET / "debug/liars-dice"))


def run(home: str, *words: str) -> tuple[str, float, float]:
    """What the program printed, the seconds that it took, and its seconds of processor time."""

    def used() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    command = [PROGRAM, "--home", home, "--network", "loopback", *words]
    start, before = time.monotonic(), used()
    printed = subprocess.check_output(command, stdin=subprocess.DEVNULL, text=True)
    return printed, time.monotonic() - start, used() - before


def measure(rules: str) -> tuple[int, float, float, float]:
    with tempfile.TemporaryDirectory() as home:
        table = ["--rules", rules, "--bots", "7", "--bot", "bosun"]
        events, *_ = run(home, "play", "--ui", "json", *table)
        log = json.loads(events.splitlines()[-1])["log"]
        *_, floor = run(home, "verify", log)
        review, took, used = run(home, "review", log, "--json")
    return len(json.loads(review)["moves"]), took, used, used / floor


def main() -> None:
    print("| Rules | Moves | Median | Slowest | Most processor time | Times `verify` |")
    print("|---|---|---|---|---|---|")
    for rules in ("pirates", "perudo", "classic", "ones-wild"):
        games = [measure(rules) for _ in range(int(os.environ.get("GAMES", "10")))]
        moves, took, used, ratios = zip(*games, strict=True)
        cells = [
            f"`{rules}`",
            f"{statistics.median(moves):.0f}",
            *(f"{seconds:.2f} s" for seconds in (statistics.median(took), max(took), max(used))),
            f"{statistics.median(ratios):.1f}",
        ]
        print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
