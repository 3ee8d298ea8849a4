"""A club, from phones."""

import json
import subprocess

from evening import Evening
from no_server import run
from phone import Tab, finish
from playwright.sync_api import expect
from table import game


def answer(member: Tab, question: str, reply: str) -> None:
    member.page.get_by_role("region", name=question).get_by_role("button", name=reply).click()


def confirm(tab: Tab, change: str, outcome: str) -> None:
    tab.button(change).click()
    tab.button("Yes").click()
    tab.sees(outcome)
    tab.close_sheet()


def unfold(tab: Tab, title: str) -> None:
    tab.page.locator("summary", has_text=title).click()


def a_phone_joins_a_terminals_club_and_a_wrong_claim_goes_nowhere(evening: Evening) -> None:
    club = game(evening.lab, "p0", "club", network="loopback")
    subprocess.run([*club, "new", "Friday"], check=True, capture_output=True)
    link = evening.open(3, "--club", "Friday", dice=1)
    founder, first = evening.table.players[0], evening.phone().open(link)
    first.sees("Who are you?")
    first.sit_down("Bea")
    first.sees("The club knows you as Bea")

    # Another browser is another key, as the same phone is at another address.
    second = evening.phone().open(link)
    second.button("Bea").wait_for()
    evening.show(second, "club-who-are-you")
    second.button("Bea").click()
    second.sees("Waiting for a member to agree that you are Bea.")
    evening.show(second, "club-waiting")
    first.sees("Is this Bea, on a new device?")
    evening.show(first, "club-approve")
    second.button("Take it back").click()
    expect(first.button("Yes")).to_have_count(0)
    second.button("Bea").click()
    answer(first, "Is this Bea", "No")
    second.sees("A member said no.")
    second.button("Bea").click()
    answer(first, "Is this Bea", "Yes")
    second.sees("The club knows you as Bea")
    first.from_menu("Quit")
    first.button("Leave").click()

    second.sees("Players: 2 of 3")
    evening.terminal()
    finish(evening.table, [second])
    second.sees("In the club, you are")
    evening.show(second, "club-ending")
    second.button("Standings").click()
    second.sees("Friday, season 1: 1 game.")
    evening.show(second, "club-standings")

    founder.process.wait()
    printed = subprocess.run(
        [*club, "standings", "Friday", "--json"], check=True, capture_output=True
    )
    members = json.loads(printed.stdout)["members"]
    assert [len(member["keys"]) for member in members if member["name"] == "Bea"] == [2]
    unfold(second, "Ratings")
    rows = second.page.locator(".standings details tr").all_inner_texts()[1:]
    for row, member in zip(rows, members, strict=True):
        assert member["name"] in row and str(member["rating"]) in row, (row, member)


def phones_alone_found_and_run_a_club(evening: Evening) -> None:
    host = evening.host()
    page = evening.exported_page(nostr=[run(evening, host, "rust-nostr", host.ip)[1]])
    ann = evening.phone().open(page)
    ann.follow("Open a table")
    ann.follow("Found a club")
    ann.page.get_by_label("The club's name").fill("Friday")
    ann.page.get_by_label("Your name").fill("Ann")
    evening.show(ann, "club-found")
    ann.button("Found a club").click()
    ann.sees("No table is open.")
    unfold(ann, "The club's link")
    evening.show(ann, "club-new")
    link = ann.page.locator(".url").inner_text()
    # With no table open, the link that a lobby shows leads a member to the club as well.
    ann.page.goto(link.replace("#/club/", "#"))
    ann.follow("Go to the club")
    ann.button("Open a table").click()
    ann.from_menu("Change terms")
    ann.choose("Dice each", "1")
    ann.page.get_by_label("Wager", exact=True).fill("tea")
    ann.button("Change terms").click()
    ann.sees("Wager: tea")

    # The second guest is let in by the first.
    names = ["Ann", "Bartholomew Fitzgerald-Okonkwo", "Cy"]
    tabs = [ann]
    for name in names[1:]:
        guest = evening.phone().open(link)
        guest.sees("Who are you?")
        guest.sit_down(name)
        answer(tabs[-1], f"Let {name} join the club?", "Yes")
        guest.sees(f"The club knows you as {name}")
        tabs.append(guest)
    ann.button("Ready").click()
    finish(evening.table, tabs)
    winner = next(tab for tab in tabs if "You win" in tab.page.inner_text(".ending"))
    for tab in tabs:
        tab.sees("In the club, you are")
    for tab in tabs:
        tab.page.goto(link)
        tab.sees("Friday, season 1: 1 game.")
    evening.show(winner, "club-page")

    unfold(ann, "Run the club")
    confirm(ann, "Start a new season", "is the champion of season 1.")
    winner.button("Mark paid").first.dblclick()
    winner.sees("has paid: tea")
    expect(winner.button("Mark paid")).to_have_count(1)
    winner.button("Undo").click()
    expect(winner.button("Mark paid")).to_have_count(2)

    # The link shows a table that another member has opened.
    tabs[1].button("Open a table").click()
    tabs[2].sees(f"A table is open, with {names[1]}.")
    tabs[1].page.goto(link)
    tabs[2].sees("No table is open.")
    # The link that a lobby shows takes whoever played this evening back to the placings.
    tabs[2].page.goto(link.replace("#/club/", "#"))
    tabs[2].button("Standings").wait_for()
    tabs[2].page.goto(link)
    tabs[1].sees("No table is open.")

    # The founder moves to a new phone, and runs the club from there.
    ann.button("Move to a new device").click()
    ann.sees("Join this table from your new device")
    evening.show(ann, "club-move")
    new = evening.phone().open(ann.page.locator(".url").inner_text())
    new.button("Ann").click()
    new.sees("Both devices now play as Ann")
    evening.show(new, "club-moved")
    new.button("Leave").click()
    new.follow("Friday")
    new.button("Earlier season").click()
    new.button("Cy").first.click()
    new.sees("Game 1: ")
    evening.show(new, "club-member")
    unfold(new, "The same person")
    confirm(new, f"Merge with {names[1]}", "are now one member")
    confirm(new, f"Undo the merger with {names[1]}", "is a member apart again")
    confirm(new, "Remove from the club", "Cy is removed")
    unfold(new, "Run the club")
    new.page.get_by_label("Your name in the club").fill("Annie")
    new.button("Change").click()
    new.sees("Friday now calls you Annie.")
    new.close_sheet()
    evening.show(new, "club-running")
    with new.page.expect_download() as download:
        new.button("Export the club").click()

    cy = tabs[2]
    cy.page.goto(f"{page}#/clubs")
    cy.page.get_by_label("Import a club").set_input_files(download.value.path())
    cy.sees("Friday: took in")
    cy.follow("Friday")
    cy.sees("Friday, season 2: 0 games.")
    cy.sees("Annie")
    expect(cy.button("Cy")).to_have_count(0)
