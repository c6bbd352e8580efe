"""The whole course's export: its time, its size and its lead sliders. ``python -m benchmarks.export [COPY]``.

With a name, it leaves a copy in that new folder, for ``first_picture.py``.
"""

import shutil
import sys
import tempfile
import time
from pathlib import Path

from playwright.sync_api import sync_playwright

from benchmarks.drag import METHODS, mouse_of, slider_rates
from lecture_core.export.site import export
from tests.support.browser import LAPTOP, free_port, launch, lead_slider, visit
from tests.support.hosting import serving


def main() -> None:
    with (
        tempfile.TemporaryDirectory() as folder,
        serving(folder) as site_port,
        sync_playwright() as playwright,
    ):
        started, port = time.perf_counter(), free_port()
        export(Path(folder))
        size = sum(path.stat().st_size for path in Path(folder).rglob("*"))
        print(f"{time.perf_counter() - started:.0f} s, {size / 1e6:.0f} MB")
        if len(sys.argv) > 1:
            shutil.copytree(folder, sys.argv[1])
        page = launch(playwright, f"--remote-debugging-port={port}").new_page(viewport=LAPTOP)
        with mouse_of(page, port) as mouse:
            for name in ("index", "reweighting", *METHODS):
                slider = lead_slider(visit(page, f"http://127.0.0.1:{site_port}/{name}.html"))
                print(f"{name}: {slider_rates(page, mouse, slider)['repaints']:.0f} repaints a second")


if __name__ == "__main__":
    main()
