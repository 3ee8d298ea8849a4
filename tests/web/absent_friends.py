"""Late players, pauses, witnesses and the rest of an evening, from a tab."""

from pathlib import Path

from evening import Evening
from phone import finish, play_until, verify


def a_tab_pauses_and_decides_about_a_late_player(evening: Evening) -> None:
    link = evening.open(3, "--turn-time", "4")
    opener, late = evening.table.players[0], evening.terminal()
    tab = evening.guest(link, "Ann")
    late.wait("round")
    late.process.kill()
    tab.from_menu("Pause")
    opener.wait("table_pause", state="paused")
    tab.sees("may still be counting")
    evening.show(tab, "paused")
    tab.button("Go on").click()
    opener.wait("table_pause", state="over")

    evening.table.players.remove(late)
    evening.table.allow(float("inf"))
    play_until([tab], lambda: tab.button("Keep waiting").is_visible())
    evening.show(tab, "time-is-up")
    tab.button("Keep waiting").click()
    tab.sees("You are giving")
    assert not opener.all("out")
    tab.button("Put out").click()
    tab.page.get_by_role("dialog").get_by_role("button", name="Put out").click()
    opener.wait("out", reason="timeout")


def with_no_clock_a_tab_goes_on_without_whoever_is_gone(evening: Evening) -> None:
    link = evening.open(3, "--turn-time", "0")
    opener, gone = evening.table.players[0], evening.terminal()
    tab = evening.guest(link, "Ann")
    gone.wait("round")
    gone.process.kill()
    evening.table.players.remove(gone)
    evening.table.allow(float("inf"))
    play_until([tab], lambda: tab.button("Keep waiting").is_visible())
    tab.sees("The table has lost touch with")
    evening.show(tab, "gone")
    opener.wait("gone")
    assert not opener.all("accused")
    tab.button("Put out").click()
    tab.page.get_by_role("dialog").get_by_role("button", name="Put out").click()
    opener.wait("out", reason="timeout")


def a_tab_witnesses_a_walk_out(evening: Evening) -> None:
    link = evening.open(2, "--turn-time", "3", "--with-witness")
    tab = evening.phone().open(link)
    tab.page.get_by_label("Your name").fill("Wendy")
    evening.show(tab, "witness-wanted")
    tab.button("Be the witness").click()
    stays, goes = evening.table.players[0], evening.terminal()
    goes.wait("round")
    goes.process.kill()
    evening.table.players.remove(goes)
    evening.table.allow(float("inf"))
    tab.button("Put out").wait_for()
    evening.show(tab, "witnessing")
    tab.button("Put out").click()
    evening.show(tab, "put-out")
    tab.page.get_by_role("dialog").get_by_role("button", name="Put out").click()
    end = stays.wait("end")
    assert end["winner"] == 0
    assert "Wendy" in Path(end["log"]).read_text().splitlines()[0]
    verify([end["log"]])


def house_rules_are_played_and_a_match_is_scored(evening: Evening) -> None:
    rules = ["--exact", "spot-on", "--penalty", "difference", "--best-of", "3"]
    tab = evening.guest(evening.open(2, *rules, dice=6, rules="ones-wild"), "Ann")
    tab.page.locator(".cup .dice").wait_for()
    assert tab.page.locator(".cup .dice .die").count() == 6
    finish(evening.table, [tab])
    tab.sees("in a best of 3")
    evening.show(tab, "score")
