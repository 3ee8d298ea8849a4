"""Six phones play a short evening by one link, while a seed decides what befalls them."""

import os
import random
import re
import time

from evening import Evening
from every_week import open_a_table
from phone import Phone, Tab, play_until
from playwright.sync_api import TimeoutError as Overdue
from table import PATIENCE

NAMES = ["Ann", "Bo", "Cy", "Dee", "Eve", "Flo"]


class Soak:
    def __init__(self, evening: Evening, seed: int) -> None:
        self.evening, self.dice = evening, random.Random(seed)
        ann, self.link = open_a_table(evening, dice=1)
        self.phones: dict[str, Phone] = {"Ann": evening.phones[0]}
        self.here: dict[str, Tab] = {"Ann": ann}

    def arrive(self, name: str) -> Tab:
        if name not in self.phones:
            self.phones[name] = self.evening.phone()
        self.here[name] = self.phones[name].open(self.link)
        return self.here[name]

    def come_late(self, name: str) -> None:
        is_new = name not in self.phones
        tab = self.arrive(name)
        if is_new:
            tab.page.get_by_label("Your name").fill(name)
            tab.button("Join").click()
        tab.sees("You have no seat in this game")

    def go_home(self, name: str) -> None:
        """By Back, from a lobby or the placings."""
        tab = self.here.pop(name)
        tab.page.evaluate("history.back()")
        tab.button("Leave").click()
        tab.page.get_by_role("link", name="Play against bots").wait_for()
        tab.page.close()

    def mishap(self) -> None:
        name = self.dice.choice(list(self.here))
        tab, what = self.here[name], self.dice.choice(["reload", "reload", "back", "sleep"])
        if what == "reload":
            tab.page.reload()
            tab.button("Menu").wait_for()
        elif what == "back":
            tab.page.evaluate("history.back()")
            tab.page.locator("dialog.question").wait_for()
            tab.close_sheet()
        else:
            with self.phones[name].frozen():
                time.sleep(2)

    def take_seats(self) -> None:
        """Everyone presses what their screen offers, until each has a cup in a new game."""
        deadline = time.monotonic() + 2 * PATIENCE
        while not all(tab.page.locator(".cup").is_visible() for tab in self.here.values()):
            assert time.monotonic() < deadline, "someone who wants a seat has none"
            for tab in self.here.values():
                for button in (tab.button("Skip"), tab.button("Rematch"), tab.button("Sit down")):
                    try:
                        if button.is_visible():
                            button.click(timeout=2000)
                    except Overdue:
                        pass  # The screen has moved on by itself.
                tab.page.wait_for_timeout(100)

    def play(self, number: int) -> None:
        """To the end of the game of this number, where every screen shows one result."""
        tabs = list(self.here.values())
        self.mishap()
        play_until(tabs, lambda: any(tab.button("Skip").is_visible() for tab in tabs))
        self.mishap()
        play_until(tabs, lambda: all(tab.is_over() for tab in tabs))
        self.mishap()
        for tab in tabs:
            tab.page.locator(".ending").wait_for()
        assert len({tab.page.inner_text(".ending .won .who") for tab in tabs}) == 1
        if number > 1:
            line = re.compile(f"Score after {number} games")
            assert len({tab.page.get_by_text(line).first.inner_text() for tab in tabs}) == 1


def six_phones_play_an_evening(evening: Evening) -> None:
    """`SEED` chooses another evening."""
    soak = Soak(evening, int(os.environ.get("SEED", "0")))
    early, late = NAMES[:4], soak.dice.sample(NAMES[4:], 2)
    for name in early[1:]:
        soak.arrive(name).sit_down(name)
    soak.here["Bo"].sees("Players: 4")
    soak.go_home("Ann")
    soak.here["Bo"].sees("You are now the organiser")
    soak.here["Bo"].sees("Players: 3")
    evening.show(soak.here["Bo"], "taken-over")
    soak.here["Bo"].button("Ready").click()
    soak.take_seats()
    soak.come_late(late[0])
    soak.play(1)

    soak.come_late("Ann")
    organiser = soak.dice.choice(early[1:])
    soak.here[organiser].button("Rematch").click()
    soak.here[late[0]].button("Sit down").wait_for()
    soak.here[organiser].page.reload()
    soak.here[organiser].sees("Score after 1 game")
    soak.go_home(organiser)
    soak.take_seats()
    soak.come_late(late[1])
    soak.come_late(organiser)
    soak.play(2)

    soak.take_seats()
    soak.here["Ann"].button("Menu").click()
    soak.here["Ann"].page.get_by_role("dialog").get_by_text("Score after 2 games").wait_for()
    soak.here["Ann"].close_sheet()
    soak.play(3)
    assert all(tab.page.locator(".ending ol li").count() == 6 for tab in soak.here.values())
