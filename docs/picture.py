#!/usr/bin/env python3
"""Makes the README's picture: one round of a real game against bots, as an animated SVG.

Usage: docs/picture.py [BINARY [PICTURE]]. It needs tmux. The dice are really rolled, so every
run gives another picture.
"""

import html
import re
import subprocess
import sys
import tempfile
import time
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path

COLUMNS, ROWS = 100, 32
WIDTH, HEIGHT, MARGIN = 10, 20, 14  # of a cell, and round the screen
INK, PAPER = "#dadada", "#1c1c1c"

# Fonts leave gaps between these characters, so they are drawn. A character's place here has a bit
# for each quarter of the cell that it fills.
BLOCKS = " ▘▝▀▖▌▞▛▗▚▐▜▄▙▟█"
# A start within the cell, and a path from there.
THIN = {
    "─": (0, 10, "h10"),
    "│": (5, 0, "v20"),
    "╭": (5, 20, "v-5q0-5 5-5"),
    "╮": (5, 20, "v-5q0-5-5-5"),
    "╰": (5, 0, "v5q0 5 5 5"),
    "╯": (5, 0, "v5q0 5-5 5"),
}
THICK = {
    "━": (0, 10, "h10"),
    "┃": (5, 0, "v20"),
    "┏": (5, 20, "v-10h5"),
    "┓": (5, 20, "v-10h-5"),
    "┗": (5, 0, "v10h5"),
    "┛": (5, 0, "v10h-5"),
}


@dataclass(frozen=True)
class Pen:
    ink: str
    paper: str
    bold: bool = False
    reverse: bool = False


Cell = tuple[int, Pen, int, str]


