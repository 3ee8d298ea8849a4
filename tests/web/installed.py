"""The page as an app: a copy on the device, which a new version replaces only between games."""

from pathlib import Path

from evening import Evening, start_against_bots
from phone import play_until
from playwright.sync_api import expect

HAS_COPY = "navigator.serviceWorker.ready.then(() => {})"
FINDS_NEW_VERSION = """async () => {
    const installed = await navigator.serviceWorker.ready;
    await installed.update();
    const coming = installed.installing;
    if (coming) await new Promise((resolve) => coming.addEventListener("statechange", resolve));
    return installed.waiting !== null;
}"""
TRIES_TO_UPGRADE = """async () => {
    await (await import("./install.js")).upgrade(false);
    return (await navigator.serviceWorker.ready).waiting !== null;
}"""
HAS_HOST_FILE = """(wanted) => {
    fetch("host.txt").then(async (answer) => (window.hostFile = await answer.text()));
    return window.hostFile === wanted;
}"""


def publish_new_version(site: Path) -> None:
    for name, old, new in (
        ("offline.js", 'VERSION = "', 'VERSION = "2'),
        ("index.html", "<body", "<body id=new"),
    ):
        (site / name).write_text((site / name).read_text().replace(old, new, 1))


def the_page_starts_offline_and_upgrades_between_games(evening: Evening) -> None:
    page, phone = evening.exported_page(gzip=True), evening.phone()
    tab = phone.open(page)
    tab.page.evaluate(HAS_COPY)
    assert tab.page.request.get(f"{page}app.webmanifest").json()["display"] == "standalone"
    served = evening.lab.folder / "site.err"
    before = served.read_text()
    tab.page.goto("about:blank")
    tab.page.goto(page)
    start_against_bots(tab, {"Dice each": "2", "Opponents": "1"})
    tab.wait_for_turn()
    assert not tab.page.evaluate(FINDS_NEW_VERSION)
    assert served.read_text() == before, served.read_text().removeprefix(before)

    site = evening.lab.folder / "site/dice"
    publish_new_version(site)
    # As when the host's ten minutes are over.
    tab.page.context.new_cdp_session(tab.page).send("Network.clearBrowserCache")
    assert tab.page.evaluate(FINDS_NEW_VERSION)
    other = phone.open(page)
    other.sees("History")
    assert other.page.evaluate(TRIES_TO_UPGRADE), "it did not wait for the game"
    other.page.close()

    play_until([tab], tab.is_over)
    tab.button("Quit").click()
    tab.page.locator("#new").wait_for()

    site.rename(site.with_name("gone"))
    tab.page.context.set_offline(True)
    tab.page.reload()
    tab.follow("History")
    tab.sees("Pirates, with")


def a_link_that_fails_brings_new_relays_and_a_new_version_at_once(evening: Evening) -> None:
    page, site = evening.exported_page(gzip=True), evening.lab.folder / "site/dice"
    tab = evening.phone().open(page)
    tab.page.evaluate(HAS_COPY)
    publish_new_version(site)
    tab.page.goto("about:blank")
    tab.page.goto(f"{page}#nonsense")
    tab.page.locator("#new [role=alert]").wait_for()

    relays = "static\nws://127.0.0.1:1\nstun:127.0.0.1:1\n"
    (site / "host.txt").write_text(relays)
    tab.page.goto(f"{page}#more-nonsense")
    tab.page.wait_for_function(HAS_HOST_FILE, arg=relays, polling=100)


def a_page_that_lacks_a_file_says_so_and_tries_again(evening: Evening) -> None:
    page, phone = evening.exported_page(), evening.phone(service_workers="block")
    for name in ("device.js", "table.css", "liars_dice_web_bg.wasm", "start.js"):
        tab = phone.blank_tab()
        tab.page.route(f"**/{name}", lambda route: route.abort())
        tab.page.goto(f"{page}#/open")
        if name == "start.js":
            tab.sees("reload the page to try again")
        else:
            tab.sees("The page could not be loaded")
            tab.page.unroute_all()
            tab.button("Try again").click()
            expect(tab.button("Open the table")).to_be_visible()
