"""Measures the page's size and speed in Chromium, each figure beside its floor from the same run."""

import sys
from statistics import median

from bench import report
from evening import Evening, an_evening, start_against_bots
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
# A bot thinks on the page's one thread, so no decision is longer than the longest wait of a timer.
WATCH_STALLS = """() => {
    let last = performance.now();
    window.stall = 0;
    setInterval(() => {
        stall = Math.max(stall, performance.now() - last);
        last = performance.now();
    }, 4);
}"""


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
    report("Transferred", f"{size / 1e6:.2f} MB", "", "", "1.3 MB")


def hop(sender: Tab, button: str, receiver: Tab) -> dict[str, float]:
    """How long each stage came after the press of a button."""
    receiver.page.evaluate(AWAIT_NARRATION)
    sender.page.locator(button).evaluate(PRESS)
    sender.page.wait_for_timeout(2 * PAUSE)
    there, here = receiver.page.evaluate("told"), sender.page.evaluate("times")
    times = {**there, "sent": here["sent"]}
    return {stage: time - here["pressed"] for stage, time in times.items()}


def moves(evening: Evening) -> None:
    """Two tabs, through a relay. The hop is a line of chat, which nobody writes down."""
    page, _ = evening.relay(evening.host())
    opener = evening.phone().open(f"{page}#/open", WATCH_SOCKETS)
    opener.choose("Rules", "classic")
    opener.choose("Time a turn", "no clock")
    opener.page.get_by_label("Your name").fill("Ann")
    opener.button("Open the table").click()
    tabs = [opener, evening.phone().open(opener.page.inner_text(".url"), WATCH_SOCKETS)]
    tabs[1].sit_down("Bob")
    opener.button("Ready").click()
    opener.page.locator(".picker, .aside b, .seat.focus").first.wait_for()
    if not opener.button("Bid").is_visible():
        tabs.reverse()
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


def decisions(evening: Evening) -> None:
    """Two-player games, which have the largest solves. The floor is a bot that does no search."""
    address = evening.exported_page()

    def longest_stall(skill: str, slowdown: int) -> float:
        stalls = []
        for rules in ("perudo", "ones-wild"):
            phone = evening.phone()
            tab = phone.open(address)
            slow_down(tab, slowdown)
            tab.page.evaluate(WATCH_STALLS)
            start_against_bots(tab, {"Rules": rules, "Opponents": "1", "Their skill": skill})
            play_until([tab], tab.is_over)
            stalls.append(float(tab.page.evaluate("stall")))
            phone.close()
        return max(stalls)

    for slowdown, aim in ((1, "500 ms"), (4, "")):
        taken, floor = (longest_stall(it, slowdown) for it in ("captain (hard)", "bosun (medium)"))
        figures = f"{taken:.0f} ms", f"{floor:.0f} ms with a bosun", f"{taken / floor:.1f}"
        report(f"Longest stall with a captain, slowed {slowdown}x", *figures, aim)


if __name__ == "__main__":
    report("Figure", "Measured", "Floor", "Ratio", "Aim")
    for measure in (loading, moves, decisions):
        if measure.__name__ in sys.argv or len(sys.argv) == 1:
            with an_evening() as tonight:
                measure(tonight)
