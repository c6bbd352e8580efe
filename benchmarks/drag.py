"""Repaints a second in a drag: ``python -m benchmarks.drag [--handles] [LINK ...]``.

Each drag has a new seed, and goes to and fro for three seconds. On a slider the mouse passes 60 positions a
second, and a handle goes 100 pixels in half a second. Nothing is fetched ahead until the pointer comes, 0.2 s
before the drag. For the lead slider and the handles, only a repaint that changes a chart counts. Some other
sliders leave the charts as they are over most of their track, as a bound does that no weight reaches. So
theirs is the rate at which the page shows the frame of a new position.
"""

import argparse
import json
import statistics
import time
from collections.abc import Iterator
from contextlib import contextmanager

from playwright.sync_api import Locator, Page, sync_playwright
from websockets.sync.client import ClientConnection, connect

from benchmarks.latency import main_links
from lecture_core.render.assets import scripts_path
from tests.support.browser import LAPTOP, button, free_port, grab, launch, move_to, running_app

METHODS = (
    "separate-densities",
    "histogram",
    "kmm",
    "discriminative",
    "kullback-leibler",
    "semiparametric",
    "least-squares",
)
#: For each link, a handle and the way that it goes.
HANDLES = {
    f"{page}?scenario={scenario}{'' if page else '&power=1'}": ("Target distribution: centre", -1, 0)
    for page in ("", "reweighting", *METHODS)
    for scenario in ("gaussian", "own")
} | {
    "classification?view=plane": ("Target distribution: centre", -1, 0),
    "histogram?view=ball": ("The ball's centre", 1, 0),
    "kmm?view=hand": ("Coefficient 6", 0, -1),
}
LEAD_BOUND, OTHER_BOUND = 45, 20
SECONDS, POSITIONS_A_SECOND, MOUSE_HERTZ = 3, 60, 125

# At each frame of the screen, notes the time if a chart has changed, and if another frame is on show.
_RECORD = """async (host) => {
    const { picture } = host ? (await import(host)).app : { picture: {} };
    const row = document.querySelector(".lab-picture .lab-charts");
    const seen = (window.seen = { moves: [], repaints: [], frames: [] });
    let [paints, frame] = [row.dataset.paints, picture.frame];
    window.onpointermove = ({ timeStamp }) => seen.moves.push(timeStamp);
    cancelAnimationFrame(window.recording);
    (function record() {
        if (paints !== row.dataset.paints) seen.repaints.push(performance.now());
        if (frame !== picture.frame) seen.frames.push(performance.now());
        [paints, frame] = [row.dataset.paints, picture.frame];
        window.recording = requestAnimationFrame(record);
    })();
}"""


@contextmanager
def mouse_of(page: Page, port: int) -> Iterator[ClientConnection]:
    """Playwright's mouse waits for the page after each move, which a hand does not."""
    target = page.context.new_cdp_session(page).send("Target.getTargetInfo")["targetInfo"]["targetId"]
    with connect(f"ws://127.0.0.1:{port}/devtools/page/{target}", proxy=None, max_queue=None) as mouse:
        yield mouse


def slider_rates(page: Page, mouse: ClientConnection, slider: Locator) -> dict[str, float]:
    crossing = slider.evaluate("s => (s.max - s.min) / s.step") / POSITIONS_A_SECOND
    grab(page, slider)(0.0)
    track = slider.bounding_box()
    start = track["x"] + 8, track["y"] + track["height"] / 2
    return drag_rates(page, mouse, start, (track["width"] - 16, 0), crossing)


def handle_rate(
    page: Page, mouse: ClientConnection, url: str, name: str, across: float, down: float
) -> float:
    box = move_to(page, url).get_by_role("slider", name=name).first.bounding_box()
    start = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.mouse.move(*start)
    page.mouse.down()
    return drag_rates(page, mouse, start, (100 * across, 100 * down), 0.5)["repaints"]


def drag_rates(
    page: Page, mouse: ClientConnection, start: tuple[float, float], way: tuple[float, float], crossing: float
) -> dict[str, float]:
    """Repaints and frames a second, until the last move. ``crossing`` is the time for one way."""
    page.wait_for_timeout(200)
    is_export = page.locator(".lab-copy").count() > 0  # only its repaints are counted
    page.evaluate(_RECORD, "" if is_export else f"/{scripts_path()}/hosts/streamlit.js")
    started = time.perf_counter()
    while (elapsed := time.perf_counter() - started) < SECONDS:
        time.sleep(1 / MOUSE_HERTZ)
        share = 1 - abs(elapsed / crossing % 2 - 1)
        place = {"x": start[0] + share * way[0], "y": start[1] + share * way[1]}
        move = place | {"type": "mouseMoved", "button": "left", "buttons": 1}
        mouse.send(json.dumps({"id": 1, "method": "Input.dispatchMouseEvent", "params": move}))
    page.wait_for_timeout(100)
    page.wait_for_function("!document.querySelector('[data-behind]')")
    seen = page.evaluate("seen")
    page.mouse.up()
    moves = seen.pop("moves")
    return {kind: sum(at <= moves[-1] for at in times) / SECONDS for kind, times in seen.items()}


def measure(page: Page, mouse: ClientConnection, url: str, seeds: int) -> dict[str, float]:
    """The median rate of each slider of a view, the lead first."""
    rates: dict[str, list[float]] = {}
    names = move_to(page, url).locator("input[type=range]").evaluate_all("all => all.map((s) => s.name)")
    for place, name in enumerate(names):
        for seed in range(1, 1 + seeds):
            move_to(page, f"{url}{'&' if '?' in url else '?'}seed={100 * place + seed}")
            slider = page.locator(f"input[name={name}]")
            if not slider.is_visible():
                button(page, "More settings").click()
            rates.setdefault(name, []).append(
                slider_rates(page, mouse, slider)["frames" if place else "repaints"]
            )
    return {name: statistics.median(measured) for name, measured in rates.items()}


def report_sliders(page: Page, mouse: ClientConnection, address: str, options: argparse.Namespace) -> None:
    print(f"| Page | Lead slider, at least {LEAD_BOUND} | Others, at least {OTHER_BOUND} |\n|---|---|---|")
    for link in options.links or main_links():
        (_, lead), *others = measure(page, mouse, f"{address}/{link}", options.seeds).items()
        cells = ", ".join(f"`{name}` {_marked(rate, OTHER_BOUND)}" for name, rate in others)
        print(f"| `/{link}` | {_marked(lead, LEAD_BOUND)} | {cells} |", flush=True)


def report_handles(page: Page, mouse: ClientConnection, address: str, options: argparse.Namespace) -> None:
    print(f"| Page | Handle | Repaints, at least {OTHER_BOUND} |\n|---|---|---|")
    for link in options.links or HANDLES:
        urls = (f"{address}/{link}&seed={seed}" for seed in range(1, 1 + options.seeds))
        rate = statistics.median(handle_rate(page, mouse, url, *HANDLES[link]) for url in urls)
        print(f"| `/{link}` | {HANDLES[link][0]} | {_marked(rate, OTHER_BOUND)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("links", nargs="*")
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--handles", action="store_true")
    options, port = parser.parse_args(), free_port()
    with running_app() as address, sync_playwright() as playwright:
        page = launch(playwright, f"--remote-debugging-port={port}").new_page(viewport=LAPTOP)
        with mouse_of(page, port) as mouse:
            report = report_handles if options.handles else report_sliders
            report(page, mouse, address, options)


def _marked(rate: float, bound: int) -> str:
    return f"{rate:.0f}" if rate >= bound else f"**{rate:.1f}**"


if __name__ == "__main__":
    main()
