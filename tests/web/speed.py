"""Measures the page's size and speed in Chromium, each figure beside its floor from the same run."""

from statistics import median

from bench import report
from evening import Evening, an_evening
from phone import Tab

LOADS, MOVES = 5, 40
# Between timed things, so that none overlaps the one before.
PAUSE = 150

# Browsers on one machine share this clock, which is in milliseconds.
NOW = "performance.timeOrigin + performance.now()"
NOTE_THE_TERMS = """new MutationObserver(() => {
    if (document.querySelector(".sit")) window.termsAt ??= performance.now();
}).observe(document, { childList: true, subtree: true })"""
FETCHED = (
    """() => ["navigation", "resource"].flatMap((kind) => performance.getEntriesByType(kind))"""
)
AWAIT_NARRATION = f"""() => {{
    window.told = new Promise((resolve) => new MutationObserver(() => resolve({NOW}))
        .observe(document.querySelector("[role=log]"), {{ childList: true }}));
}}"""
PRESS = f"(button) => {{ const start = {NOW}; button.click(); return start }}"
DURABLE_WRITE = """async () => {
    const { commit } = await import("./records.js");
    const start = performance.now();
    await commit([], [[`floor/${start}`, new Uint8Array(200)]]);
    return performance.now() - start;
}"""


def loading(evening: Evening) -> None:
    """Each load is by a browser that has never seen the page."""
    link = evening.open(2)
    for slowdown, aim in ((1, "2 s"), (4, "5 s")):
        terms, arrivals = [], []
        for _ in range(LOADS):
            phone = evening.phone()
            page = phone.blank_tab().page
            tools = page.context.new_cdp_session(page)
            tools.send("Emulation.setCPUThrottlingRate", {"rate": slowdown})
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


def hop(sender: Tab, button: str, receiver: Tab) -> float:
    """From pressing a button until the other tab's page has changed."""
    sender.page.wait_for_timeout(PAUSE)
    receiver.page.evaluate(AWAIT_NARRATION)
    start = sender.page.locator(button).evaluate(PRESS)
    return float(receiver.page.evaluate("told") - start)


def moves(evening: Evening) -> None:
    """Two tabs, through a relay. The hop is a line of chat, which nobody writes down."""
    page, _ = evening.relay(evening.host())
    opener = evening.phone().open(f"{page}#/open")
    opener.choose("Rules", "classic")
    opener.choose("Time a turn", "no clock")
    opener.page.get_by_label("Your name").fill("Ann")
    opener.button("Open the table").click()
    tabs = [opener, evening.guest(opener.page.inner_text(".url"), "Bob")]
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
        mover.page.wait_for_timeout(PAUSE)
        writes.append(mover.page.evaluate(DURABLE_WRITE))
        ours.append(hop(mover, ".moves .primary", other))
    floor = f"{median(hops):.1f} hop + {median(writes):.1f} write"
    ratio = median(ours) / (median(hops) + median(writes))
    report("A move, from tab to tab", f"{median(ours):.1f} ms", floor, f"{ratio:.2f}", "1.5")


if __name__ == "__main__":
    report("Figure", "Measured", "Floor", "Ratio", "Aim")
    for measure in (loading, moves):
        with an_evening() as tonight:
            measure(tonight)
