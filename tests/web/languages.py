"""The page in other languages, and in a long pseudo-language that shows up what was missed."""

import re

from evening import Evening
from phone import Tab, play_until

# The visible text that is cut off by its own box or by the screen. A name may be cut.
CLIPPED = """() => [...(document.querySelector("dialog[open]") ?? document.body).querySelectorAll("*")]
    .filter((it) => it.checkVisibility() && !it.closest("svg, .unshown, bdi, code, .latest, .last-remark"))
    .filter((it) => [...it.childNodes].some((node) => node.nodeType == 3 && node.data.trim()))
    .filter((it) => {
        const range = document.createRange();
        range.selectNodeContents(it);
        const text = range.getBoundingClientRect();
        for (let box = it; box; box = box.parentElement) {
            const { overflowX, overflowY } = getComputedStyle(box), edge = box.getBoundingClientRect();
            const sticksOut = text.left < edge.left - 1 || text.right > edge.right + 1;
            if (overflowX == "auto") return false;
            if (sticksOut && (overflowX == "hidden" || box.matches("html, button"))) return true;
            if (overflowY == "hidden" && text.bottom > edge.bottom + 4) return true;
        }
    }).map((it) => it.textContent)"""
SHOWN = """() => {
    const walk = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT), all = [];
    while (walk.nextNode()) {
        const box = walk.currentNode.parentElement;
        if (box.checkVisibility() && !box.closest("bdi, code, kbd, option")) all.push(walk.currentNode.data);
    }
    const labelled = [...document.querySelectorAll("[aria-label], [placeholder]")];
    return [...all, ...labelled.map((it) => it.ariaLabel ?? it.placeholder)].join(" ");
}"""
# Names are the same in every language.
NAMES = {"ann", "pirates", "perudo", "deckhand", "bosun", "captain", "player"}


def each_player_has_their_own_language_and_fetches_no_other(evening: Evening) -> None:
    link = evening.open(3, dice=1)
    ana, uwe = evening.phone(locale="es-CL").open(link), evening.phone(locale="de").open(link)
    for tab, name, sit in ((ana, "Ana", "Sentarse"), (uwe, "Uwe", "Platz nehmen")):
        tab.page.locator(".sit input").fill(name)
        tab.button(sit).click()
    evening.table.allow(float("inf"))
    moves = {ana: ["1 quina", "dudo"], uwe: ["1 Fuenfer", "lugner"]}

    def types_until_over() -> bool:
        for tab, (bid, challenge) in moves.items():
            if tab.page.locator(".picker").count():
                tab.page.keyboard.press("Escape")
                tab.page.keyboard.type(
                    challenge if tab.page.locator(".moves .danger").count() else bid
                )
                tab.page.keyboard.press("Enter")
            tab.page.wait_for_timeout(300)
        return ana.is_over() and uwe.is_over()

    play_until([], types_until_over)
    evening.table.finish()
    ana.sees("la partida.")
    uwe.sees("das Spiel.")
    evening.show(ana, "spanish")
    for tab, tag in ((ana, "es"), (uwe, "de")):
        assert {url.split("/")[-1] for url in tab.fetched if url.endswith(".json")} == {
            f"{tag}.json"
        }
        assert tab.page.get_attribute("html", "lang") == tag


def nothing_is_clipped_or_untranslated_in_a_long_language(evening: Evening) -> None:
    faults: list[str] = []

    def look(tab: Tab, name: str, shows: str) -> None:
        tab.page.locator(shows).first.wait_for()
        # Whatever is popping up is larger than its box for a moment.
        tab.page.evaluate("document.getAnimations().forEach((it) => it.cancel())")
        words = re.findall(r"\w+", tab.page.evaluate(SHOWN))
        english = {it for it in words if re.fullmatch("[A-Za-z]{3,}", it)}
        faults.extend(f"{name}: English {it}" for it in english if it.lower() not in NAMES)
        faults.extend(f"{name}: clipped {it}" for it in tab.page.evaluate(CLIPPED))
        evening.show(tab, f"pseudo-{name}")

    def look_at_sheet(tab: Tab, name: str, opener: str) -> None:
        tab.page.locator(opener).focus()
        tab.page.keyboard.press("Enter")
        look(tab, name, "dialog[open]")
        tab.page.keyboard.press("Escape")

    page, invite = evening.open(2, "--wager", "1 €", dice=1, rules="perudo").split("#")
    tab = evening.phone().open(f"{page}?lang=xx")
    look(tab, "start", ".entries")
    for route, shows in (
        ("play", ".setup"),
        ("join", "form"),
        ("learn", ".entries"),
        ("history", ".drop"),
    ):
        tab.page.goto(f"{page}?lang=xx#/{route}")
        look(tab, route, shows)
    tab.page.goto(f"{page}?lang=xx#{invite}")
    look(tab, "guest", ".sit")
    tab.page.locator(".sit input").fill("Ann")
    tab.page.keyboard.press("Enter")
    if evening.table.players[0].wait("turn")["seat"] == 0:
        look(tab, "waiting", ".reactions")
        evening.table.allow(1)
    look(tab, "turn", ".picker")
    for name, opener in (("menu", ".bar .menu"), ("fair", ".bar .fair"), ("talk", ".bar .chat")):
        look_at_sheet(tab, name, opener)
    tab.page.keyboard.type("2x6\n")
    evening.table.allow(float("inf"))
    look(tab, "reveal", ".price")
    look(tab, "story", ".ending")
    assert not faults, "\n".join(faults)
