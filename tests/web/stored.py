"""What a release left in a browser's storage opens whole."""

import json
import shutil
from pathlib import Path

from evening import Evening
from phone import Tab, finish, play_until, verify
from playwright.sync_api import expect

VECTORS = Path(__file__).parents[1] / "vectors/browser"
FROZEN = json.loads((VECTORS / "storage.json").read_text())
EXPECTED = FROZEN["expected"]

# This uses none of the page's own code, so it makes the database as the release did.
RESTORE = """({ records, local_storage }) => new Promise((resolve, reject) => {
    Object.assign(localStorage, local_storage);
    const opening = indexedDB.open("liars-dice", 1);
    opening.onupgradeneeded = () => {
        const store = opening.result.createObjectStore("records");
        for (const [name, hex] of Object.entries(records)) {
            store.put(Uint8Array.from(hex.match(/../g) ?? [], (byte) => parseInt(byte, 16)), name);
        }
    };
    opening.onsuccess = () => resolve(opening.result.close());
    opening.onerror = () => reject(opening.error);
})"""
NAMES = """() => new Promise((resolve) => {
    indexedDB.open("liars-dice").onsuccess = ({ target }) => {
        const names = target.result.transaction("records").objectStore("records").getAllKeys();
        names.onsuccess = () => resolve(names.result);
    };
})"""


def restored(evening: Evening, page: str, storage: object = FROZEN) -> Tab:
    """The start screen of `page`, in a browser that has this storage at its address."""
    tab = evening.phone().open(f"{page}host.txt")
    tab.page.evaluate(RESTORE, storage)
    tab.page.goto(page)
    return tab


def frozen_storage_keeps_a_game_against_bots_the_history_and_a_table(evening: Evening) -> None:
    page, _ = evening.relay(evening.host())
    tab = restored(evening, page)
    expect(tab.page.get_by_role("link", name="Resume")).to_have_count(2)
    assert not [name for name in tab.page.evaluate(NAMES) if name in FROZEN["records"]]
    tab.page.get_by_role("link", name="Friday").click()
    tab.sees("Friday, season 1: 1 game.")
    expect(tab.page.locator(".standings").first).to_contain_text("Bea")
    tab.page.goto(page)
    tab.follow("History")
    tab.page.locator(f"a[href*='{EXPECTED['finished_game']}']").click()
    tab.page.locator(".verdict.valid").wait_for()
    tab.sees("the washing-up")

    tab.page.goto(f"{page}#/open")
    expect(tab.page.get_by_label("Your name")).to_have_value("Bea")
    tab.button(EXPECTED["saved_table"]["name"]).click()
    tab.sees("3 dice")
    assert tab.page.inner_text(".url") == f"{page}#{EXPECTED['saved_table']['code']}"
    tab.from_menu("Quit")
    tab.button("Leave").click()

    tab.page.get_by_role("link", name="Resume").filter(has_text="ones-wild").click()
    tab.wait_for_turn()
    assert tab.cup() == EXPECTED["bots_cup"]
    tab.button("Menu").click()
    expect(tab.page.get_by_label("Sound and buzz")).not_to_be_checked()
    tab.close_sheet()
    play_until([tab], tab.is_over)
    verify([tab.save_log()])


def frozen_storage_keeps_a_seat_at_a_table(evening: Evening) -> None:
    shutil.copytree(VECTORS / "opponent", evening.lab.folder / "p0")
    opponent = evening.table.seat(evening.host(), "resume", "--web")
    page = opponent.wait("invite")["url"].split("#")[0]
    tab = restored(evening, page)
    tab.page.get_by_role("link", name="Resume").filter(has_text="classic").click()
    tab.wait_for_turn()
    assert tab.cup() == EXPECTED["table_cup"]
    finish(evening.table, [tab])
    assert opponent.wait("start")["game"] == EXPECTED["table_game"]
