"""Plays one game against a terminal in Firefox, and one in WebKit, each with a reload in it."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from evening import an_evening
from phone import verify
from selenium import webdriver
from selenium.common.exceptions import WebDriverException
from selenium.webdriver.common.by import By
from selenium.webdriver.remote.webdriver import WebDriver
from selenium.webdriver.support.wait import WebDriverWait
from table import PATIENCE

NEXT_TAP = "dialog .danger, .moves:not(:has(.danger)) .primary, .moves .danger, .dock > .buttons *"
STORED_LOG = """const [done] = arguments, opening = indexedDB.open("liars-dice");
opening.onsuccess = () => {
    const records = opening.result.transaction("records").objectStore("records");
    records.get(IDBKeyRange.bound("file/logs/", "file/logs0")).onsuccess =
        ({ target }) => done(String.fromCharCode(...target.result));
}"""


def program(name: str) -> str:
    return shutil.which(name) or sys.exit(f"{name} is not on the PATH. Install it, and try again.")


def launch(engine: str) -> WebDriver:
    if engine == "firefox":
        return webdriver.Firefox(service=webdriver.FirefoxService(program("geckodriver")))
    service = webdriver.WebKitGTKService(program("WebKitWebDriver"))
    return webdriver.WebKitGTK(webdriver.WebKitGTKOptions(), service)


def take_a_seat(engine: str, link: str, log: Path) -> None:
    """This runs inside the phone's namespace, since a driver listens on its own loopback."""
    with launch(engine) as browser:
        wait = WebDriverWait(browser, 3 * PATIENCE, 0.2, [WebDriverException])

        def cup(_: WebDriver) -> str | None:
            browser.find_element(By.CSS_SELECTOR, ".picker")
            return browser.find_element(By.CSS_SELECTOR, ".cup .dice").get_attribute("aria-label")

        def is_over(_: WebDriver) -> bool:
            for button in browser.find_elements(By.CSS_SELECTOR, NEXT_TAP)[-1:]:
                button.click()
            return bool(browser.find_elements(By.CSS_SELECTOR, ".ending"))

        browser.get(link)
        wait.until(lambda _: browser.find_element(By.CSS_SELECTOR, ".sit input")).send_keys("Ann")
        browser.find_element(By.CSS_SELECTOR, ".sit button").click()
        before = wait.until(cup)
        browser.refresh()
        assert wait.until(cup) == before
        wait.until(is_over)
        log.write_text(browser.execute_async_script(STORED_LOG))
        print(f"ok   {engine} {browser.capabilities['browserVersion']}")


def play(engine: str) -> None:
    with an_evening(on_lan=True) as evening:
        link, log = evening.open(2), evening.lab.folder / "tab.jsonl"
        evening.table.allow(float("inf"))
        seat = ["xvfb-run", "-a", sys.executable, __file__, "--seat", engine, link, str(log)]
        direct = {name: value for name, value in os.environ.items() if "proxy" not in name.lower()}
        subprocess.run(evening.host().command(*seat), check=True, env=direct)
        evening.table.finish()
        verify([log, evening.table.players[0].wait("end")["log"]])


if __name__ == "__main__":
    if sys.argv[1:2] == ["--seat"]:
        take_a_seat(sys.argv[2], sys.argv[3], Path(sys.argv[4]))
    else:
        for chosen in sys.argv[1:] or ["firefox", "webkit"]:
            play(chosen)
