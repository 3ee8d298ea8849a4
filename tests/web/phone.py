"""Chromium, worked as a person would: by the names of fields and buttons."""

import json
import os
import shlex
import signal
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from lab import Host, Lab
from playwright.sync_api import BrowserContext, Locator, Page, Playwright, ViewportSize, expect
from playwright.sync_api import TimeoutError as Overdue
from table import BINARY, PATIENCE, Table

expect.set_options(timeout=PATIENCE * 1000)

SMALL: ViewportSize = {"width": 360, "height": 640}
TELEVISION: ViewportSize = {"width": 1920, "height": 1080}
DESKTOP: ViewportSize = {"width": 1280, "height": 800}

# Outside a namespace, this keeps the browser off the machine's own network.
ONLY_LOOPBACK = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
# WebRTC would use that network's addresses, and announce them by mDNS.
NO_WEBRTC = "delete window.RTCPeerConnection; delete window.webkitRTCPeerConnection"

# A broken policy is reported on the console, where `Tab` looks for it.
POLICY_ALARM = """addEventListener("securitypolicyviolation",
    (event) => console.error("POLICY", event.violatedDirective, event.blockedURI))"""


class Tab:
    def __init__(self, page: Page, folder: Path) -> None:
        self.page, self.folder = page, folder
        self.faults: list[str] = []
        self.fetched: list[str] = []
        self.turns = 0
        page.on("pageerror", lambda error: self.faults.append(str(error)))
        page.on("console", lambda message: self._heard(message.text))
        page.on("request", lambda request: self.fetched.append(request.url))

    def _heard(self, text: str) -> None:
        if text.startswith("POLICY") or "panicked" in text:
            self.faults.append(text)

    def button(self, name: str) -> Locator:
        return self.page.get_by_role("button", name=name, exact=True)

    def follow(self, name: str) -> None:
        self.page.get_by_role("link", name=name).click()

    def sees(self, text: str) -> None:
        self.page.get_by_text(text).filter(visible=True).first.wait_for()

    def sit_down(self, name: str) -> None:
        self.page.get_by_label("Your name").fill(name)
        self.button("Sit down").click()
        self.button("Sit down").wait_for(state="detached")

    def choose(self, setting: str, value: str) -> None:
        row = self.page.get_by_role("group", name=setting, exact=True)
        for _ in range(12):
            if row.get_by_role("status").inner_text() == value:
                return
            row.get_by_role("button", name="Next").click()
            expect(row.get_by_role("button", name="Next")).to_be_focused()
        raise AssertionError(f"{setting} is never {value}")

    def from_menu(self, name: str) -> None:
        self.button("Menu").click()
        self.page.get_by_role("dialog").get_by_role("button", name=name, exact=True).click()

    def close_sheet(self) -> None:
        self.button("Close").click()

    def has_focus_on(self, button: str) -> None:
        """Once no sheet is left over the screen."""
        expect(self.page.locator("dialog")).to_have_count(0)
        expect(self.button(button)).to_be_focused()

    def say(self, text: str) -> None:
        """In a lobby, or with the talk open."""
        field = self.page.get_by_label("Say something").filter(visible=True).last
        field.fill(text)
        field.press("Enter")

    def wait_for_turn(self) -> None:
        self.page.locator(".picker").wait_for()

    def cup(self) -> str:
        return self.page.locator(".cup .dice").get_attribute("aria-label") or ""

    def is_over(self) -> bool:
        return self.page.locator(".ending").is_visible()

    def bid(self) -> None:
        self.button("Bid").click()

    def call_liar(self) -> None:
        self.button("Liar").click()
        self.button("Call liar").click()

    def step(self) -> None:
        """Skips a reveal, or moves."""
        if self.button("Skip").is_visible():
            try:
                self.button("Skip").click(timeout=1000)
            except Overdue:
                pass  # The reveal ended by itself.
        else:
            self.move()

    def move(self) -> None:
        """If it is asked to: a bid on every third turn, and a challenge on the others."""
        if picker := self.page.query_selector(".picker"):
            self.turns += 1
            may_bid, may_call = self.button("Bid").is_visible(), self.button("Liar").is_visible()
            if may_bid and (self.turns % 3 == 0 or not may_call):
                self.bid()
            else:
                self.call_liar()
            # A quick table can bring the next turn before the page is next looked at.
            try:
                picker.wait_for_element_state("hidden", timeout=1000)
            except Overdue:
                pass

    def save_log(self) -> Path:
        with self.page.expect_download() as download:
            self.button("Save the log").click()
        path = self.folder / f"{id(self)}-{download.value.suggested_filename}"
        download.value.save_as(path)
        return path


