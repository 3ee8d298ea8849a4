"""Measures the page's size and speed in Chromium, each figure beside its floor from the same run."""

import sys
from statistics import median

from bench import report
from evening import Evening, an_evening, start_against_bots
from homes import has_channels, phone_at
from no_server import run
from nostr_sdk import EventBuilder, Keys, Kind  # type: ignore[import-untyped]
from phone import Tab, play_until

LOADS, MOVES = 5, 40
# Between timed things, so that none overlaps the one before.
PAUSE = 150
# Whatever is signed takes more bytes than this, and a heartbeat takes fewer.
HEARTBEAT = 150

# Browsers on one machine share this clock, which is in milliseconds.
NOW = "performance.timeOrigin + performance.now()"
NOTE_THE_TERMS = """new MutationObserver(() => {
    if (document.querySelector(".sit")) window.termsAt ??= performance.now();
}).observe(document, { childList: true, subtree: true })"""
FETCHED = (
    """() => ["navigation", "resource"].flatMap((kind) => performance.getEntriesByType(kind))"""
)
# The page handles a message within its event, so a listener that is added later runs after that.
WATCH_SOCKETS = f"""window.times = {{}};
window.WebSocket = class extends WebSocket {{
    constructor(url) {{
        super(url);
        setTimeout(() => this.addEventListener("message", (event) => {{
            if (event.data.byteLength > {HEARTBEAT}) times.heard ??= {NOW};
        }}));
    }}
    send(bytes) {{
        if (bytes.byteLength > {HEARTBEAT}) times.sent ??= {NOW};
        super.send(bytes);
    }}
}}"""
AWAIT_NARRATION = f"""() => {{
    window.times = {{}};
    window.told = new Promise((resolve) => new MutationObserver((_, observer) => {{
        observer.disconnect();
        times.changed = {NOW};
        document.body.getBoundingClientRect();
        resolve({{ ...times, laid_out: {NOW} }});
    }}).observe(document.querySelector("[role=log]"), {{ childList: true }}));
}}"""
# The press comes a moment after the call, when the test's own processes have gone back to sleep.
PRESS = f"""(button) => {{
    setTimeout(() => {{ window.times = {{ pressed: {NOW} }}; button.click() }}, {PAUSE});
}}"""
DURABLE_WRITE = f"""async () => {{
    const {{ commit }} = await import("./records.js");
    await new Promise((resolve) => setTimeout(resolve, {PAUSE}));
    const start = performance.now();
    await commit([], [[`floor/${{start}}`, new Uint8Array(200)]]);
    return performance.now() - start;
}}"""
# Nothing holds up the page's thread for longer than the longest wait of a timer.
WATCH_STALLS = """() => {
    let last = performance.now();
    window.stall = 0;
    setInterval(() => {
        stall = Math.max(stall, performance.now() - last);
        last = performance.now();
    }, 4);
}"""
# Frames a second: for two seconds, or else from the shout of a challenge to the end of its reveal.
COUNT_FRAMES = """async (challenges) => {
    const frame = () => new Promise(requestAnimationFrame);
    const shows = (part) => document.querySelector(part);
    if (challenges) shows("dialog .danger").click();
    while (challenges && !shows(".shout")) await frame();
    let [start, now, frames] = [await frame(), 0, 0];
    for (; challenges ? shows(".shout, .climbs") : now < start + 2000; frames++) now = await frame();
    return (1000 * frames) / (now - start);
}"""
BARE_CHANNEL = """async ([stun, offer]) => {
    const { createChannel, describe } = await import("./channels.js");
    window.bare = createChannel(stun);
    return describe(bare, offer ?? undefined);
}"""
ACCEPT = """async (answer) => {
    await (await import("./channels.js")).accept(bare, answer);
    await new Promise((resolve) => (bare.onopen = resolve));
}"""
BARE_SOCKET = """async (relay) => {
    const start = performance.now();
    window.bare = new WebSocket(relay);
    bare.onopen = () => bare.send('["REQ", "0", { "kinds": [20000] }]');
    await new Promise((resolve) => (bare.onmessage = resolve));
    return performance.now() - start;
}"""
AWAIT_BARE = f"""() => {{
    window.told = new Promise((resolve) => (bare.onmessage = () => resolve({NOW})));
}}"""
SEND_BARE = f"""(text) => {{
    setTimeout(() => {{ window.times = {{ pressed: {NOW} }}; bare.send(text) }}, {PAUSE});
}}"""


def slow_down(tab: Tab, times: int) -> None:
    tools = tab.page.context.new_cdp_session(tab.page)
    tools.send("Emulation.setCPUThrottlingRate", {"rate": times})