def colour(index: int) -> str:
    """One of the terminal's colours from 16 to 255, which is all that the game uses."""
    if index >= 232:
        return "#" + f"{8 + 10 * (index - 232):02x}" * 3
    levels = ((index - 16) // step % 6 for step in (36, 6, 1))
    return "#" + "".join(f"{level and 55 + 40 * level:02x}" for level in levels)


def restyle(pen: Pen, plain: Pen, sequence: str) -> Pen:
    codes = iter(int(code or 0) for code in sequence.split(";"))
    for code in codes:
        if code in (38, 48):
            _, chosen = next(codes), colour(next(codes))
            pen = replace(pen, ink=chosen) if code == 38 else replace(pen, paper=chosen)
        else:
            pen = {
                0: plain,
                1: replace(pen, bold=True),
                7: replace(pen, reverse=True),
                39: replace(pen, ink=plain.ink),
                49: replace(pen, paper=plain.paper),
            }.get(code, pen)
    return pen


def cells(screen: str, plain: Pen) -> Iterator[Cell]:
    """Each character of a captured screen: its row, pen, column and self."""
    pen = plain
    for row, line in enumerate(screen.splitlines()):
        column = 0
        for sequence, char in re.findall(r"\x1b\[([\d;]*)m|(.)", line):
            if not char:
                pen = restyle(pen, plain, sequence)
                continue
            shown = replace(pen, ink=pen.paper, paper=pen.ink) if pen.reverse else pen
            yield row, shown, column, char
            column += 2 if unicodedata.east_asian_width(char) == "W" else 1


def draw(line: Iterable[Cell], plain: Pen) -> str:
    """One row of the screen."""
    papers: dict[str, str] = {}
    shapes: dict[str, str] = {}
    texts = []
    for (row, pen), group in groupby(line, lambda cell: cell[:2]):
        run = [(column * WIDTH, char) for _, _, column, char in group]
        y, letters = row * HEIGHT, []
        if pen.paper != plain.paper:
            across = run[-1][0] + WIDTH - run[0][0]
            style = f'fill="{pen.paper}" shape-rendering="crispEdges"'
            papers[style] = papers.get(style, "") + f"M{run[0][0]} {y}h{across}v20h-{across}z"
        for x, char in run:
            if char in BLOCKS:
                filled = [bit for bit in range(4) if BLOCKS.index(char) >> bit & 1]
                style = f'fill="{pen.ink}" shape-rendering="crispEdges"'
                path = "".join(f"M{x + bit % 2 * 5} {y + bit // 2 * 10}h5v10h-5z" for bit in filled)
            elif char in THIN or char in THICK:
                left, top, rest = (THIN | THICK)[char]
                style = f'fill="none" stroke="{pen.ink}" stroke-width="{1 + (char in THICK)}"'
                path = f"M{x + left} {y + top}{rest}"
            elif char == "●":
                style, path = f'fill="{pen.ink}"', f"M{x} {y + 10}a5 5 0 1 0 0-.1z"
            else:
                letters.append((x, char))
                continue
            shapes[style] = shapes.get(style, "") + path
        if letters:
            xs, chars = " ".join(str(x) for x, _ in letters), "".join(c for _, c in letters)
            bold = ' font-weight="bold"' * pen.bold
            texts.append(
                f'<text x="{xs}" y="{y + 15}" fill="{pen.ink}"{bold}>{html.escape(chars)}</text>'
            )
    paths = [f'<path {style} d="{d}"/>' for style, d in [*papers.items(), *shapes.items()] if d]
    return "".join(paths + texts)


def picture(frames: list[tuple[str, float]], columns: int, rows: int, plain: Pen) -> str:
    """Shows each screen for its seconds, in a loop. Without animation, the first one shows."""
    total, start = sum(seconds for _, seconds in frames), 0.0
    rules, groups = [], []
    drawn: dict[str, int] = {}  # Most rows are the same from one screen to the next.
    for number, (screen, seconds) in enumerate(frames):
        on, off = 100 * start / total, 100 * (start + seconds) / total
        rules.append(
            f"@keyframes f{number}{{0%{{opacity:0}}{on:.2f}%{{opacity:1}}{off:.2f}%{{opacity:0}}}}"
            f"#f{number}{{animation:f{number} {total:.1f}s step-end infinite}}"
        )
        lines = (draw(line, plain) for _, line in groupby(cells(screen, plain), lambda c: c[0]))
        uses = "".join(f'<use href="#r{drawn.setdefault(line, len(drawn))}"/>' for line in lines)
        groups.append(f'<g id="f{number}" opacity="{int(number == 0)}">{uses}</g>')
        start += seconds
    width, height = columns * WIDTH + 2 * MARGIN, rows * HEIGHT + 2 * MARGIN
    return "\n".join(
        [
            (
                f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
                f'viewBox="-{MARGIN} -{MARGIN} {width} {height}" font-size="16" '
                'font-family="DejaVu Sans Mono,Menlo,Consolas,monospace">'
            ),
            "<title>A round of Liar's Dice in a terminal</title>",
            f"<style>@media (prefers-reduced-motion:no-preference){{{''.join(rules)}}}</style>",
            (
                f'<rect x="-{MARGIN}" y="-{MARGIN}" width="{width}" height="{height}" rx="10" '
                f'fill="{plain.paper}"/>'
            ),
            "<defs>",
            *(f'<g id="r{number}">{line}</g>' for line, number in drawn.items()),
            "</defs>",
            *groups,
            "</svg>\n",
        ]
    )


def film(tmux: Callable[..., str]) -> list[tuple[str, float]]:
    """Plays the lowest raise, or liar when the odds favour it, and films one round's end."""
    frames: list[tuple[str, float]] = []
    give_up, last = time.monotonic() + 600, ""
    while time.monotonic() < give_up:
        time.sleep(0.1)
        screen = tmux("capture-pane", "-peN")
        text = re.sub(r"\x1b\[[\d;]*m", "", screen)
        if frames and frames[-1][0] == screen:
            frames[-1] = (screen, frames[-1][1] + 0.1)
        elif frames and "space skip" in last and "space skip" not in text:
            return frames
        elif frames:
            frames.append((screen, 0.1))
        if "YOUR TURN" in text and text != last:
            # Start on a turn with a story behind it: a round played, some bids, and a skull.
            if not frames and "✓ Fair" in text and "›" in text and "▟███▙" in text:
                frames.append((screen, 3.5))
            doubt = re.search(r"call liar.*?(\d+)%", text)
            calls = "No raise is left" in text or (doubt and int(doubt[1]) > 50)
            tmux("send-keys", *(["l", "Enter"] if calls else ["Enter"]))
        elif "rematch" in text:
            tmux("send-keys", "r")
        elif "space skip" in text and not frames:
            tmux("send-keys", "Space")
        last = text
    sys.exit(f"No round was worth a picture. The last screen:\n{last}")


def main() -> None:
    defaults = ["target/debug/liars-dice", "docs/table.svg"]
    binary, output = sys.argv[1:3] + defaults[len(sys.argv) - 1 :]
    with tempfile.TemporaryDirectory() as home:

        def tmux(*words: str) -> str:
            command = ["tmux", "-u", "-f", "/dev/null", "-S", f"{home}/tmux", *words]
            return subprocess.run(command, check=True, capture_output=True, text=True).stdout

        game = ["env", "-u", "NO_COLOR", str(Path(binary).resolve()), "play", "--home", home]
        game += ["--bots", "4", "--level", "captain", "--name", "Anne", "--theme", "dark"]
        game += ["--network", "loopback", "--wager", "100 years before the mast"]
        tmux("new-session", "-d", "-x", str(COLUMNS), "-y", str(ROWS), *game)
        try:
            frames = film(tmux)
        finally:
            tmux("kill-server")
            time.sleep(1)  # The game saves itself as it stops.
    Path(output).write_text(picture(frames, COLUMNS, ROWS, Pen(INK, PAPER)), encoding="utf-8")


if __name__ == "__main__":
    main()
