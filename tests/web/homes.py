"""Phones in separate homes, with static files, real Nostr relays and coturn between them."""

from collections.abc import Sequence

from evening import Evening
from lab import Host
from no_server import open_table, run
from phone import Tab, finish, play_until
from table import game

# Keeps each data channel that the page makes, and what has come in on it.
WATCH_CHANNELS = """window.channels = [];
const create = RTCPeerConnection.prototype.createDataChannel;
RTCPeerConnection.prototype.createDataChannel = function (...settings) {
    const channel = create.apply(this, settings);
    channel.heard = 0;
    channel.addEventListener("message", () => channel.heard++);
    channels.push(channel);
    return channel;
};"""
# The handshakes take fewer messages than this.
IN_USE = "channels.filter((it) => it.readyState === 'open' && it.heard > 20).length"
LIKELY = "A direct path between browsers is likely."
SYMMETRIC, BLOCKED = "because this network changes ports", "because no STUN server answers"


def phone_at(evening: Evening, home: Host, url: str, minutes_ahead: int = 0) -> Tab:
    clock = f"const now = Date.now; Date.now = () => now() + {minutes_ahead} * 60000;"
    return evening.phone(home).open(url, f"{{ {WATCH_CHANNELS} {clock} }}")


def has_channels(tab: Tab, count: int) -> None:
    tab.page.wait_for_function(f"() => {IN_USE} === {count}")


def start(organiser: Tab, guests: Sequence[Tab]) -> None:
    for number, guest in enumerate(guests):
        guest.sit_down(f"Guest{number}")
    organiser.sees(f"Players: {len(guests) + 1}")
    organiser.button("Ready").click()
    for tab in (organiser, *guests):
        tab.page.locator(".cup").wait_for()


def two_homes_talk_directly_and_outlive_their_relay(evening: Evening) -> None:
    lab, wan = evening.lab, evening.lab.switch()
    server, homes = lab.server(wan, 1), [lab.home(wan, n, "cone") for n in range(2)]
    process, relay = run(evening, server, "rust-nostr", server.ip)
    page = evening.exported_page(server, [relay], [lab.stun_server(wan, n) for n in (2, 3)])
    ann = phone_at(evening, homes[0], page)
    bob = phone_at(evening, homes[1], open_table(ann, dice=2))
    ann.button("Menu").click()
    ann.sees(LIKELY)
    ann.close_sheet()
    start(ann, [bob])
    has_channels(bob, 1)

    # The channel and the socket to the relay die without a sign.
    bob.page.evaluate("channels.length = 0")
    homes[1].move("10.1.0.9", gateway="10.1.0.1")
    has_channels(bob, 1)
    process.kill()
    finish(evening.table, [ann, bob])


def the_doctor_says_whether_a_direct_path_is_likely(evening: Evening) -> None:
    lab, wan = evening.lab, evening.lab.switch()
    flags = [word for n in (2, 3) for word in ("--stun", lab.stun_server(wan, n))]
    homes = [lab.home(wan, 0, "cone"), lab.home(wan, 1, "symmetric"), lab.home(wan, 2, "cone")]
    homes[2].filter("output", "meta l4proto udp drop")
    for home, verdict in zip(homes, (LIKELY, SYMMETRIC, BLOCKED), strict=True):
        report = home.run(*game(lab, "doctor", "doctor", *flags))
        assert verdict in report, report


def five_unlike_homes_play_through_bad_relays(evening: Evening) -> None:
    """Two homes can reach each other, and three nobody. One of those watches, and then plays."""
    lab, wan = evening.lab, evening.lab.switch()
    server = lab.server(wan, 1)
    homes = [lab.home(wan, n, "cone" if n < 3 else "symmetric") for n in range(5)]
    assert homes[2].router
    homes[2].router.filter("forward", "meta l4proto udp drop")
    doomed, honest = run(evening, server, "rust-nostr", server.ip)
    relays = [honest, run(evening, server, "rust-nostr", server.ip, "6")[1]]
    for manner in ("drops", "replays"):
        _, behind = run(evening, server, "rust-nostr", server.ip)
        relays.append(run(evening, server, manner, server.ip, behind)[1])
    page = evening.exported_page(server, relays, [lab.stun_server(wan, n) for n in (2, 3)])

    ann = phone_at(evening, homes[0], page)
    link = open_table(ann)
    guests = [phone_at(evening, homes[n], link, ahead) for n, ahead in ((1, 7), (2, -9), (3, 0))]
    start(ann, guests)
    watcher = phone_at(evening, homes[4], link)
    watcher.page.get_by_label("Your name").fill("Eve")
    watcher.button("Join").click()
    watcher.sees("You have no seat in this game")
    tabs = [ann, *guests, watcher]
    verdicts = LIKELY, LIKELY, BLOCKED, SYMMETRIC, SYMMETRIC
    for tab, verdict, direct in zip(tabs, verdicts, (1, 1, 0, 0, 0), strict=True):
        has_channels(tab, direct)
        tab.button("Menu").click()
        tab.sees(verdict)
        tab.close_sheet()

    play_until(tabs, lambda: sum(tab.turns for tab in tabs) >= 3)
    doomed.kill()
    homes[3].move("10.3.0.9", gateway="10.3.0.1")
    finish(evening.table, tabs)

    for tab in tabs[:4]:
        tab.button("Rematch").click()
    watcher.sit_down("Eve")
    for tab in tabs:
        tab.page.locator(".cup").wait_for()
    finish(evening.table, tabs)
    assert ann.page.locator(".ending ol li").count() == 5