def loading(evening: Evening) -> None:
    """Each load is by a browser that has never seen the page."""
    link = evening.open(2)
    for slowdown, aim in ((1, "2 s"), (4, "5 s")):
        terms, arrivals = [], []
        for _ in range(LOADS):
            phone = evening.phone()
            tab = phone.blank_tab()
            slow_down(tab, slowdown)
            page = tab.page
            page.add_init_script(NOTE_THE_TERMS)
            page.wait_for_timeout(1000)
            page.goto(link)
            page.locator(".sit").wait_for()
            terms.append(page.evaluate("termsAt") / 1000)
            files = page.evaluate(f"({FETCHED})().map((file) => file.toJSON())")
            arrivals.append(next(f["responseEnd"] for f in files if ".wasm" in f["name"]) / 1000)
            size = sum(file["transferSize"] for file in files)
            phone.close()
        name, floor = f"Link to the terms, slowed {slowdown}x", f"{median(arrivals):.2f} s to fetch"
        report(name, f"{median(terms):.2f} s", floor, "", aim)
    report("Transferred", f"{size / 1e6:.2f} MB", "", "", "1.5 MB")


def hop(sender: Tab, button: str, receiver: Tab) -> dict[str, float]:
    """How long each stage came after the press of a button."""
    receiver.page.evaluate(AWAIT_NARRATION)
    sender.page.locator(button).evaluate(PRESS)
    sender.page.wait_for_timeout(2 * PAUSE)
    there, here = receiver.page.evaluate("told"), sender.page.evaluate("times")
    times = {**there, "sent": here.get("sent", 0)}
    return {stage: time - here["pressed"] for stage, time in times.items()}


def bare_hop(sender: Tab, receiver: Tab) -> float:
    """Of a Nostr event as long as a move's, which is signed beforehand."""
    event = EventBuilder(Kind(20000), "x" * 736).finalize(Keys.generate()).as_json()
    receiver.page.evaluate(AWAIT_BARE)
    sender.page.evaluate(SEND_BARE, f'["EVENT", {event}]')
    sender.page.wait_for_timeout(2 * PAUSE)
    return float(receiver.page.evaluate("told") - sender.page.evaluate("times.pressed"))


def open_for_long_bidding(opener: Tab) -> str:
    opener.choose("Rules", "classic")
    opener.choose("Time a turn", "no clock")
    opener.page.get_by_label("Your name").fill("Ann")
    opener.button("Open the table").click()
    return opener.page.inner_text(".url")


def in_turn(opener: Tab, guest: Tab) -> list[Tab]:
    """Starts the game."""
    guest.sit_down("Bob")
    opener.button("Ready").click()
    opener.page.locator(".picker, .aside b, .seat.focus").first.wait_for()
    return [opener, guest] if opener.button("Bid").is_visible() else [guest, opener]


def moves(evening: Evening) -> None:
    """Two tabs, through a relay. The hop is a line of chat, which nobody writes down."""
    page, _ = evening.relay(evening.host())
    opener = evening.phone().open(f"{page}#/open", WATCH_SOCKETS)
    tabs = in_turn(opener, evening.phone().open(open_for_long_bidding(opener), WATCH_SOCKETS))
    ours, hops, writes = [], [], []
    for number in range(MOVES):
        mover, other = tabs[number % 2], tabs[1 - number % 2]
        mover.wait_for_turn()
        mover.page.locator(".margin input").evaluate(
            "(field, text) => { field.value = text; field.dispatchEvent(new InputEvent('input')) }",
            f"line {number}",
        )
        hops.append(hop(mover, ".margin form button", other))
        writes.append(mover.page.evaluate(DURABLE_WRITE))
        ours.append(hop(mover, ".moves .primary", other))
    for name, stage, floors in (
        ("A move, until it is checked", "heard", [chat["heard"] - chat["sent"] for chat in hops]),
        ("A move, until the page changes", "changed", [chat["changed"] for chat in hops]),
        ("A move, until it is laid out", "laid_out", [chat["laid_out"] for chat in hops]),
    ):
        taken = median(move[stage] for move in ours)
        floor = f"{median(floors):.1f} hop + {median(writes):.1f} write"
        ratio = taken / (median(floors) + median(writes))
        report(name, f"{taken:.1f} ms", floor, f"{ratio:.2f}", "1.5")


