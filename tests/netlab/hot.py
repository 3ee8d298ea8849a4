"""Writes crates/cli/hot.ld, from the functions that a full-screen player runs in a game.

Needs root, valgrind and binutils. Run it again if the benchmark's idle memory has crept up.
"""

import re
import subprocess
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from bench import ROOT, TARGET
from lab import Lab
from screen import Screen
from stopwatch import Stopwatch, choose

BUILD = "cargo rustc --locked --release --bin liars-dice -- -C strip=none"
CALLGRIND = "valgrind -q --tool=callgrind --demangle=no --compress-strings=no"
# Bytes of other code that one pattern may take along. More makes the script shorter.
SLACK = 1000
# Linux maps this much of a file around each page that is used.
BLOCK = 64 * 1024

# A name without its hash, which differs from build to build; and the bytes of it that never ran.
Function = tuple[str, int]


def stem(symbol: str) -> str:
    return re.sub(r"17h[0-9a-f]{16}E.*|['.]\d+$", "", symbol)


def play(binary: Path, on_lan: bool) -> set[str]:
    """Plays two rounds, and returns the symbols that ran."""
    with Lab() as lab, Stopwatch(binary, Path(), lab.folder) as watch:
        trace = lab.folder / "trace"
        hosts = lab.lan(8) if on_lan else [None] * 8
        with Screen(watch, hosts, *CALLGRIND.split(), f"--callgrind-out-file={trace}") as screen:
            screen.wait(10)
            while len(screen.others[0].all("round")) < 3:
                for mover in (other for other in screen.others if other.turn):
                    mover.type(choose(mover, 10))
                screen.wait(1, b"\r")
        return set(re.findall(r"^fn=([^'\s]+)", trace.read_text(), re.MULTILINE))


def prefixes(functions: list[Function], hot: set[str], length: int = 4) -> Iterator[str]:
    """Few prefixes that cover the hot names among these sorted functions, and little else."""
    for prefix, alike in groupby(functions, lambda function: function[0][:length]):
        group = list(alike)
        names = {name for name, _ in group}
        if names.isdisjoint(hot):
            continue
        waste = sum(unused for _, unused in group)
        if len(names) > 1 and waste > SLACK:
            yield from prefixes(group, hot, length + 1)
        # The copies of a generic function share a name, and may cost more than they would save.
        elif waste <= BLOCK * sum(not unused for _, unused in group):
            yield prefix


def main() -> None:
    subprocess.run(BUILD.split(), cwd=ROOT, check=True)
    binary = TARGET / "release/liars-dice"
    table = subprocess.check_output(["nm", "--print-size", binary], text=True)
    code = re.findall(r"^\w+ (\w+) [tT] (\S+)$", table, re.MULTILINE)
    lines = ["/* Written by tests/netlab/hot.py; build.rs says why. */", "SECTIONS { .text.hot : {"]
    # First what every table runs, then what a LAN adds.
    for on_lan in (False, True):
        ran = play(binary, on_lan)
        unused = sorted((stem(name), 0 if name in ran else int(size, 16)) for size, name in code)
        chosen = tuple(prefixes(unused, set(map(stem, ran))))
        lines += ["*(", *(f".text*.{prefix}*" for prefix in chosen), ")"]
        code = [(size, name) for size, name in code if not name.startswith(chosen)]
    (ROOT / "crates/cli/hot.ld").write_text("\n".join([*lines, "} } INSERT BEFORE .text;\n"]))


if __name__ == "__main__":
    main()
