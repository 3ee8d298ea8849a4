"""What real phones do that Chromium does not, each imitated from the platform's own account."""

import time

from evening import Evening
from every_week import open_a_table
from phone import Tab, finish, play_until
from playwright.sync_api import expect
from unreliable import at_own_turn, carries_on, sent_nothing

NO_WAKE_LOCK = "delete Navigator.prototype.wakeLock;"
# Safari before 16.4.
NO_CONSTRUCTED_SHEETS = """delete ShadowRoot.prototype.adoptedStyleSheets;
    window.CSSStyleSheet = function () { throw new TypeError("Illegal constructor") };"""
# These are WebKit's conditions for keeping the screen on.
KEEPS_WEBKIT_AWAKE = """(video) => !video.paused && !video.loop && !video.muted && !video.srcObject
    && video.videoWidth > 0 && video.webkitAudioDecodedByteCount > 0"""
LOSE_THE_DATABASE = """() => {
    const lost = () => { throw new DOMException("Connection lost", "UnknownError") };
    IDBDatabase.prototype.transaction = IDBFactory.prototype.open = lost;
}"""
# The steady clock then leaves out any time for which the browser is stopped.
CLOCK_STOPS_IN_SLEEP = """{
    const real = performance.now.bind(performance);
    let [last, slept] = [real(), 0];
    performance.now = () => {
        const now = real();
        if (now - last > 4000) slept += now - last;
        last = now;
        return now - slept;
    };
    setInterval(performance.now, 200);
}"""
INSTAGRAM = "Mozilla/5.0 (iPhone; CPU iPhone OS 17_5 like Mac OS X) Mobile/15E148 Instagram 334.0"


def an_older_iphone_stays_awake_shows_its_turn_and_replays(evening: Evening) -> None:
    link = evening.open(2, dice=1)
    tab = evening.phone(user_agent=INSTAGRAM).open(link, NO_WAKE_LOCK + NO_CONSTRUCTED_SHEETS)
    tab.sees("open the link in your usual browser")
    evening.show(tab, "inside-an-app")
    tab.sit_down("Ann")
    film = tab.page.locator("video")
    while not film.evaluate(KEEPS_WEBKIT_AWAKE):
        assert film.evaluate("(video) => !video.error && !video.ended && !video.muted")
        tab.page.wait_for_timeout(100)
    film.evaluate("(video) => new Promise((resolve) => (video.onseeked = resolve))")

    evening.table.allow(float("inf"))
    tab.wait_for_turn()
    expect(tab.page.locator(".board")).to_have_css("border-top-color", "rgb(246, 196, 69)")
    tab.page.set_viewport_size({"width": 844, "height": 390})
    notch = {"insets": {"left": 47, "right": 47}}
    tab.page.context.new_cdp_session(tab.page).send("Emulation.setSafeAreaInsetsOverride", notch)
    for part in (".board", ".dock", ".bar h1"):
        box = tab.page.locator(part).bounding_box()
        assert box and box["x"] >= 47 and box["x"] + box["width"] <= 844 - 47, (part, box)
    play_until([tab], tab.is_over)
    tab.button("Replay").click()
    tab.page.locator(".verdict.valid").wait_for()


def a_lost_database_comes_back_with_try_again(evening: Evening) -> None:
    _, tab, cup = at_own_turn(evening)
    tab.page.evaluate(LOSE_THE_DATABASE)
    tab.bid()
    tab.button("Try again").wait_for()
    sent_nothing(evening)
    tab.button("Try again").click()
    carries_on(evening, tab, cup)


def seconds_left(tab: Tab) -> int:
    """Waits and reads in one step, since a tab that wakes has no clock until it hears the table."""
    status = tab.page.locator(".status", has_text="s left").inner_text()
    return int(status.split(": ")[-1].split()[0])


def the_clock_and_the_reveal_outlast_a_nap_and_a_reload(evening: Evening) -> None:
    link = evening.open(2, "--turn-time", "100", dice=3)
    tab = evening.phone().open(link, CLOCK_STOPS_IN_SLEEP)
    tab.sit_down("Ann")
    if evening.table.players[0].wait("turn")["seat"] == 0:
        evening.table.allow(1)
    tab.wait_for_turn()
    due = time.monotonic() + seconds_left(tab)

    def shows_the_time() -> bool:
        tab.page.wait_for_timeout(100)
        return abs(time.monotonic() + seconds_left(tab) - due) < 3

    with evening.phones[0].frozen():
        time.sleep(8)
    assert any(shows_the_time() for _ in range(20))
    tab.page.reload()
    assert any(shows_the_time() for _ in range(20))

    tab.page.keyboard.type("6x6\n")
    evening.table.allow(1)
    tab.button("Skip").wait_for()
    verdict = tab.page.locator(".status", has_text="die").inner_text()
    tab.page.reload()
    expect(tab.page.locator(".status")).to_have_text(verdict)
    evening.show(tab, "reveal-after-reload")


def another_tables_link_asks_before_it_stops_a_game(evening: Evening) -> None:
    ann, old = open_a_table(evening, dice=1)
    ann.from_menu("Quit")
    ann.button("Leave").click()
    ann.follow("Open a table")
    ann.button("Open the table").click()
    bob = evening.guest(ann.page.inner_text(".url"), "Bob")
    ann.sees("Players: 2")
    ann.button("Ready").click()
    bob.page.locator(".cup").wait_for()
    second = evening.phones[1].open(old)
    second.sees("You are playing in another tab")
    finish(evening.table, [ann, bob])
    second.button("Play here").click()
    second.sees("Nobody is at this table now")
    evening.show(second, "nobody-here")
