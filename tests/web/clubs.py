"""A club, from a phone."""

import json
import subprocess

from evening import Evening
from phone import finish
from table import game


def a_phone_joins_a_club_and_ties_a_second_key(evening: Evening) -> None:
    club = game(evening.lab, "p0", "club")
    subprocess.run([*club, "new", "Friday"], check=True, capture_output=True)
    link = evening.open(3, "--club", "Friday", "--wager", "the washing-up", dice=1)
    founder, first = evening.table.players[0], evening.phone().open(link)
    first.sees("This game counts for season 1 of the club Friday. Sitting down makes you a member")
    evening.show(first, "club-terms")
    first.sit_down("Bea")
    first.sees("The club knows you as Bea")

    # Another browser is another key, as the same phone is at another address.
    second = evening.phone().open(link)
    second.button("I am a member").click()
    evening.show(second, "club-which-member")
    second.page.get_by_role("dialog").get_by_role("button", name="Bea").click()
    second.sees("to approve your key")
    first.button("Approve").click()
    evening.show(first, "club-approve")
    first.button("Yes").click()
    second.sees("The club knows you as Bea")
    first.from_menu("Quit")
    first.button("Leave").click()

    second.sit_down("Bea's phone")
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
    second.close_sheet()
    second.from_menu("Quit")
    second.follow("History")
    second.sees("Friday, season 1: 1 game.")
    evening.show(second, "club-history")
    rows = second.page.locator(".standings tr").all_inner_texts()[1:]
    for row, member in zip(rows, members, strict=True):
        assert member["name"] in row and str(member["rating"]) in row, (row, member)
    if members[0]["name"] == "Bea":
        second.button("Mark paid").first.click()
        second.page.locator(".rows li").nth(1).wait_for(state="detached")
