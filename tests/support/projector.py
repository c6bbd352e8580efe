"""Driving projector mode, and finding what does not fit the screen."""

from lecture_core import outline
from tests.support.browser import button, move_to, wait_until_drawn

_ARRIVED = """(titles) => {
    const page = location.pathname.split("/").at(-1);
    // The clicker's bar belongs to the page on show, whose title comes with it.
    const title = document.querySelector(".lab-part:has(.lab-clicker) h1")?.childNodes[1].textContent.trim();
    return title === titles[page];
}"""

_MISFITS = """() => {
    const all = (selector) => [...document.querySelectorAll(selector)].filter((e) => e.checkVisibility());
    const box = (part) => part.getBoundingClientRect();
    const overhang = (a, b) =>
        Math.max(b.left - a.left, a.right - b.right, b.top - a.top, a.bottom - b.bottom);
    const isOut = (part, outer) => box(part).width && overhang(box(part), outer) > 3;
    const screen = { left: 0, top: 0, right: innerWidth, bottom: innerHeight };
    const parts = all(`.lab-heading > *, figure, .lab-readouts > div, .lab-asides > *,
        .lab-slot, .lab-desk button, .lab-card > *, .lab-room`);
    const [heading] = all(".lab-heading");
    return [
        ...parts.filter((part) => isOut(part, screen)),
        ...all(".lab-heading h1, .lab-room, .lab-readouts > div, .lab-picture").filter(
            (part) => part.scrollWidth > part.clientWidth + 1 || part.scrollHeight > part.clientHeight + 4),
        ...all(".lab-picture").filter((part) => box(part).top < box(heading).bottom - 1),
        ...all(".lab-plot").filter((plot) => box(plot).height < innerHeight / 5),
        ...all(".lab-plot text").filter((text) => isOut(text, box(text.closest(".lab-plot")))),
    ].map((part) => `${part.getAttribute("class")}: ${part.textContent.slice(0, 50)}`);
}"""


def arrived(page):
    page.wait_for_function(_ARRIVED, arg={entry.address: entry.title for entry in outline.entries()})
    wait_until_drawn(page)
    return page


def present(page, address, tour):
    move_to(move_to(page, f"{address}/reference"), f"{address}/tour?name={tour}")
    button(page, "Present").click()
    return arrived(page)


def press(page, key):
    page.keyboard.press(key)
    return arrived(page)


def open_and_close_vote(page):
    """With no phones in the hall, a stop's vote takes one press to open. The next goes on."""
    press(page, "PageDown").locator(".lab-join").wait_for()
    found = misfits(page)
    page.wait_for_timeout(700)  # any sooner, and it would count as a double press
    press(page, "PageDown").locator(".lab-join").wait_for(state="detached")
    return found + misfits(arrived(page))


def misfits(page):
    """What is off the screen, scrolls, overlaps the heading or is cut off in its chart."""
    return page.evaluate(_MISFITS)
