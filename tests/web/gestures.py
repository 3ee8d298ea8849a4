"""What thumbs, keyboards and browsers do by the way. None of it costs a move, a seat or a save."""

from evening import Evening, start_against_bots
from every_week import open_a_table
from phone import Tab, play_until
from playwright.sync_api import expect
from unreliable import at_own_turn

# As Chrome's does, it puts an element in the place of each piece of text.
TRANSLATE = """() => {
    const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT), nodes = [];
    while (walker.nextNode()) nodes.push(walker.currentNode);
    for (const node of nodes) {
        node.before(Object.assign(document.createElement("font"), { textContent: node.data }));
        node.remove();
    }
}"""
# Two taps of a finger in one spot, the second on whatever has been drawn there by then. It
# returns how many the page has taken.
DOUBLE_TAP = """async (button) => {
    const { x, y, width, height } = button.getBoundingClientRect();
    const at = { clientX: x + width * 0.85, clientY: y + height / 2, bubbles: true, detail: 1 };
    const taps = [0, 1].map(() => new PointerEvent("click", { ...at, cancelable: true }));
    Object.defineProperty(taps[1], "timeStamp", { value: taps[0].timeStamp + 200 });
    let count = 0;
    document.addEventListener("click", () => count++);
    for (const tap of taps) {
        dispatchEvent(new PointerEvent("pointerup", { pointerType: "touch" }));
        document.elementFromPoint(at.clientX, at.clientY).dispatchEvent(tap);
        await new Promise((resolve) => setTimeout(resolve, 50));
    }
    return count;
}"""


def answers(evening: Evening, move: str) -> None:
    opener = evening.table.players[0]
    opener.wait("turn", len(opener.all("move", seat=0)) + 1, seat=0)
    assert opener.process.stdin
    opener.turn = None
    opener.process.stdin.write(f"{move}\n")


def types(tab: Tab, line: str) -> None:
    tab.page.keyboard.type(line)
    tab.page.keyboard.press("Enter")


def what_is_typed_is_played(evening: Evening) -> None:
    _, tab, cup = at_own_turn(evening)
    opener = evening.table.players[0]
    types(tab, "9x6")
    tab.sees("You cannot play 9x6")
    tab.page.keyboard.press("Enter")
    tab.page.keyboard.press("Escape")
    types(tab, "4x6")
    assert opener.wait("move", seat=1)["move"] == "4x6"
    assert tab.cup() == cup
    answers(evening, "5x6")
    tab.button("Liar").wait_for()
    types(tab, "l")
    assert opener.wait("move", 2, seat=1)["move"] == "liar"


def chat_that_a_game_interrupts_is_no_bid(evening: Evening) -> None:
    link = evening.open(3, dice=3)
    tab = evening.guest(link.replace("#", "%23"), "Ann")
    tab.page.get_by_label("Say something").click()
    tab.page.keyboard.type("ha")
    evening.terminal()
    evening.table.allow(float("inf"))
    while not tab.page.locator(".picker").is_visible():
        tab.page.keyboard.type("ha", delay=100)
    types(tab, " lol")
    tab.page.keyboard.press("ArrowUp")
    picked = tab.page.locator(".quantities [aria-pressed=true]").inner_text()
    tab.bid()
    assert evening.table.players[0].wait("move", seat=1)["move"].startswith(f"{picked}x")


def chat_and_whole_names_are_in_sight(evening: Evening) -> None:
    link = evening.open(8, "--bots", "6", dice=2)
    tab, opener = evening.guest(link, "Ann"), evening.table.players[0]
    evening.table.allow(float("inf"))
    play_until([tab], tab.page.locator(".picker").is_visible)
    is_whole = "(it) => it.scrollWidth <= it.clientWidth && it.scrollHeight <= it.clientHeight + 2"
    assert all(name.evaluate(is_whole) for name in tab.page.locator(".seat .who bdi").all())
    assert opener.process.stdin
    opener.process.stdin.write("/say I have three\n")
    expect(tab.page.locator(".bubble")).to_contain_text("I have three")
    evening.show(tab, "chat")
    assert tab.page.evaluate("document.documentElement.scrollHeight <= innerHeight")


def back_and_double_taps_cost_nothing(evening: Evening) -> None:
    link = evening.open(2, dice=1)
    tab = evening.guest(link, "Ann")
    evening.table.allow(float("inf"))
    tab.wait_for_turn()
    tab.button("Hide cup").click()
    tab.page.reload()
    tab.wait_for_turn()
    assert tab.cup() == "1 die hidden"

    tab.button("Menu").click()
    tab.page.get_by_role("dialog").wait_for()
    tab.page.evaluate("history.back()")
    expect(tab.page.locator("dialog")).to_have_count(0)
    tab.page.evaluate("history.back()")
    tab.page.locator("dialog.question").wait_for()
    tab.close_sheet()

    play_until([tab], tab.is_over)
    tab.button("Replay").click()
    tab.page.locator(".verdict.valid").wait_for()
    tab.close_sheet()
    tab.button("Menu").click()
    assert (
        tab.page.get_by_role("dialog").get_by_role("button", name="Help").evaluate(DOUBLE_TAP) == 1
    )
    tab.sees("How to play")
    tab.close_sheet()
    tab.page.evaluate("history.back()")
    tab.button("Stay").click()
    assert tab.is_over() and tab.page.url == link


def nothing_saved_is_replaced_in_silence(evening: Evening) -> None:
    ann, link = open_a_table(evening, dice=3)

    def save() -> None:
        ann.from_menu("Save table")
        ann.page.get_by_label("A name for the table").fill("Friday")
        ann.button("Save the terms").click()

    save()
    ann.sees("The table is saved as Friday")
    ann.from_menu("Change terms")
    ann.choose("Dice each", "2")
    ann.button("Change terms").click()
    ann.sees("2 dice")
    save()
    ann.sees("Another table is saved as Friday")
    save()
    ann.sees("The table is saved as Friday")

    page, cups = link.split("#")[0], []
    for dice in ("2", "4"):
        ann.page.goto(f"{page}#")
        start_against_bots(ann, {"Dice each": dice, "Opponents": "1"})
        ann.wait_for_turn()
        cups.append((ann.page.url, ann.cup()))
    ann.page.goto(f"{page}#")
    expect(ann.page.get_by_role("link", name="Resume")).to_have_count(2)
    ann.page.goto(cups[0][0])
    ann.wait_for_turn()
    assert ann.cup() == cups[0][1]


def a_translated_page_with_large_text_shows_the_bid(evening: Evening) -> None:
    _, tab, _ = at_own_turn(evening)
    # Half the width is laid out as text of twice the size is.
    tab.page.set_viewport_size({"width": 180, "height": 320})
    for own, answer, words in (("2x3", "3x4", "three fours"), ("4x5", "5x6", "five sixes")):
        tab.wait_for_turn()
        tab.page.evaluate(TRANSLATE)
        types(tab, own)
        answers(evening, answer)
        expect(tab.page.locator(".felt")).to_contain_text(words, ignore_case=True)
    expect(tab.page.locator(".felt")).not_to_contain_text("three fours", ignore_case=True)
    assert tab.page.evaluate("document.documentElement.scrollWidth <= innerWidth")
