"""300 phones in one room, on loopback: ``python -m benchmarks.votes [--nginx]``.

The presenter is a real page in Chromium. The phones are simulated: each waits for news as the page does, and
answers at a random moment within ten seconds. A third of them first choose another option. Meanwhile the
presenter moves the lead slider, with nothing fetched ahead.
"""

import argparse
import asyncio
import json
import random
import tempfile
import time
from bisect import bisect_left
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from urllib.parse import quote

import numpy as np
from playwright.sync_api import Page, sync_playwright

from benchmarks.latency import NOTHING_AHEAD, time_press
from benchmarks.student import Connections
from tests.support.browser import LAPTOP, button, launch, lead_slider, running_app, visit
from tests.support.hosting import running_hall

PHONES, SECONDS = 300, 10
_WATCH_COUNT = """() => {
    window.counts = [];
    const count = document.querySelector(".lab-votes");
    new MutationObserver(() => counts.push([parseInt(count.textContent), Date.now() / 1000]))
        .observe(count, { childList: true, characterData: true, subtree: true });
}"""


async def phone(address: str, code: str, number: int, answers: list[object]) -> tuple[float, float]:
    """When its first answer was confirmed, and how long that took."""
    http, token = Connections(address), f"Lab-Token: the-phone-number-{number}\r\n"

    async def ask(path: str, value: object = None) -> bytes:
        sent = ("GET", b"") if value is None else ("POST", json.dumps(value).encode())
        status, body = await http.ask(f"lab-rooms/{code}{path}", token, *sent, packed=False)
        assert status == 200, body
        return body

    async def wait_for_news(state: str) -> None:
        while True:
            state = json.loads(await ask(f"?state={quote(state)}"))["state"]

    view = json.loads(await ask(""))
    waiting = asyncio.create_task(wait_for_news(view["state"]))
    await asyncio.sleep(random.Random(number).uniform(0, SECONDS))
    started, confirmed = time.time(), []
    for value in answers:
        await ask(f"/{view['poll']['id']}/answer", value)
        confirmed.append(time.time())
    waiting.cancel()
    http.close()
    return confirmed[0], confirmed[0] - started


async def hall(address: str, code: str, answers: list[list[object]]) -> list[tuple[float, float]]:
    return await asyncio.gather(*(phone(address, code, *each) for each in enumerate(answers)))


def press_slider(page: Page) -> float:
    """To a position that the page has not shown."""
    slider = lead_slider(page)
    slider.focus()
    return time_press(page, "ArrowLeft", ".lab-picture .lab-charts", {"attributeFilter": ["data-paints"]})


def scene(page: Page, address: str, opener: str, answers: list[list[object]]) -> str:
    visit(page, f"{address}/reweighting?view=fit&projector=true&seed={random.randrange(10**6)}")
    button(page, opener).click()
    button(page, "Open the vote").click()
    code = page.locator(".lab-code b").inner_text()
    page.evaluate(_WATCH_COUNT)
    quiet, busy = [press_slider(page) for _ in range(3)][1:], []
    with ThreadPoolExecutor(1) as thread:
        voting = thread.submit(asyncio.run, hall(address, code, answers))
        while not voting.done() and len(busy) < 17:
            busy.append(press_slider(page))
        confirmed, waits = zip(*voting.result(), strict=True)
    page.wait_for_function(f"counts.at(-1)[0] === {PHONES}")
    shown, times = zip(*page.evaluate("counts"), strict=True)
    lags = [times[bisect_left(shown, nth)] - at for nth, at in enumerate(sorted(confirmed), 1)]
    button(page, "Close the vote").click()
    page.locator(".lab-join").wait_for(state="detached")
    if opener == "Ask":
        wanted = Counter(each[-1] for each in answers)
        titles = page.locator(".lab-share").evaluate_all("all => all.map(({ title }) => title)")
        assert titles == [f"{wanted[option]} of {PHONES}" for option in range(3)], titles
    answer = f"{1000 * np.median(waits):.0f}, {1000 * max(waits):.0f}"
    slider = f"{np.median(quiet):.0f} | {np.median(busy):.0f}, {max(busy):.0f}"
    return f"{shown[-1]} | {answer} | {1000 * max(lags):.0f} | {slider}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--nginx", action="store_true", help="two processes behind deploy/nginx.conf")
    with ExitStack() as stack:
        if parser.parse_args().nginx:
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
            address = stack.enter_context(running_hall(folder))[0]
        else:
            address = stack.enter_context(running_app())
        page = launch(stack.enter_context(sync_playwright())).new_page(viewport=LAPTOP)
        page.add_init_script(NOTHING_AHEAD)
        generator = random.Random(0)
        votes = [[generator.randrange(3) for _ in range(1 + (number % 3 == 0))] for number in range(PHONES)]
        print("| Scene | Counted | Answer, median and slowest ms | Count on screen, slowest ms ", end="")
        print("| Slider, quiet ms | Slider, median and slowest ms |\n" + "|---" * 6 + "|")
        print(f"| a question | {scene(page, address, 'Ask', votes)} |", flush=True)
        print(f"| a sample each | {scene(page, address, 'Class samples', [[True]] * PHONES)} |")


if __name__ == "__main__":
    main()
