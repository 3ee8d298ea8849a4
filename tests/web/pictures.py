"""Takes the README's picture of three phones or, given a folder, one of every screen."""

import sys
from base64 import b64encode
from functools import partial
from pathlib import Path

import absent_friends
import clubs
import every_week
import languages
import show
from evening import Evening, an_evening, start_against_bots
from phone import DESKTOP, SMALL, TELEVISION, Tab, play_until
from table import Player

README_PICTURE = Path(__file__).parents[2] / "docs/phones.png"

HOLD_CLOCKS = """() => {
    const [steady, date, realDate] = [performance.now(), Date.now(), Date.now];
    performance.now = () => steady;
    Date.now = () => date;
    window.releaseClocks = () => { delete performance.now; Date.now = realDate };
}"""


def for_the_readme(evening: Evening) -> None:
    table = evening.table
    terms = ["--players", "4", "--web", "--turn-time", "60", "--wager", "the washing-up"]
    terms += ["--wager-on", "last"]
    table.players.append(Player(table, evening.host(), ["new", *terms], "Anne"))
    invite = table.players[0].wait("invite")
    tab = evening.guest(invite["url"], "Mary", device_scale_factor=2, color_scheme="dark")
    for name in ("Jack", "Grace"):
        table.players.append(Player(table, evening.host(), ["join", invite["invite"]], name))
    # Everyone bids once, so that each seat has something to show.
    turns = table.players[0]
    for number, bid in enumerate(["2x2", "2x3", "3x3", "3x4", "4x4", "5x4", "5x5"], 1):
        seat = turns.wait("turn", number)["seat"]
        mover = next((p for p in table.players if p.wait("start")["seat"] == seat), None)
        if mover and mover.process.stdin:
            mover.wait("turn", number)
            mover.process.stdin.write(f"{bid}\n")
        elif number <= 3:
            tab.bid()
        else:
            break
    tab.wait_for_turn()
    assert table.players[1].process.stdin
    table.players[1].process.stdin.write("/say I would not, Mary\n")
    tab.page.locator(".bubble").wait_for()
    shots = [tab.page.screenshot(animations="disabled")]
    tab.call_liar()
    tab.page.locator(".price").wait_for()
    shots.append(tab.page.screenshot(animations="disabled"))
    table.allow(float("inf"))
    play_until([tab], tab.is_over)
    shots.append(tab.page.screenshot(animations="disabled"))

    sheet = evening.phone(viewport={"width": 1200, "height": 664}).blank_tab().page
    frame = "width: 360px; border: 10px solid #222; border-radius: 28px"
    phones = (
        f'<img style="{frame}" src="data:image/png;base64,{b64encode(it).decode()}">'
        for it in shots
    )
    sheet.set_content(f'<body style="display: flex; gap: 28px; margin: 2px">{"".join(phones)}')
    sheet.screenshot(path=README_PICTURE, omit_background=True)


def photograph(folder: Path, tab: Tab, name: str) -> None:
    for size in (TELEVISION,) if name.startswith("room") else (DESKTOP, SMALL):
        tab.page.set_viewport_size(size)
        for theme in ("dark", "light"):
            tab.page.emulate_media(color_scheme=theme)
            path = folder / f"{name}-{size['width']}-{theme}.png"
            tab.page.screenshot(path=path, animations="disabled")
        fits = tab.page.evaluate("document.documentElement.scrollWidth <= innerWidth")
        assert fits, f"{name} is wider than {size}"


