"""What the scenarios share: a lab with phones in it, and the ways to serve them the page."""

import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from lab import Host, Lab
from phone import Phone, Tab
from playwright.sync_api import Playwright, sync_playwright
from table import BINARY, Player, Table, game


class Evening:
    """One Wi-Fi, with a table's terminals and its phones."""

    def __init__(self, lab: Lab, playwright: Playwright) -> None:
        self.lab, self.playwright = lab, playwright
        self.table = Table(lab)
        self.phones: list[Phone] = []
        # Scenarios name the screens that they pass, for whoever takes pictures.
        self.show: Callable[[Tab, str], None] = lambda tab, name: None
        self._switch, self._hosts = lab.switch(), 0

    def host(self) -> Host:
        self._hosts += 1
        return self.lab.host(self._switch, f"192.168.1.{self._hosts + 1}")

    def phone(self, host: Host | None = None, **options: Any) -> Phone:
        self.phones.append(Phone(self.playwright, self.lab, host or self.host(), **options))
        return self.phones[-1]

    def open(self, seats: int, *flags: str, dice: int = 2, rules: str = "classic") -> str:
        """Opens a table in a terminal, and returns its link."""
        terms = ["--players", str(seats), "--dice", str(dice), "--rules", rules]
        clock = [] if "--turn-time" in flags else ["--turn-time", "300"]
        opener = self.table.seat(self.host(), "new", "--web", *terms, *clock, *flags)
        invite = opener.wait("invite")
        self.table.invite = invite["invite"]
        return str(invite["url"])

    def terminal(self) -> Player:
        return self.table.seat(self.host(), "join", self.table.invite)

    def guest(self, link: str, name: str, **options: Any) -> Tab:
        tab = self.phone(**options).open(link)
        tab.sit_down(name)
        return tab

    def relay(self, host: Host, tls: bool = False) -> tuple[str, list[str]]:
        """Runs a relay that serves the page. Returns its address, and a terminal's flags."""
        words = ["relay", "--web", "--listen", f"/ip4/{host.ip}/tcp/4747"]
        if tls:
            chain, key = str(self.lab.folder / "chain.pem"), str(self.lab.folder / "key.pem")
            request = ["openssl", "req", "-x509", "-nodes", "-newkey", "rsa:2048", "-subj", "/CN=a"]
            names = ["-addext", f"subjectAltName=IP:{host.ip}"]
            subprocess.run(
                [*request, *names, "-keyout", key, "-out", chain], check=True, capture_output=True
            )
            words += ["--web-url", f"https://{host.ip}", "--cert", chain, "--key", key]
        with (self.lab.folder / "relay.err").open("w") as errors:
            output = self.lab.spawn(host, game(self.lab, "relay", *words), errors).stdout
        assert output
        flags = ["--relay", output.readline().strip()]
        return next(line for line in output if line.startswith("http")).strip(), flags

    def exported_page(self, host: Host | None = None) -> str:
        """Serves an exported copy from a folder of a plain web server, and returns its address."""
        host, site = host or self.host(), self.lab.folder / "site"
        subprocess.run([BINARY, "web", "--export", site / "dice"], check=True, capture_output=True)
        words = [sys.executable, "-u", "-m", "http.server", "-b", host.ip, "-d", str(site), "80"]
        with (self.lab.folder / "site.err").open("w") as errors:
            output = self.lab.spawn(host, words, errors).stdout
        assert output and output.readline(), "the web server did not start"
        return f"http://{host.ip}/dice/"

    def story(self) -> str:
        """What each terminal last said and each tab now shows, for a failure's report."""
        tabs = [tab for phone in self.phones for tab in phone.tabs if not tab.page.is_closed()]
        shown = [f"{tab.faults} {tab.page.inner_text('body')[-1500:]!r}" for tab in tabs]
        return "\n".join([self.table.story(), *shown])


@contextmanager
def an_evening() -> Iterator[Evening]:
    """No page may crash, or break its content security policy."""
    with Lab() as lab, sync_playwright() as playwright:
        evening = Evening(lab, playwright)
        try:
            yield evening
            faults = [fault for p in evening.phones for tab in p.tabs for fault in tab.faults]
            assert not faults, faults
        except Exception as error:
            error.add_note(evening.story())
            raise
        finally:
            for phone in evening.phones:
                phone.close()


def start_against_bots(tab: Tab, settings: dict[str, str]) -> None:
    """From the start screen."""
    tab.follow("Play against bots")
    for setting, value in settings.items():
        tab.choose(setting, value)
    tab.button("Play").click()
