"""The first picture on a slow line: ``python -m benchmarks.first_picture [--export FOLDER] [LINK ...]``.

Chromium has an empty cache, and emulates 10 Mbit/s with 40 ms of latency. The yardstick is a Streamlit page
with one slider and one line of text. Visits to the two alternate. Bytes are counted until Plotly has drawn.
Chromium reports the WebSocket's messages unpacked, so they are packed again to be counted.
"""

import argparse
import statistics
import sys
import zlib
from base64 import b64decode
from contextlib import ExitStack
from typing import NamedTuple

from playwright.sync_api import Browser, sync_playwright

from tests.support.browser import LAPTOP, launch, running_app
from tests.support.hosting import serving

LINE = {"offline": False, "latency": 40, "downloadThroughput": 10e6 / 8, "uploadThroughput": 10e6 / 8}
LINKS = ("", "kmm?view=weights", "reweighting", "classification")
PICTURE = ".lab-charts[data-paints]"
# Notes the time of the first frame of the screen that shows the selector, and sums the layout's later shifts.
_WATCH = """(selector) => {
    const look = () => {
        if (document.querySelector(selector)) setTimeout(() => (window.shownAt = performance.now()));
        else requestAnimationFrame(look);
    };
    look();
    window.shifted = 0;
    new PerformanceObserver((list) => {
        for (const { startTime, value } of list.getEntries())
            if (startTime > window.shownAt) window.shifted += value;
    }).observe({ type: "layout-shift" });
}"""


class Visit(NamedTuple):
    seconds: float
    megabytes: float
    shift: float


def first_visit(browser: Browser, url: str, selector: str, waterfall: bool = False) -> Visit:
    page, sizes = browser.new_page(viewport=LAPTOP), []
    session = page.context.new_cdp_session(page)
    session.send("Network.enable")
    session.send("Network.emulateNetworkConditions", LINE)
    session.on("Network.loadingFinished", lambda event: sizes.append(event["encodedDataLength"]))
    session.on(
        "Network.webSocketFrameReceived",
        lambda event: sizes.append(len(zlib.compress(b64decode(event["response"]["payloadData"])))),
    )
    page.add_init_script(f"({_WATCH})({selector!r})")
    page.add_init_script("performance.setResourceTimingBufferSize(1000)")
    page.goto(url, wait_until="commit")
    page.wait_for_function("window.shownAt && !document.querySelector('[data-behind]')", polling=500)
    page.wait_for_timeout(1500)
    visit = Visit(page.evaluate("shownAt") / 1000, sum(sizes) / 1e6, page.evaluate("shifted"))
    if waterfall:
        for each in page.evaluate("performance.getEntriesByType('resource').map((entry) => entry.toJSON())"):
            print(
                f"{each['startTime']:6.0f} {each['responseEnd']:6.0f} {each['transferSize']:8} "
                f"{each['name'][-70:]}"
            )
    page.context.close()
    return visit


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("links", nargs="*", default=LINKS)
    parser.add_argument("--export", metavar="FOLDER", help="also an export that is in this folder")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--waterfall", action="store_true", help="list each request")
    options = parser.parse_args()
    with ExitStack() as stack:
        empty = stack.enter_context(
            running_app([sys.executable, "-m", "streamlit", "run", "benchmarks/empty_page.py"])
        )
        address = stack.enter_context(running_app())
        pages = {"empty page": (empty, "[data-testid=stText]")}
        pages |= {f"`/{link}`": (f"{address}/{link}", PICTURE) for link in options.links}
        if options.export:
            site = f"http://127.0.0.1:{stack.enter_context(serving(options.export))}"
            pages |= {f"export, `{name}`": (f"{site}/{name}", PICTURE) for name in ("index.html", "kmm.html")}
        browser = launch(stack.enter_context(sync_playwright()))
        visits: dict[str, list[Visit]] = {name: [] for name in pages}
        for _ in range(options.rounds):
            for name, (url, selector) in pages.items():
                visits[name].append(first_visit(browser, url, selector, options.waterfall))
    yardstick = statistics.median(visit.seconds for visit in visits["empty page"])
    print("| Page | Seconds | × empty page | MB | Layout shift afterwards |\n|---|---|---|---|---|")
    for name, each in visits.items():
        seconds, megabytes, shift = (statistics.median(column) for column in zip(*each, strict=True))
        print(f"| {name} | {seconds:.1f} | {seconds / yardstick:.2f} | {megabytes:.1f} | {shift:.3f} |")


if __name__ == "__main__":
    main()
