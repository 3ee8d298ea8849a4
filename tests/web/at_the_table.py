"""Whole games, by each way of reaching a table."""

import json

from evening import Evening, start_against_bots
from phone import DESKTOP, finish, play_until, verify
from playwright.sync_api import expect

HOSTILE_NAME = "<img src=x onerror=alert(1)>"
HOSTILE_CHAT = '</p><script>alert(1)</script><a href="//x" style="color:red">&amp;</a>'
# Safari before 16.4 cannot make a style sheet in a script.
AS_OLD_SAFARI = "delete window.CSSStyleSheet; delete ShadowRoot.prototype.adoptedStyleSheets"
NO_WORKER = "delete window.Worker"
FELT = "rgb(18, 64, 47)"
# Yew rests after 16 ms of drawing. News then comes in that rest, and a frame before it is drawn.
AS_A_SLOW_PHONE = """() => {
  const insert = Node.prototype.insertBefore, later = setTimeout;
  Node.prototype.insertBefore = function (...nodes) {
    for (const end = Date.now() + 20; Date.now() < end; );
    return insert.apply(this, nodes);
  };
  window.setTimeout = (task, delay, ...rest) => later(task, delay || 500, ...rest);
}"""


def terminals_and_tabs_share_a_table(evening: Evening) -> None:
    link = evening.open(4, "--wager", HOSTILE_CHAT, rules="perudo")
    ann = evening.phone().open(link)
    ann.sees("perudo")
    ann.page.get_by_text("All the terms").click()
    ann.sees("This page came from 192.168.1.2")
    assert not ann.page.evaluate("isSecureContext")
    ann.button("Sit down").click()
    ann.sees("A name takes 1 to 32 characters")
    ann.sit_down(HOSTILE_NAME)
    bob = evening.guest(link, "Bob", viewport=DESKTOP)
    ann.say(HOSTILE_CHAT)
    expect(bob.page.locator(".remark bdi").last).to_have_text(HOSTILE_CHAT)
    assert evening.table.players[0].wait("chat")["text"] == HOSTILE_CHAT

    # A spectator has a key of its own, so it can share a browser with a player.
    watcher = evening.phones[0].open(link.replace("#", "#/watch/"))
    start = evening.terminal().wait("start")
    assert HOSTILE_NAME in json.dumps(start["players"])
    watcher.page.get_by_role("img", name="2 dice hidden").nth(3).wait_for()
    # Plain HTTP has no wake lock, so a video keeps the screen on.
    ann.page.locator(".cup").wait_for()
    assert ann.page.evaluate("!document.querySelector('video').paused"), "the screen may sleep"
    finish(evening.table, [ann, bob, watcher])

    bob.button("Replay").click()
    bob.page.locator(".verdict.valid").wait_for()
    bob.sees(HOSTILE_NAME)
    for tab in (ann, bob, watcher):
        assert tab.page.locator("img, body script, a[href='//x']").count() == 0
        own = (link.split("#")[0], "blob:")
        assert all(url.startswith(own) for url in tab.fetched), tab.fetched
        assert not any(link.split("#")[1] in url for url in tab.fetched)


def a_bid_takes_three_taps_and_liar_no_slip(evening: Evening) -> None:
    tab = evening.guest(evening.open(2, dice=5), "Ann")
    opener, page = evening.table.players[0], tab.page
    if opener.wait("turn")["seat"] == 0:
        evening.table.allow(1)
    tab.wait_for_turn()
    expect(page.locator(".picker")).to_be_focused()
    page.get_by_role("group", name="Face").get_by_role("button", name="5").tap()
    page.get_by_role("group", name="How many").get_by_role("button", name="3").tap()
    tab.button("Bid").dblclick()
    assert opener.wait("move", seat=1)["move"] == "3x5"

    assert opener.process.stdin
    opener.turn = None
    opener.process.stdin.write("4x5\n")
    tab.button("Liar").click(trial=True)
    liar = tab.button("Liar").bounding_box()
    tab.button("Liar").dblclick(delay=30)
    confirm = tab.button("Call liar").bounding_box()
    assert liar and confirm and confirm["y"] + confirm["height"] + 100 < liar["y"]
    tab.button("Cancel").click()
    expect(page.locator("dialog")).to_have_count(0)
    tab.button("Menu").click()
    tab.close_sheet()
    tab.has_focus_on("Menu")
    # Nor does a second Enter confirm.
    tab.button("Liar").focus()
    page.keyboard.press("Enter")
    page.get_by_role("dialog").wait_for()
    page.keyboard.press("Enter")
    expect(page.get_by_role("dialog")).to_have_count(0)

    shown = tab.cup()
    expect(page.get_by_role("log")).to_contain_text(f"Your dice: {shown.replace(',', '')}.")
    expect(page).to_have_title("Your turn · Liar's Dice")
    tab.button("Hide cup").click()
    assert tab.cup() == "5 dice hidden" and "%" not in page.inner_text(".play")
    tab.button("Show cup").click()
    assert tab.cup() == shown
    assert page.evaluate("document.body.scrollHeight <= innerHeight")

    page.locator(".picker").focus()
    for key in ("ArrowUp", "Enter"):
        page.keyboard.press(key)
    assert opener.wait("move", 2, seat=1)["move"] == "6x5"
    finish(evening.table, [tab])