def every_screen(evening: Evening) -> None:
    shoot = evening.show

    def shoot_sheet(tab: Tab, name: str) -> None:
        shoot(tab, name)
        tab.close_sheet()

    def shoot_reveal(tab: Tab, name: str) -> None:
        """Holds the page's clock, so that the picture stands still."""
        tab.page.locator(".price").wait_for()
        tab.page.evaluate(HOLD_CLOCKS)
        shoot(tab, name)
        tab.page.evaluate("releaseClocks()")

    flags = ["--bots", "6", "--drinking", "--wager", "the washing-up"]
    link = evening.open(8, *flags, dice=5, rules="perudo")
    tab = evening.phone().open(link.split("#")[0])
    tab.sees("Play against bots")
    shoot(tab, "start")
    for item, name in (("Play against", "form"), ("Join a", "join"), ("Learn to", "lesson")):
        tab.follow(item)
        shoot(tab, name)
        tab.button("Back").click()

    tab.page.goto(link)
    tab.sees("All the terms")
    shoot(tab, "terms")
    tab.sit_down("Mary Read of the Revenge")
    evening.table.allow(float("inf"))
    play_until([tab], tab.button("Liar").is_visible)
    shoot(tab, "eight")
    screen = evening.phone(viewport=TELEVISION).open(link.replace("#", "#/screen/"))
    screen.page.locator(".seat .move").first.wait_for()
    shoot(screen, "room-eight")
    tab.button("Liar").click()
    shoot(tab, "liar")
    tab.button("Call liar").click()
    shoot_reveal(tab, "eight-reveal")
    shoot_reveal(screen, "room-reveal")
    tab.button("Chat").click()
    tab.say("I had three of them myself!")
    shoot_sheet(tab, "talk")
    tab.button("Menu").click()
    shoot_sheet(tab, "menu")
    for item in ("Bids", "Help", "Invite", "Quit"):
        tab.from_menu(item)
        shoot_sheet(tab, item.lower())

    relay, _ = evening.relay(evening.host())
    tab.page.goto(f"{relay}#/open")
    tab.page.get_by_label("Your name").fill("Mary")
    tab.button("Open the table").click()
    tab.button("Add bot").click()
    tab.button("Bosun (medium)").click()
    tab.sees("Players: 2")
    shoot(tab, "lobby")

    for name, settings in (
        ("hands", {"Rules": "common-hand"}),
        ("six", {"Dice each": "6", "Opponents": "7"}),
        ("three", {"Dice each": "2"}),
    ):
        tab.page.goto(f"{relay}#")
        start_against_bots(tab, settings)
        tab.page.locator(".cup").wait_for()
        play_until([tab], tab.button("Liar").is_visible)
        shoot(tab, name)
        tab.call_liar()
        shoot_reveal(tab, f"{name}-reveal")
    play_until([tab], tab.is_over)
    shoot(tab, "placings")
    tab.button("Replay").click()
    tab.sees("Round by round")
    shoot(tab, "replay")
    tab.close_sheet()
    tab.button("Quit").click()
    tab.follow("History")
    tab.sees("Pirates, with")
    shoot(tab, "history")
    tab.page.goto(f"{relay}#not-an-invite")
    shoot(tab, "mishap")


SCENES = [
    every_screen,
    show.the_reveal_is_heard_felt_and_seen_unless_motion_is_reduced,
    show.a_guest_reads_little_and_friends_are_seen_and_heard,
    show.whoever_is_out_calls_the_bids,
    show.the_rooms_screen_shows_the_way_in_and_never_a_cup,
    languages.nothing_is_clipped_or_untranslated_in_a_long_language,
    absent_friends.a_tab_pauses_and_decides_about_a_late_player,
    absent_friends.a_tab_witnesses_a_walk_out,
    absent_friends.house_rules_are_played_and_a_match_is_scored,
    every_week.names_and_terms_change_in_a_lobby,
    every_week.a_saved_table_opens_again_under_its_link,
    every_week.a_latecomer_watches_and_plays_the_rematch,
    every_week.a_dropped_tab_watches_to_the_end,
    clubs.a_phone_joins_a_terminals_club_and_a_wrong_claim_goes_nowhere,
    clubs.phones_alone_found_and_run_a_club,
]

if __name__ == "__main__":
    for scene in SCENES if sys.argv[1:] else [for_the_readme]:
        with an_evening() as tonight:
            if sys.argv[1:]:
                tonight.show = partial(photograph, Path(sys.argv[1]))
            scene(tonight)
