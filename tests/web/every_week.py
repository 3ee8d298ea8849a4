"""What a group that plays every week does from its tabs: saved tables, new terms and latecomers."""

from evening import Evening
from phone import Tab, finish, play_until, verify
from playwright.sync_api import expect
from table import PATIENCE


def open_a_table(evening: Evening, dice: int) -> tuple[Tab, str]:
    """Ann opens one on a relay's page. Returns her tab and the link."""
    page, _ = evening.relay(evening.host())
    ann = evening.phone().open(f"{page}#/open")
    ann.choose("Dice each", str(dice))
    ann.choose("Time a turn", "no clock")
    ann.page.get_by_label("Your name").fill("Ann")
    ann.button("Open the table").click()
    return ann, ann.page.inner_text(".url")


def names_and_terms_change_in_a_lobby(evening: Evening) -> None:
    ann, link = open_a_table(evening, dice=2)
    bob = evening.guest(link, "Bob")
    bob.from_menu("Just watch")
    ann.sees("Watching: Bob.")
    evening.show(bob, "watching-a-lobby")
    bob.button("Take a seat").click()
    bob.sit_down("Bob")
    ann.sees("Players: 2")
    assert "has gone" not in ann.page.inner_text("body")
    bob.from_menu("Change name")
    evening.show(bob, "rename")
    bob.page.get_by_label("Your name").fill(" Robert ")
    bob.button("Change name").click()
    ann.sees("Robert")

    ann.from_menu("Change terms")
    ann.choose("Dice each", "1")
    evening.show(ann, "change-terms")
    ann.button("Change terms").click()
    bob.sees("if you agree to the new terms")
    evening.show(bob, "new-terms")
    evening.show(ann, "new-terms-awaited")
    # A reload returns to a seat only on the terms that were agreed.
    bob.page.reload()
    expect(bob.page.get_by_label("Your name")).to_have_value("Robert", timeout=PATIENCE * 1000)
    bob.sit_down("Robert")
    ann.sees("✓ ready")
    ann.button("Ready").click()
    bob.page.locator(".cup .dice").wait_for()
    assert bob.page.locator(".cup .dice .die").count() == 1
    finish(evening.table, [ann, bob])
    assert "Robert" in ann.page.inner_text(".ending")


def a_known_name_on_a_new_key_is_warned_of(evening: Evening) -> None:
    ann, link = open_a_table(evening, dice=1)
    bob = evening.guest(link, "Bob")
    ann.sees("Players: 2")
    ann.button("Ready").click()
    play_until([ann, bob], ann.is_over)
    ann.page.goto(f"{link.split('#')[0]}#/open")
    ann.button("Open the table").click()
    evening.guest(ann.page.inner_text(".url"), "bob")
    ann.sees("you know this name from another device")


def a_lobby_outlasts_a_reload_of_its_opener(evening: Evening) -> None:
    ann, link = open_a_table(evening, dice=1)
    bob = evening.guest(link, "Bob")
    ann.sees("Players: 2")
    ann.page.reload()
    ann.sees("Players: 2")
    ann.button("Ready").click()
    finish(evening.table, [ann, bob])


def a_saved_table_opens_again_under_its_link(evening: Evening) -> None:
    ann, link = open_a_table(evening, dice=3)
    ann.from_menu("Save table")
    evening.show(ann, "save-table")
    ann.page.get_by_label("A name for the table").fill("Friday at the Admiral Benbow")
    ann.button("Save them with this link").click()
    ann.sees("Friday at the Admiral Benbow")

    def choose(button: str) -> None:
        ann.from_menu("Quit")
        ann.button("Leave").click()
        ann.follow("Open a table")
        ann.button(button).wait_for()
        evening.show(ann, "saved-tables")
        ann.button(button).click()
        if button in ("New link", "Forget"):
            evening.show(ann, "saved-table-question")
            ann.page.get_by_role("dialog").get_by_role("button", name=button).click()

    def next_week(button: str) -> str:
        choose(button)
        ann.sees("3 dice")
        return ann.page.inner_text(".url")

    assert next_week("Friday at the Admiral Benbow") == link
    bob = evening.guest(link, "Bob")
    ann.sees("Players: 2")
    bob.sees("Ann")
    bob.page.close()
    renewed = next_week("New link")
    assert renewed != link
    assert next_week("Friday at the Admiral Benbow") == renewed
    choose("Forget")
    ann.button("Forget").first.wait_for(state="detached")
    ann.page.reload()
    ann.button("Open the table").wait_for()
    assert not ann.button("New link").is_visible()


def a_latecomer_watches_and_plays_the_rematch(evening: Evening) -> None:
    ann, link = open_a_table(evening, dice=1)
    bob = evening.guest(link, "Bob")
    ann.sees("✓ ready")
    ann.button("Ready").click()
    bob.page.locator(".cup").wait_for()
    late = evening.phone().open(link)
    late.page.get_by_label("Your name").fill("Cy")
    evening.show(late, "latecomer-name")
    late.button("Join").click()
    late.sees("You have no seat in this game")
    ann.sees("Spectator Cy is watching, and would like a seat")
    evening.show(late, "latecomer")
    finish(evening.table, [ann, bob, late])
    evening.show(late, "latecomer-placings")
    for tab in (ann, bob):
        tab.button("Rematch").click()
    late.button("Sit down").wait_for()
    evening.show(late, "latecomer-lobby")
    evening.show(ann, "rematch")
    late.sit_down("Cy")
    late.page.locator(".cup").wait_for()
    finish(evening.table, [ann, bob, late])
    assert ann.page.locator(".ending ol li").count() == 3


def a_tab_with_no_storage_watches_to_the_end(evening: Evening) -> None:
    ann, link = open_a_table(evening, dice=2)
    phone = evening.phone()
    phone.refuse_storage()
    watcher = phone.open(link)
    watcher.follow("Just watch")
    bob = evening.guest(link, "Bob")
    ann.sees("✓ ready")
    ann.button("Ready").click()
    finish(evening.table, [ann, bob, watcher])


def a_dropped_tab_watches_to_the_end(evening: Evening) -> None:
    link = evening.open(3, "--turn-time", "5")
    tab = evening.guest(link, "Ann")
    opener = evening.table.players[0]
    evening.terminal()
    evening.table.allow(float("inf"))
    tab.wait_for_turn()
    # The others would finish the game before the tab could be seen to watch it.
    evening.table.moves_left = 0
    opener.wait("out", seat=1, reason="timeout")
    tab.page.locator(".picker").wait_for(state="detached")
    evening.show(tab, "dropped")
    evening.table.allow(float("inf"))
    end = opener.wait("end")
    tab.page.locator(".ending").wait_for()
    evening.show(tab, "dropped-placings")
    assert f"p{0 if end['winner'] == 0 else 1}" in tab.page.inner_text(".ending .won")
    verify([end["log"], tab.save_log()])
