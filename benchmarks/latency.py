"""Key press to repainted charts, against an empty page: ``python -m benchmarks.latency [LINK ...]``.

The clock runs inside Chromium, from the key event to the frame after the last change to the page.
Every press lands on a position that the page has not shown before, though the page may have fetched it
ahead, as it does for a student. ``--cold`` blocks that, so that every press waits for the server.
A second table gives the time from opening each view, the many-draw studies among them, to its first charts.
"""

import argparse
import statistics
import sys
import time

from playwright.sync_api import Page, sync_playwright

from lecture_core.outline import entries, entry, lessons
from tests.support.browser import LAPTOP, launch, lead_slider, move_to, running_app, visit

BOUND = 2  # times the empty page
ROUNDS, PRESSES = 4, 6
NOTHING_AHEAD = """{ const real = fetch; window.fetch = (url, options) =>
    options?.headers?.Purpose ? Promise.resolve(new Response(null, { status: 204 })) : real(url, options) }"""

# Resolves to the milliseconds from the next key press until `selector` has changed and been painted.
_ARM = """([selector, changes]) => {
    window.timing = new Promise((resolve) => {
        let pressed;
        addEventListener("keydown", (event) => (pressed = event.timeStamp), { once: true, capture: true });
        const observer = new MutationObserver(() => {
            observer.disconnect();
            requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - pressed)));
        });
        observer.observe(document.querySelector(selector), changes);
        setTimeout(() => resolve(null), 20000);
    });
}"""


def main_links() -> list[str]:
    """The pages on whose first view the speed targets are set."""
    return [
        e.address for e in entries() if e.name in ("start", "reweighting") or e.section.startswith("§3.4")
    ]


def time_press(page: Page, key: str, selector: str, changes: dict[str, object]) -> float:
    page.wait_for_timeout(500)
    page.evaluate(_ARM, [selector, changes])
    page.keyboard.press(key)
    elapsed = page.evaluate("window.timing")
    if elapsed is None:
        raise RuntimeError(f"Nothing changed on {page.url} after {key}.")
    return elapsed


def time_empty_page(page: Page, address: str) -> list[float]:
    page.goto(address)
    page.get_by_role("slider").focus()
    changes = {"subtree": True, "characterData": True, "childList": True}
    return [time_press(page, "ArrowRight", "[data-testid=stText]", changes) for _ in range(PRESSES + 1)][1:]


def time_lesson(page: Page, url: str, seed: int) -> list[float]:
    visit(page, f"{url}{'&' if '?' in url else '?'}seed={seed}")
    slider = lead_slider(page)
    slider.focus()
    below, above = slider.evaluate("s => [(s.value - s.min) / s.step, (s.max - s.value) / s.step]")
    key, room = ("ArrowRight", above) if above >= below else ("ArrowLeft", below)
    presses = range(min(PRESSES + 1, round(room)))
    # The first press is left out on both pages: it pays for compiling the browser's code.
    return [
        time_press(page, key, ".lab-picture .lab-charts", {"attributeFilter": ["data-paints"]})
        for _ in presses
    ][1:]


def print_opening_times(page: Page, address: str) -> None:
    print("\n| Page | Seconds to the first charts; studies in bold |\n|---|---|")
    for lesson in lessons():
        cells = []
        for view in lesson.views:
            started = time.perf_counter()
            move_to(page, f"{address}/{entry(lesson.name).address}?view={view.id}&seed={ROUNDS}")
            cell = f"{view.id} {time.perf_counter() - started:.1f}"
            cells.append(f"**{cell}**" if view.slow else cell)
        print(f"| `/{entry(lesson.name).address}` | {', '.join(cells)} |", flush=True)


def print_latencies(empty: list[float], times: dict[str, list[float]]) -> None:
    yardstick = statistics.median(empty)
    print(f"| Page | Median ms | × empty page | Within {BOUND}× |\n|---|---|---|---|")
    print(f"| empty page | {yardstick:.0f} | 1 | |")
    for link, measured in times.items():
        ratio = statistics.median(measured) / yardstick
        print(f"| `/{link}` | {ratio * yardstick:.0f} | {ratio:.1f} | {'yes' if ratio <= BOUND else 'NO'} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "links", nargs="*", help="by default the start page, /reweighting and every §3.4 page"
    )
    parser.add_argument("--cold", action="store_true", help="fetch nothing ahead")
    options = parser.parse_args()
    links = options.links or main_links()
    empty_command = [sys.executable, "-m", "streamlit", "run", "benchmarks/empty_page.py"]
    times: dict[str, list[float]] = {link: [] for link in links}
    empty: list[float] = []
    with (
        running_app() as address,
        running_app(empty_command) as empty_address,
        sync_playwright() as playwright,
    ):
        page = launch(playwright).new_page(viewport=LAPTOP)
        if options.cold:
            page.add_init_script(NOTHING_AHEAD)
        for seed in range(ROUNDS):  # interleaved, so that a busy moment slows both sides
            empty += time_empty_page(page, empty_address)
            for link in links:
                times[link] += time_lesson(page, f"{address}/{link}", seed)
        print_latencies(empty, times)
        if not (options.links or options.cold):
            print_opening_times(page, address)


if __name__ == "__main__":
    main()
