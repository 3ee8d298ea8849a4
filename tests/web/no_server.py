"""Tables with no server of ours: static files, and real Nostr relays."""

import signal
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path

from evening import Evening
from lab import Host
from phone import Tab, finish, play_until
from table import game

PROGRAM = [sys.executable, str(Path(__file__).with_name("nostr_relay_program.py"))]
# A tab cannot dial this, so the relays carry all that it says to such a terminal.
ONLY_QUIC = ["--listen", "/ip4/127.0.0.1/udp/0/quic-v1"]


def run(evening: Evening, host: Host, *words: str) -> tuple[subprocess.Popen[str], str]:
    """Returns the process, and its first line."""
    with (evening.lab.folder / f"{words[0]}.err").open("w") as errors:
        process = evening.lab.spawn(host, [*PROGRAM, *words], errors)
    line = process.stdout and process.stdout.readline().strip().rstrip("/")
    assert line, (evening.lab.folder / f"{words[0]}.err").read_text()
    return process, line


def open_table(tab: Tab, dice: int = 1) -> str:
    """From the start screen. Returns the link."""
    tab.page.locator("a[href]", has_text="Open a table").click()
    tab.choose("Dice each", str(dice))
    tab.choose("Time a turn", "300 s")
    tab.page.get_by_label("Your name").fill("Ann")
    tab.button("Open the table").click()
    return tab.page.inner_text(".url")


def three_tabs_and_a_terminal_need_only_files_and_relays(evening: Evening) -> None:
    host, table = evening.host(), evening.table
    chain, _ = evening.certificate(host)
    table.environment = [f"SSL_CERT_FILE={chain}"]
    first, plain = run(evening, host, "rust-nostr", host.ip)
    _, secure = run(evening, host, "nostr-relay", host.ip, str(evening.lab.folder))
    page = evening.exported_page(nostr=[plain, secure])

    ann = evening.phone(ignore_https_errors=True).open(page)
    link = open_table(ann)
    ann.button("Menu").click()
    ann.sees(f"Relays that answer: {plain}, {secure}.")
    ann.close_sheet()
    ann.sees("Friends elsewhere can join")
    evening.show(ann, "relays")
    # A phone may discard the tab while its owner sends the link.
    ann.page.reload()
    assert ann.page.inner_text(".url") == link
    guests = [evening.guest(link, name, ignore_https_errors=True) for name in ("Bob", "Cy")]
    terminal = table.seat(host, "join", link, *ONLY_QUIC)
    ann.sees("Players: 4")
    assert terminal.process.stdin
    terminal.process.stdin.write("/ready\n")
    ann.button("Ready").click()
    terminal.wait("start")
    tabs = [ann, *guests]

    table.allow(float("inf"))
    play_until(tabs, lambda: len(terminal.all("round")) >= 2)
    first.kill()
    guests[0].page.reload()
    finish(table, tabs)
    assert {event["route"] for event in terminal.all("link")} <= {"relayed", None}
    ann.button("Menu").click()
    ann.sees(f"Relays that answer: {secure}. Relays that do not answer: {plain}.")
    ann.close_sheet()

    table.everyone.clear()
    for tab in tabs:
        tab.button("Rematch").click()
    for tab in tabs:
        tab.page.locator(".cup").wait_for()
    finish(table, tabs)


def the_page_and_the_terminal_say_when_no_relay_answers(evening: Evening) -> None:
    ann = evening.phone().open(evening.exported_page())
    link = open_table(ann)
    ann.sees("Friends elsewhere cannot join: no Nostr relay answers.")
    ann.sees("Relays that do not answer: ws://127.0.0.1")
    terminal = evening.table.seat(evening.host(), "join", link)
    evening.phone().open(link).sees("None of the table's Nostr relays answers")
    assert "none of the table's Nostr relays answers" in terminal.last_words()


def a_club_plays_through_a_relay(evening: Evening) -> None:
    host, table = evening.host(), evening.table
    _, relay = run(evening, host, "rust-nostr", host.ip)
    club = game(evening.lab, "p0", "club", network="loopback")
    subprocess.run([*club, "new", "Friday"], check=True, capture_output=True)
    table.open(host, 3, "--club", "Friday", "--nostr", relay, *ONLY_QUIC, dice=1)
    link = f"{evening.exported_page()}#{table.invite}"
    tabs = [evening.guest(link, name) for name in ("Bea", "Cy")]
    finish(table, tabs)
    for tab in tabs:
        tab.sees("In the club, you are")


def eight_homes_keep_within_the_limit_of_one_relay(evening: Evening) -> None:
    lab, table, wan = evening.lab, evening.table, evening.lab.switch()
    server, homes = lab.server(wan, 1), [lab.home(wan, n, "symmetric") for n in range(8)]
    _, relay = run(evening, server, "rust-nostr", server.ip)

    def events_a_minute(stage: str) -> None:
        """Of the busiest player, over two beats in which nobody does anything."""
        time.sleep(5)
        listener, _ = run(evening, server, "overhear", relay)
        time.sleep(40)
        listener.kill()
        counts = Counter(listener.communicate()[0].split())
        rates = sorted(count * 60 / 40 for count in counts.values())
        print(f"     events a minute in {stage}: {rates}", flush=True)
        assert len(rates) >= 7 and rates[-1] < 20, rates

    opener = table.open(homes[0], 8, "--nostr", relay, "--turn-time", "300", dice=1)
    for home in homes[1:7]:
        table.seat(home, "join", table.invite)
    for player in table.players[1:]:
        player.wait("lobby")
    events_a_minute("a lobby")
    table.seat(homes[7], "join", table.invite)
    table.play(3)
    events_a_minute("a game")
    # The socket to the relay dies without a sign.
    homes[3].move("10.3.0.9", gateway="10.3.0.1")
    table.finish()
    assert "direct" not in {event["route"] for event in opener.all("link")}


def a_silent_relay_puts_nobody_out_and_a_silent_player_is_put_out(evening: Evening) -> None:
    lab, table, wan = evening.lab, evening.table, evening.lab.switch()
    server, homes = lab.server(wan, 1), [lab.home(wan, n, "symmetric") for n in range(3)]
    process, relay = run(evening, server, "rust-nostr", server.ip)
    table.open(homes[0], 3, "--nostr", relay, "--turn-time", "15", dice=3)
    for home in homes[1:]:
        table.seat(home, "join", table.invite)
    table.play(1)
    table.whose_turn()
    process.send_signal(signal.SIGSTOP)
    table.allow(1)
    for player in table.players:
        player.wait("link", route=None)
    time.sleep(15)
    process.send_signal(signal.SIGCONT)
    table.play(2)
    assert not any(player.all("out") for player in table.players)

    late = table.whose_turn()
    table.players.remove(late)
    for player in table.players:
        assert player.wait("out")["seat"] == late.wait("start")["seat"]
