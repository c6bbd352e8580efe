"""Repaints a second while a slider is dragged: ``python -m benchmarks.drag [LINK ...]``.

Each drag has a new seed, and sweeps the whole track once, so no position is seen twice. The mouse passes
60 positions a second. For the lead slider, only a repaint that changes
a chart counts. Some other sliders leave the charts as they are over most of their track, as a bound does
that no weight reaches. So theirs is the rate at which the page shows the frame of a new position.
"""

import argparse
import statistics
import time

from playwright.sync_api import Locator, Page, sync_playwright

from benchmarks.latency import main_links
from tests.support.browser import LAPTOP, button, grab, launch, move_to, paints, running_app

LEAD_BOUND, OTHER_BOUND = 40, 12
POSITIONS_A_SECOND, SEEDS = 60, 3

# Counts the frames of the screen that show a frame from the server which the one before did not.
_COUNT_FRAMES = """async () => {
    const script = performance.getEntriesByType("resource").find((r) => r.name.endsWith("/link.js"));
    const { state } = await import(window.linkModule ??= script.name);
    let last = state.frame;
    cancelAnimationFrame(window.counting);
    window.framesShown = 0;
    (function count() {
        if (state.frame !== last) window.framesShown += 1;
        last = state.frame;
        window.counting = requestAnimationFrame(count);
    })();
}"""


def drag_rates(page: Page, slider: Locator) -> tuple[float, float]:
    """Repaints a second, and frames shown a second."""
    positions = slider.evaluate("s => (s.max - s.min) / s.step")
    seconds = positions / POSITIONS_A_SECOND
    drag = grab(page, slider)
    drag(0.0)
    page.wait_for_timeout(400)
    page.evaluate(_COUNT_FRAMES)
    before, started = paints(page), time.perf_counter()
    while (elapsed := time.perf_counter() - started) < seconds:
        drag(elapsed / seconds)
    repaints, frames = paints(page) - before, page.evaluate("framesShown")
    elapsed = time.perf_counter() - started
    page.mouse.up()
    return repaints / elapsed, frames / elapsed


def measure(page: Page, url: str, seeds: range) -> dict[str, float]:
    """The median rate of each slider of a view, the lead first."""
    rates: dict[str, list[float]] = {}
    names = move_to(page, url).locator("input[type=range]").evaluate_all("all => all.map((s) => s.name)")
    for place, name in enumerate(names):
        for seed in seeds:
            move_to(page, f"{url}{'&' if '?' in url else '?'}seed={100 * place + seed}")
            slider = page.locator(f"input[name={name}]")
            if not slider.is_visible():
                button(page, "More settings").click()
            repaints, frames = drag_rates(page, slider)
            rates.setdefault(name, []).append(frames if place else repaints)
    return {name: statistics.median(measured) for name, measured in rates.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("links", nargs="*")
    links = parser.parse_args().links or main_links()
    print(f"| Page | Lead slider, at least {LEAD_BOUND} | Other sliders, at least {OTHER_BOUND} |\n|---|---|---|")
    with running_app() as address, sync_playwright() as playwright:
        page = launch(playwright).new_page(viewport=LAPTOP)
        for link in links:
            (_, lead), *others = measure(page, f"{address}/{link}", range(1, 1 + SEEDS)).items()
            cells = ", ".join(f"`{name}` {_marked(rate, OTHER_BOUND)}" for name, rate in others)
            print(f"| `/{link}` | {_marked(lead, LEAD_BOUND)} | {cells} |", flush=True)


def _marked(rate: float, bound: int) -> str:
    return f"{rate:.0f}" if rate >= bound else f"**{rate:.1f}**"


if __name__ == "__main__":
    main()