def homes(evening: Evening) -> None:
    """Two homes are 50 ms apart, and each is 35 ms from the static host, the relay and coturn."""
    lab, wan = evening.lab, evening.lab.switch()
    server, stun = lab.server(wan, 1, delay_ms=10), lab.stun_server(wan, 2, delay_ms=10)
    _, relay = run(evening, server, "rust-nostr", server.ip)
    page = evening.exported_page(server, [relay], [stun], gzip=True)
    for first, is_direct in ((0, True), (2, False)):
        here, there = (
            lab.home(wan, first + n, "cone" if is_direct else "symmetric", 25) for n in range(2)
        )
        opener = phone_at(evening, here, f"{page}#/open")
        link, terms, arrivals = open_for_long_bidding(opener), [], []
        for _ in range(0 if is_direct else LOADS):
            phone = evening.phone(there)
            phone.blank_tab().page.wait_for_timeout(1000)
            visit = phone.open(link, NOTE_THE_TERMS).page
            visit.locator(".sit").wait_for()
            terms.append(visit.evaluate("termsAt"))
            files = visit.evaluate(f"({FETCHED})().map((file) => file.toJSON())")
            arrivals.append(next(f["responseEnd"] for f in files if ".wasm" in f["name"]))
            size = sum(file["transferSize"] for file in files)
            phone.close()
        tabs = in_turn(opener, phone_at(evening, there, link))
        has_channels(opener, int(is_direct))
        if is_direct:
            offer = tabs[0].page.evaluate(BARE_CHANNEL, [f"stun:{stun}", None])
            answer = tabs[1].page.evaluate(BARE_CHANNEL, [f"stun:{stun}", offer])
            tabs[0].page.evaluate(ACCEPT, answer)
        else:
            subscribing = min(tab.page.evaluate(BARE_SOCKET, relay) for tab in tabs)
        ours, hops = [], []
        for number in range(MOVES):
            mover, other = tabs[number % 2], tabs[1 - number % 2]
            mover.wait_for_turn()
            hops.append(bare_hop(mover, other))
            ours.append(hop(mover, ".moves .primary", other)["changed"])
        taken, floor = median(ours), median(hops)
        figures = f"{taken:.0f} ms", f"{floor:.0f} ms hop", f"{taken / floor:.2f}"
        report(f"A move between homes, {'direct' if is_direct else 'by relay'}", *figures, "1.3")
        for phone in evening.phones:
            phone.close()
    # At the least, a guest fetches the module, subscribes, asks, and is answered.
    taken, fetch, meet = (
        median(terms) / 1000,
        median(arrivals) / 1000,
        (subscribing + 2 * floor) / 1000,
    )
    figures = (
        f"{taken:.2f} s",
        f"{fetch:.2f} fetch + {meet:.2f} meet",
        f"{taken / (fetch + meet):.2f}",
    )
    report("Link to the terms, between homes", *figures, "2 s")
    report("Transferred, with the host's own gzip -6", f"{size / 1e6:.2f} MB", "", "", "1.5 MB")


def longest_stall(evening: Evening, page: str, skill: str, slowdown: int, worker: bool) -> float:
    """In two-player games, which have the largest solves."""
    stalls = []
    for rules in ("perudo", "ones-wild"):
        phone = evening.phone()
        tab = phone.open(page, "" if worker else "delete window.Worker")
        slow_down(tab, slowdown)
        tab.sees("Play against bots")
        tab.page.evaluate(WATCH_STALLS)
        start_against_bots(tab, {"Rules": rules, "Opponents": "1", "Their skill": skill})
        play_until([tab], tab.is_over)
        stalls.append(float(tab.page.evaluate("stall")))
        assert bool(tab.page.workers) == worker, "the bot thought on the wrong thread"
        phone.close()
    return max(stalls)


def decisions(evening: Evening) -> None:
    """The floor is a bot that does no search. The test's own looks at the page count in both."""
    page, captain = evening.exported_page(), "captain (hard)"
    for slowdown, aim in ((1, "500 ms"), (4, "")):
        floor = longest_stall(evening, page, "bosun (medium)", slowdown, worker=True)
        for name, worker in (("a captain", True), ("no Worker", False)):
            taken = longest_stall(evening, page, captain, slowdown, worker)
            figures = f"{taken:.0f} ms", f"{floor:.0f} ms with a bosun", f"{taken / floor:.1f}"
            report(f"Longest stall with {name}, slowed {slowdown}x", *figures, aim * worker)


def reveal(evening: Evening) -> None:
    """A table of eight, slowed four times. The floor is the same table while it waits for a move."""
    tab = evening.phone().open(evening.exported_page())
    start_against_bots(tab, {"Opponents": "7"})
    shows, floors = [], []
    for _ in range(3):
        play_until([tab], tab.button("Liar").is_visible)
        tab.button("Liar").click()
        slow_down(tab, 4)
        floors.append(tab.page.evaluate(COUNT_FRAMES, False))
        shows.append(tab.page.evaluate(COUNT_FRAMES, True))
        slow_down(tab, 1)
    taken, floor = median(shows), median(floors)
    figures = f"{taken:.1f} frames a second", f"{floor:.1f} at rest", f"{taken / floor:.2f}"
    report("The reveal, slowed 4x", *figures, "60")


if __name__ == "__main__":
    report("Figure", "Measured", "Floor", "Ratio", "Aim")
    for measure in (loading, moves, homes, decisions, reveal):
        if measure.__name__ in sys.argv or len(sys.argv) == 1:
            with an_evening(on_lan=True) as tonight:
                measure(tonight)