class Phone:
    """One browser with one profile, which outlives it."""

    def __init__(self, playwright: Playwright, lab: Lab, host: Host, **options: Any) -> None:
        self.playwright, self.host = playwright, host
        self.options = {"viewport": SMALL, "has_touch": True, **options}
        self.folder = Path(tempfile.mkdtemp(prefix="phone-", dir=lab.folder))
        (self.folder / "profile/Default").mkdir(parents=True)
        self.tabs: list[Tab] = []
        self.browser: BrowserContext | None = None

    def refuse_storage(self) -> None:
        """Sets "Don't allow sites to save data", before the browser starts."""
        blocked = {"profile": {"default_content_setting_values": {"cookies": 2}}}
        (self.folder / "profile/Default/Preferences").write_text(json.dumps(blocked))

    def open(self, url: str, script: str = "") -> Tab:
        page = self.blank_tab().page
        page.add_init_script(script)
        page.goto(url)
        return self.tabs[-1]

    def blank_tab(self) -> Tab:
        self.browser = self.browser or self._launch()
        self.tabs.append(Tab(self.browser.new_page(), self.folder))
        return self.tabs[-1]

    def _launch(self) -> BrowserContext:
        if self.host.namespace:
            # Linux may announce a new link a second late, unless it is asked about it. Chromium
            # would then take the network to have changed, and drop what it was fetching.
            self.host.run("ip", "link", "show", "eth0")
        launcher, pid = self.folder / "launch", shlex.quote(str(self.folder / "pid"))
        flags = ["--no-proxy-server", *([] if self.host.namespace else [ONLY_LOOPBACK])]
        command = shlex.join(self.host.command("chromium", *flags))
        launcher.write_text(f'#!/bin/sh\necho $$ >{pid}\nexec {command} "$@"\n')
        launcher.chmod(0o755)
        browser = self.playwright.chromium.launch_persistent_context(
            self.folder / "profile", executable_path=launcher, **self.options
        )
        browser.set_default_timeout(PATIENCE * 1000)
        browser.add_init_script(POLICY_ALARM)
        if not self.host.namespace:
            browser.add_init_script(NO_WEBRTC)
        return browser

    def _signal(self, number: signal.Signals) -> None:
        """Reaches every process of this browser, which Playwright started as one group."""
        os.killpg(int((self.folder / "pid").read_text()), number)

    def kill(self) -> None:
        assert self.browser
        with self.browser.expect_event("close"):
            self._signal(signal.SIGKILL)
        self.browser = None

    @contextmanager
    def frozen(self) -> Iterator[None]:
        """Stops the whole browser, as a phone does with one that is in the background."""
        self._signal(signal.SIGSTOP)
        try:
            yield
        finally:
            self._signal(signal.SIGCONT)

    def close(self) -> None:
        if self.browser:
            self.browser.close()
            self.browser = None


def play_until(tabs: Sequence[Tab], is_done: Callable[[], bool]) -> None:
    """Playwright cannot wait on several pages at once, so this looks at each in turn."""
    deadline = time.monotonic() + 5 * PATIENCE
    while not is_done():
        assert time.monotonic() < deadline, "the game did not get there"
        for tab in tabs:
            tab.step()
            assert not tab.faults, tab.faults
            tab.page.wait_for_timeout(100)


def verify(logs: Sequence[Path | str]) -> None:
    """The logs are all valid, and agree."""
    done = subprocess.run([BINARY, "verify", *logs], capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr


def finish(table: Table, tabs: Sequence[Tab]) -> None:
    """Plays to the end. Nobody is out but by losing their dice, and every log verifies."""
    table.allow(float("inf"))
    play_until(tabs, lambda: all(tab.is_over() for tab in tabs))
    for tab in tabs:
        fates = tab.page.locator(".ending li:not(.won) .fate").all_inner_texts()
        assert fates and all("last die" in fate or "hand" in fate for fate in fates), fates
    if table.everyone:
        table.finish()
    logs = [player.wait("end")["log"] for player in table.everyone]
    verify([*logs, *(tab.save_log() for tab in tabs)])