def a_turn_that_comes_during_a_slow_drawing_takes_the_focus(evening: Evening) -> None:
    # The ticks of a clock would draw the turn early.
    tab = evening.guest(evening.open(2, "--turn-time", "0", dice=5), "Ann")
    opener = evening.table.players[0]
    if opener.wait("turn")["seat"] == 1:
        tab.bid()
    opener.wait("turn", seat=0)
    tab.sees("Waiting for p0")
    tab.page.evaluate(AS_A_SLOW_PHONE)
    assert opener.process.stdin
    opener.process.stdin.write("/say Let me think\n")
    expect(tab.page.locator(".remark bdi").last).to_have_text("Let me think")
    opener.process.stdin.write("9x6\n")
    expect(tab.page.locator(".picker")).to_be_focused()


def tabs_open_a_table_over_tls_and_play_again(evening: Evening) -> None:
    wan = evening.lab.switch()
    page, _ = evening.relay(evening.lab.server(wan, 1), tls=True)
    ann, bob = (
        evening.phone(evening.lab.home(wan, n, "symmetric"), ignore_https_errors=True)
        for n in (1, 2)
    )
    opener = ann.open(page)
    opener.page.locator("a[href]", has_text="Open a table").click()
    opener.choose("Dice each", "1")
    opener.choose("Time a turn", "300 s")
    opener.page.get_by_label("Your name").fill("Ann")
    opener.button("Open the table").click()
    link = opener.page.inner_text(".url")
    assert link.startswith("https://")
    # A phone may discard the tab while its owner sends the link.
    opener.page.reload()
    assert opener.page.inner_text(".url") == link

    guest = bob.open(page)
    guest.follow("Join a table")
    guest.page.get_by_label("Link or invite").fill(f"Come and play: {link} !")
    guest.button("Join").click()
    guest.sit_down("Bob")
    opener.sees("Players: 2")
    opener.button("Ready").click()
    finish(evening.table, [opener, guest])
    for tab in (guest, opener):
        tab.button("Rematch").click()
    for tab in (guest, opener):
        tab.page.locator(".cup").wait_for()
    finish(evening.table, [opener, guest])


def an_exported_copy_plays_through_a_relay(evening: Evening) -> None:
    _, flags = evening.relay(evening.host())
    opener = evening.table.open(evening.host(), 2, *flags, "--turn-time", "300")
    # The invite names the relay once that has answered.
    opener.wait("invite", 2)
    opener.wait("reachability", state="through_relay")
    invite = opener.all("invite")[-1]["invite"]
    host = evening.host()
    host.filter("output", "ip daddr 192.168.1.3 drop")
    tab = evening.phone(host).open(f"{evening.exported_page()}#{invite}")
    tab.sit_down("Ann")
    finish(evening.table, [tab])


