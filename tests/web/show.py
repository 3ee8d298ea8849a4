"""The game as a show: the reveal, the people in it, the room's screen and the story at the end."""

import re

from evening import Evening, start_against_bots
from every_week import open_a_table
from phone import TELEVISION, Tab, finish, play_until
from playwright.sync_api import expect

# Notes every sound, buzz and animation that begins.
LISTEN = """window.seen = new Set();
const start = AudioScheduledSourceNode.prototype.start;
AudioScheduledSourceNode.prototype.start = function (at) { seen.add("sound"); start.call(this, at) };
navigator.vibrate = () => seen.add("buzz");
addEventListener("animationstart", (event) => seen.add(event.animationName));"""
MOVEMENTS = {"shake", "shout", "lift", "leave"}
WIDTHS = "(dice) => dice.map((die) => die.clientWidth)"
PROTOCOL_WORDS = (" ms", "relay", "verif", "commit", "peer", "sign", "cheat", "key")


def seen(tab: Tab) -> set[str]:
    return set(tab.page.evaluate("[...seen]"))


def looks(tab: Tab, name: str) -> str:
    return tab.page.get_by_role("group", name=name).locator(".avatar").inner_html()


def the_reveal_is_heard_felt_and_seen_unless_motion_is_reduced(evening: Evening) -> None:
    link = evening.open(3, dice=5)
    ann = evening.phone().open(link, LISTEN)
    bob = evening.phone(reduced_motion="reduce").open(link, LISTEN)
    ann.sit_down("Ann")
    bob.sit_down("Bob")
    ann.page.locator(".cup .die").first.wait_for()
    expect(ann.button("Fair")).to_have_class("fair quiet")
    evening.table.allow(float("inf"))
    play_until([bob], ann.page.locator(".picker").is_visible)
    own = ann.page.locator(".cup .die").evaluate_all(WIDTHS)
    assert min(own) > max(ann.page.locator(":is(.board, .dock) .die").evaluate_all(WIDTHS))
    assert ann.page.evaluate("document.documentElement.scrollHeight <= innerHeight")

    assert not ann.page.locator(".chance").count()
    ann.button("Odds").click()
    ann.page.locator(".chance").first.wait_for()
    evening.show(ann, "odds")

    def has_seen_it_all() -> bool:
        ann.move()
        return seen(ann) >= MOVEMENTS

    play_until([bob], has_seen_it_all)
    assert seen(ann) >= {"sound", "buzz"}, seen(ann)
    assert "sound" in seen(bob) and not seen(bob) & MOVEMENTS, seen(bob)
    expect(ann.button("Fair")).to_have_class("fair good")
    ann.button("Fair").click()
    expect(ann.page.locator(".steps .picture")).to_have_count(3)
    evening.show(ann, "fair")


def a_guest_reads_little_and_friends_are_seen_and_heard(evening: Evening) -> None:
    link = evening.open(4, "--wager", "tea", "--wager-on", "last", dice=1, rules="perudo")
    ann = evening.phone().open(link)
    ann.sees("Perudo rules, 1 die each, 300 s a turn.")
    first_screen = ann.page.inner_text("main")
    assert len(first_screen.split()) < 50, first_screen
    assert not [word for word in PROTOCOL_WORDS if word in first_screen], first_screen
    expect(ann.button("Sit down")).to_be_in_viewport()
    evening.show(ann, "guest")
    ann.page.get_by_text("All the terms").click()
    ann.sees("Odds may be shown.")
    ann.sit_down("Ann")
    tabs = [ann, evening.guest(link, "Bob"), evening.guest(link, "Cy")]
    assert looks(ann, "Bob") == looks(tabs[2], "Bob") != looks(ann, "Cy")

    organiser = evening.table.players[0]
    mover = organiser.wait("start")["players"][organiser.wait("turn")["seat"]]["name"]
    idle, name = (tabs[2], "Cy") if mover == "Bob" else (tabs[1], "Bob")
    idle.button("Wow!").click()
    speaker = ann.page.get_by_role("group", name=name)
    expect(speaker.locator(".bubble")).to_have_text("Wow!")
    evening.show(ann, "reaction")
    expect(speaker.locator(".bubble")).to_have_count(0)
    assert organiser.wait("reaction")["reaction"] == "wow"

    evening.table.allow(float("inf"))
    finish(evening.table, tabs)
    last = ann.page.locator(".ending ol bdi").last.inner_text()
    expect(ann.page.locator(".ending h2")).to_contain_text("the game.")
    assert ann.page.inner_text(".result").startswith("You owe" if last == "Ann" else f"{last} owes")
    assert len({tab.page.inner_text(".awards") for tab in tabs}) == 1
    evening.show(ann, "story")
    with ann.page.expect_download() as download:
        ann.button("Share a picture").click()
    picture = download.value.path().read_bytes()
    assert picture.startswith(b"\x89PNG") and len(picture) > 50_000


def whoever_is_out_calls_the_bids(evening: Evening) -> None:
    tab = evening.phone().open(evening.exported_page())
    start_against_bots(tab, {"Dice each": "1", "Opponents": "4"})
    bluff = tab.page.locator(".chips button:enabled[aria-pressed=false]", has_text="Bluff")

    def has_a_score() -> bool:
        if tab.is_over():
            tab.button("Rematch").click()
            tab.page.locator(".cup").wait_for()
        if bluff.count():
            # The bots do not wait, so the button may be gone by now.
            bluff.evaluate_all("(buttons) => buttons.forEach((it) => it.click())")
            evening.show(tab, "side-call")
        return bool(
            re.search(r"You called \d+ of \d+ bids? right", tab.page.inner_text("[role=log]"))
        )

    play_until([tab], has_a_score)


def the_rooms_screen_shows_the_way_in_and_never_a_cup(evening: Evening) -> None:
    ann, link = open_a_table(evening, dice=1)
    ann.button("Menu").click()
    with ann.page.context.expect_page() as opened:
        ann.follow("Show on a TV")
    ann.close_sheet()
    screen = Tab(opened.value, ann.folder)
    screen.page.set_viewport_size(TELEVISION)
    code = screen.page.locator(".way-in .qr path")
    expect(code).to_have_attribute("d", ann.page.get_attribute(".qr path", "d") or "")
    tabs = [ann, evening.guest(link, "Bob")]
    screen.sees("Bob")
    evening.show(screen, "room-lobby")
    ann.button("Ready").click()

    # It shares a browser with a player, and still sees only what a stranger would.
    expect(screen.page.locator(".seat .die.unseen")).to_have_count(2)
    assert not screen.page.locator(".cup, .qr").count()
    size = screen.page.locator(".seat bdi").first.evaluate("it => getComputedStyle(it).fontSize")
    assert float(size.removesuffix("px")) >= 40
    finish(evening.table, tabs)
    code.wait_for()
    screen.sees("wins the game.")
    evening.show(screen, "room-story")
    for tab in tabs:
        tab.button("Rematch").click()
    expect(screen.page.locator(".seat .die.unseen")).to_have_count(2)
    assert not screen.faults
