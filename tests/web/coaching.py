"""The coach's review, and the lessons."""

import json
import re
import subprocess
from pathlib import Path

from evening import Evening, start_against_bots
from phone import Tab, play_until
from table import BINARY


def rows_shown(tab: Tab) -> list[list[str]]:
    rows = tab.page.locator(".reviewed tr:has(td)").all_inner_texts()
    return [row.split("\t") for row in rows]


def a_game_is_reviewed_as_a_terminal_would(evening: Evening) -> None:
    tab = evening.phone().open(evening.exported_page())
    start_against_bots(tab, {"Dice each": "2", "Opponents": "1"})
    play_until([tab], tab.is_over)
    log = tab.save_log()
    tab.page.keyboard.press("c")
    tab.sees("Your costliest moments")
    evening.show(tab, "review")
    own = rows_shown(tab)
    tab.button("Everyone").click()
    tab.sees("Everyone's costliest moments")
    done = subprocess.run([BINARY, "review", log, "--json"], capture_output=True, check=True)
    moves, shown = json.loads(done.stdout)["moves"], rows_shown(tab)
    assert [(row[1], row[4]) for row in shown] == [(m["move"], m["best"]) for m in moves], shown
    for row, move in zip(shown, moves, strict=True):
        assert abs(int(row[5].strip("<>%")) - 100 * move["cost"]) <= 1, (row, move)
    assert own and [row[1:] for row in own] == [row[1:] for row in shown if row[0] == "You"]
    assert tab.page.evaluate("document.querySelector('dialog').scrollWidth <= innerWidth")
    tab.close_sheet()
    tab.button("Review").click()
    tab.close_sheet()
    tab.has_focus_on("Review")
    assert tab.button("Rematch").is_visible()

    tab.button("Quit").click()
    tab.follow("History")
    tab.button("Review").click()
    tab.sees("Your costliest moments")
    assert rows_shown(tab) == own
    tab.close_sheet()
    tab.has_focus_on("Review")
    tab.page.get_by_label("Verify a log").set_input_files(log)
    tab.sees("Round by round")
    tab.button("Review").click()
    tab.sees("Your costliest moments")


def close_calls_get_a_terminals_figures_or_none(evening: Evening) -> None:
    """In this game, a difference in the last bit of an exponential moves a cost by three points."""
    log = Path(__file__).with_name("close-calls.jsonl")
    command: list[str | Path] = [BINARY, "review", log, "--player", "everyone"]
    printed = subprocess.run(command, capture_output=True, check=True, text=True).stdout

    def figures(rows: list[str]) -> list[list[str]]:
        found = [re.findall(r"[<>]?\d+%", row) for row in rows if not row.endswith((".", ","))]
        return [row for row in found if len(row) >= 3]

    def review() -> list[list[str]]:
        tab.button("Review").click()
        tab.sees("Everyone's costliest moments")
        return figures([" ".join(row) for row in rows_shown(tab)])

    tab = evening.phone(service_workers="block").open(evening.exported_page())
    tab.follow("History")
    tab.page.get_by_label("Verify a log").set_input_files(log)
    tab.sees("Round by round")
    # A server may answer for a missing file with its front page.
    tab.page.route("**/endgames.bin", lambda route: route.fulfill(body="<!doctype html>"))
    partial = review()
    tab.sees("the solved endgames could not be fetched")
    tab.close_sheet()
    tab.page.unroute("**/endgames.bin")
    whole = review()
    assert whole == figures(printed.splitlines()), (whole, printed)
    assert len(partial) < len(whole) and partial == whole[: len(partial)], partial
    assert len(tab.page.workers) == 1, "the page verified and reviewed on its own thread"


def the_three_lessons_follow_one_another(evening: Evening) -> None:
    tab = evening.phone().open(evening.exported_page())

    def go_on(times: int) -> None:
        for _ in range(times):
            tab.button("Go on").click()

    def bid(face: str) -> None:
        tab.page.get_by_role("group", name="Face").get_by_role("button", name=face).click()
        tab.bid()

    tab.follow("Learn to play")
    tab.follow("Bidding on aces")
    go_on(3)
    bid("6")
    tab.sees("would miss the point")
    evening.show(tab, "aces")
    bid("skull")
    go_on(2)
    tab.call_liar()
    tab.sees("Only the skulls counted")

    tab.follow("Next lesson")
    tab.sees("fallen to your last die")
    tab.page.reload()
    go_on(2)
    bid("4")
    go_on(2)
    tab.call_liar()
    tab.sees("the aces did not count")

    tab.follow("Next lesson")
    go_on(3)
    tab.button("Exact").click()
    tab.button("Call exact").click()
    tab.sees("so you win a die back")
    tab.follow("Finish")
    tab.sees("Play against bots")
