"""What scrolls or clips at any stop of the built-in tours: ``python -m benchmarks.projector [TOUR ...]``."""

import sys

from playwright.sync_api import sync_playwright

from lecture_core import tours
from tests.support.browser import launch, running_app
from tests.support.projector import misfits, open_and_close_vote, present, press

SCREENS = ((1024, 768), (1920, 1080))


def main() -> None:
    with running_app() as address, sync_playwright() as playwright:
        page = launch(playwright).new_page()
        for width, height in SCREENS:
            page.set_viewport_size({"width": width, "height": height})
            for name in sys.argv[1:] or tours.BUILT_IN:
                present(page, address, name)
                stops, faulty = tours.built_in(name).stops, 0
                for stop in stops:
                    found = misfits(page) + (open_and_close_vote(page) if stop.vote else [])
                    if found:
                        print(f"  {stop.link}: {found}", flush=True)
                    faulty += bool(found)
                    if not stop.vote or stop.question or stop.material.prompt:
                        press(page, "PageDown")
                print(f"{width}×{height}, {name}: {faulty} of {len(stops)} stops do not fit", flush=True)


if __name__ == "__main__":
    main()
