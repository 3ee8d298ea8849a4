"""What phones do in the middle of a game. The seat and the dice come back, and nothing is forked."""

import time

from evening import Evening, start_against_bots
from phone import Tab, finish, play_until
from playwright.sync_api import expect
from table import PATIENCE

HAS_ROOM = """import("./records.js")
    .then((records) => records.commit([], [["filler", new Uint8Array(1)]]))
    .catch(() => false)"""


def at_own_turn(evening: Evening) -> tuple[str, Tab, str]:
    """A table of two that waits for the tab's bid. Returns the link, the tab and its cup."""
    link = evening.open(2, dice=3)
    tab = evening.guest(link, "Ann")
    if evening.table.players[0].wait("turn")["seat"] == 0:
        evening.table.allow(1)
    tab.wait_for_turn()
    return link, tab, tab.cup()


def carries_on(evening: Evening, tab: Tab, cup: str) -> None:
    tab.wait_for_turn()
    assert tab.cup() == cup
    finish(evening.table, [tab])


def sent_nothing(evening: Evening) -> None:
    assert not evening.table.players[0].all("move", seat=1)


def a_reload_keeps_the_seat(evening: Evening) -> None:
    link = evening.open(3, dice=3)
    tab = evening.guest(link, "Ann")
    tab.sees("Waiting for 1 more player")
    tab.page.reload()
    tab.sees("Waiting for 1 more player")
    evening.terminal()
    evening.table.allow(float("inf"))
    tab.wait_for_turn()
    cup = tab.cup()
    tab.page.reload()
    carries_on(evening, tab, cup)


def a_killed_browser_keeps_the_seat(evening: Evening) -> None:
    link, tab, cup = at_own_turn(evening)
    tab.bid()
    opener = evening.table.players[0]
    move = opener.wait("move", seat=1)["move"]
    evening.phones[0].kill()
    tab = evening.phones[0].open(link)
    expect(tab.page.get_by_role("log")).to_contain_text(f"You bid {move}", timeout=PATIENCE * 1000)
    assert tab.cup() == cup
    finish(evening.table, [tab])


def a_minute_in_the_background(evening: Evening) -> None:
    _, tab, cup = at_own_turn(evening)
    with evening.phones[0].frozen():
        time.sleep(60)
    carries_on(evening, tab, cup)


def a_change_of_network(evening: Evening) -> None:
    _, tab, cup = at_own_turn(evening)
    evening.phones[0].host.move("192.168.7.7")
    carries_on(evening, tab, cup)


def a_second_tab_takes_the_seat(evening: Evening) -> None:
    link, first, cup = at_own_turn(evening)
    second = evening.phones[0].open(link)
    first.sees("You are playing in another tab")
    second.wait_for_turn()
    first.button("Play here").click()
    second.sees("You are playing in another tab")
    carries_on(evening, first, cup)


def a_tab_that_missed_the_news_cannot_sign(evening: Evening) -> None:
    link, first, cup = at_own_turn(evening)
    # The second tab tells nobody of itself, and has no connection, so only storage can stop the first.
    deaf = "delete window.BroadcastChannel; WebSocket.prototype.send = () => {}"
    second = evening.phones[0].open(link, deaf)
    second.page.locator(".cup").wait_for()
    journal = "async () => (await (await import('./records.js')).read('frame/')).join()"
    before = second.page.evaluate(journal)
    first.page.evaluate("document.querySelector('.moves .primary')?.click()")
    first.sees("You are playing in another tab")
    assert before and second.page.evaluate(journal) == before
    sent_nothing(evening)
    second.page.close()
    first.button("Play here").click()
    carries_on(evening, first, cup)


def refused_storage_seats_nobody(evening: Evening) -> None:
    link, phone = evening.open(2), evening.phone()
    phone.refuse_storage()
    tab = phone.open(link)
    tab.sees("This browser refuses storage")
    tab.follow("Start screen")
    start_against_bots(tab, {"Dice each": "1", "Opponents": "1"})
    play_until([tab], tab.is_over)
    tab.page.goto(link)
    tab.follow("Just watch")
    assert all(len(lobby["players"]) == 1 for lobby in evening.table.players[0].all("lobby"))
    evening.terminal()
    evening.table.allow(1)
    tab.page.locator(".seat .move").wait_for()
    finish(evening.table, [tab])


def full_storage_sends_nothing(evening: Evening) -> None:
    link, tab, cup = at_own_turn(evening)
    origin = {"origin": link.split("/#")[0]}
    tools = tab.page.context.new_cdp_session(tab.page)
    tools.send("Storage.overrideQuotaForOrigin", {**origin, "quotaSize": 1})
    # For up to half a minute, Chromium goes by the room that it last found.
    deadline = time.monotonic() + PATIENCE
    while tab.page.evaluate(HAS_ROOM):
        assert time.monotonic() < deadline, "the quota never took effect"
        tab.page.wait_for_timeout(500)
    tab.bid()
    tab.sees("This browser's storage is full")
    sent_nothing(evening)
    tools.send("Storage.overrideQuotaForOrigin", origin)
    tab.button("Try again").click()
    carries_on(evening, tab, cup)


def evicted_storage_signs_no_more(evening: Evening) -> None:
    link, tab, _ = at_own_turn(evening)
    everything = {"origin": link.split("/#")[0], "storageTypes": "all"}
    tab.page.context.new_cdp_session(tab.page).send("Storage.clearDataForOrigin", everything)
    tab.page.evaluate("document.querySelector('.moves .primary')?.click()")
    tab.sees("This browser's storage was cleared")
    tab.page.reload()
    tab.sees("You have no seat in this game")
    tab.page.get_by_role("img", name="3 dice hidden").nth(1).wait_for()
    sent_nothing(evening)
