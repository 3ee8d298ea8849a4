"""What the scenarios share: a lab with phones in it, and the ways to serve them the page."""

import re
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from lab import Host, Lab
from phone import Phone, Tab
from playwright.sync_api import Playwright, sync_playwright
from table import BINARY, Player, Table, game, repeated


class Evening:
    """A table's terminals and its phones, on one Wi-Fi of namespaces or all on loopback."""

    def __init__(self, lab: Lab, playwright: Playwright, on_lan: bool) -> None:
        self.lab, self.playwright = lab, playwright
        self.table = Table(lab, "lan" if on_lan else "loopback")
        self.phones: list[Phone] = []
        # Scenarios name the screens that they pass, for whoever takes pictures.
        self.show: Callable[[Tab, str], None] = lambda tab, name: None
        self._switch = lab.switch() if on_lan else None
        self._hosts = 0

    def host(self) -> Host:
        if not self._switch:
            return Host("", "127.0.0.1")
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

    def certificate(self, host: Host) -> tuple[str, str]:
        """The files of a self-signed certificate, and of its key."""
        chain, key = str(self.lab.folder / "chain.pem"), str(self.lab.folder / "key.pem")
        request = ["openssl", "req", "-x509", "-nodes", "-newkey", "rsa:2048", "-subj", "/CN=a"]
        request += ["-addext", f"subjectAltName=IP:{host.ip}"]
        request += ["-addext", "basicConstraints=CA:FALSE"]
        subprocess.run([*request, "-keyout", key, "-out", chain], check=True, capture_output=True)
        return chain, key

    def relay(self, host: Host, tls: bool = False) -> tuple[str, list[str]]:
        """Runs a relay that serves the page. Returns its address, and a terminal's flags."""
        words = ["relay", "--web", "--listen", f"/ip4/{host.ip}/tcp/0"]
        if tls:
            chain, key = self.certificate(host)
            words += ["--web-url", f"https://{host.ip}", "--cert", chain, "--key", key]
        else:
            words += ["--web-listen", f"{host.ip}:0"]
        words = game(self.lab, "relay", *words, network=self.table.network)
        with (self.lab.folder / "relay.err").open("w") as errors:
            output = self.lab.spawn(host, words, errors).stdout
        assert output
        flags = ["--relay", output.readline().strip()]
        return next(line for line in output if line.startswith("http")).strip(), flags

    def exported_page(
        self,
        host: Host | None = None,
        nostr: Sequence[str] = (),
        stun: Sequence[str] = (),
        gzip: bool = False,
    ) -> str:
        """Serves an exported copy from a folder of a plain web server, and returns its address.

        For want of a Nostr relay or a STUN server it names that server, and so never a public one.
        """
        host, site = host or self.host(), self.lab.folder / "site"
        words = [sys.executable, "-u", "-m", "http.server", "-b", host.ip, "-d", str(site), "0"]
        if gzip:
            words = [
                sys.executable,
                str(Path(__file__).with_name("static_host.py")),
                host.ip,
                str(site),
            ]
        with (self.lab.folder / "site.err").open("w") as errors:
            output = self.lab.spawn(host, words, errors).stdout
        address = output and re.search(r"http://[^/]+/", output.readline())
        assert address, "the web server did not start"
        relays = repeated("--nostr", nostr or [address[0].replace("http", "ws")])
        servers = repeated("--stun", stun or [address[0].split("/")[2]])
        export = [BINARY, "web", "--export", str(site / "dice"), *relays, *servers]
        subprocess.run(export, check=True, capture_output=True)
        return f"{address[0]}dice/"

    def story(self) -> str:
        """What each terminal last said and each tab now shows, for a failure's report."""
        tabs = [tab for phone in self.phones for tab in phone.tabs if not tab.page.is_closed()]
        shown = [f"{tab.faults} {tab.page.inner_text('body')[-1500:]!r}" for tab in tabs]
        return "\n".join([self.table.story(), *shown])


@contextmanager
def an_evening(on_lan: bool = False) -> Iterator[Evening]:
    """No page may crash, or break its content security policy."""
    with Lab() as lab, sync_playwright() as playwright:
        evening = Evening(lab, playwright, on_lan)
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
