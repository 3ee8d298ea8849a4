"""Times a large club's standings, beside the least that reading its files can cost."""

import json
import os
import subprocess
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import median

MEMBERS = 30


def measured(words: Sequence[str | Path]) -> tuple[float, float]:
    """The seconds that a command takes, and the most megabytes that it holds."""
    start = time.perf_counter()
    process = subprocess.Popen(words, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, words
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def figures(binary: Path, folder: Path, sizes: Sequence[int]) -> Iterator[tuple[str, ...]]:
    """Each row of the benchmark's report."""
    for games in sizes:
        home, export = folder / f"club-{games}", folder / f"{games}.club"
        with export.open("wb") as file:
            season = binary.parent / "examples/season"
            subprocess.run([season, str(MEMBERS), str(games)], stdout=file, check=True)
        club: list[str | Path] = [binary, "--home", home, "club"]
        seconds, memory = measured([*club, "import", export])
        checked, _ = measured([binary, "verify", home / "clubs"])
        ours = f"{seconds:.1f} s, {memory:.0f} MB"
        yield f"import, {games} games", ours, f"verify: {checked:.1f} s", f"{seconds / checked:.2f}"

        standings = [*club, "standings", "Friday", "--json"]
        assert json.loads(subprocess.check_output(standings))["games"] == games
        listing: list[str | Path] = ["find", home / "clubs", "-type", "f", "-printf", "%s %C@"]
        runs = [(measured(standings), measured(listing)[0]) for _ in range(9)]
        seconds, floor = median(run[0][0] for run in runs), median(run[1] for run in runs)
        ours = f"{seconds * 1000:.0f} ms, {runs[0][0][1]:.0f} MB"
        floors = f"find: {floor * 1000:.0f} ms", f"{seconds / floor:.1f}"
        yield f"standings, {games} games", ours, *floors, "1 s"