def the_game_outlives_the_opener(evening: Evening) -> None:
    link = evening.open(4, "--turn-time", "15")
    tabs = [evening.guest(link, name) for name in ("Ann", "Bob")]
    survivor = evening.terminal()
    survivor.wait("round")
    survivor.wait_for_links(3)
    opener = evening.table.players.pop(0)
    opener.process.kill()
    evening.table.allow(float("inf"))
    play_until(tabs, lambda: all(tab.button("Put out").is_visible() for tab in tabs))
    for tab in tabs:
        tab.button("Put out").click()
        tab.page.get_by_role("dialog").get_by_role("button", name="Put out").click()
    play_until(tabs, lambda: all(tab.is_over() for tab in tabs))
    assert [out["seat"] for out in survivor.all("out", reason="timeout")] == [0]
    verify([survivor.wait("end")["log"], *(tab.save_log() for tab in tabs)])


def bots_need_no_network_and_logs_are_replayed(evening: Evening) -> None:
    tab = evening.phone().open(evening.exported_page(), f"{AS_OLD_SAFARI}; {NO_WORKER}")
    page = tab.page
    start_against_bots(tab, {"Dice each": "1", "Opponents": "2"})
    tab.wait_for_turn()
    cup = tab.cup()
    page.goto(page.url.split("#")[0])
    tab.follow("Resume")
    page.context.set_offline(True)
    tab.wait_for_turn()
    assert tab.cup() == cup
    play_until([tab], tab.is_over)
    tab.button("Fair").click()
    tab.page.get_by_text("The arithmetic").click()
    tab.sees("bear their player's signature")
    tab.close_sheet()
    log = tab.save_log()

    tab.button("Quit").click()
    tab.follow("History")
    tab.follow("Pirates, with")
    tab.sees("Round by round")
    expect(page.locator(".cups").first).to_have_css("background-color", FELT)
    page.locator(".seal").click()
    expect(page.get_by_text("Was it fair?")).to_be_in_viewport()
    tab.button("Back").click()
    lines = log.read_text().splitlines(keepends=True)
    forged = log.with_name("forged.jsonl")
    forged.write_text("".join([lines[0].replace("Player", "Cheat"), *lines[1:]]))
    page.get_by_label("Verify a log").set_input_files(forged)
    page.locator(".verdict.invalid").wait_for()
    carried = page.evaluate_handle(
        "text => { const c = new DataTransfer(); c.items.add(new File([text], 'a')); return c }",
        "".join(lines).replace("\n", "\r\n"),
    )
    page.dispatch_event("body", "drop", {"dataTransfer": carried})
    page.locator(".verdict.valid").wait_for()
    tab.sees("Round by round")
    verify([log])


def only_a_captain_fetches_the_endgames(evening: Evening) -> None:
    tab = evening.phone().open(evening.exported_page())
    for skill, fetches in (("bosun (medium)", 0), ("captain (hard)", 1)):
        start_against_bots(tab, {"Dice each": "1", "Opponents": "1", "Their skill": skill})
        play_until([tab], tab.is_over)
        assert sum(url.endswith("endgames.bin") for url in tab.fetched) == fetches
        tab.button("Quit").click()
    # A Worker that fails is ended, and the page then does its work.
    [worker] = tab.page.workers
    assert "endgames.bin" in worker.evaluate("performance.getEntries().map((it) => it.name).join()")
    assert '"GET /dice/endgames.bin HTTP/1.1" 200' in (evening.lab.folder / "site.err").read_text()


def every_rule_set_is_played(evening: Evening) -> None:
    tab = evening.phone().open(evening.exported_page())
    for rules in (
        "pirates",
        "perudo",
        "classic",
        "alternate",
        "dead-mans-chest",
        "common-hand",
        "ones-wild",
    ):
        short = {"Hands to win": "1"} if rules == "common-hand" else {"Dice each": "1"}
        start_against_bots(tab, {"Rules": rules, **short})
        play_until([tab], tab.is_over)
        log = tab.save_log()
        assert rules in log.read_text().splitlines()[0]
        verify([log])
        tab.button("Quit").click()


def the_guided_round_is_finished(evening: Evening) -> None:
    tab = evening.phone().open(evening.exported_page())
    tab.follow("Learn to play")
    tab.follow("The guided round")
    for _ in range(3):
        tab.button("Go on").click()
    tab.bid()
    for _ in range(2):
        tab.button("Go on").click()
    tab.call_liar()
    tab.sees("well called")
    tab.follow("Finish")
    tab.sees("Play against bots")
    tab.page.goto(f"{tab.page.url}not-an-invite")
    tab.sees("That link leads to no table")
