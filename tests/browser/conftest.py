import os
import subprocess
import sys
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

from lecture_core.render.assets import scripts_path
from tests.support.browser import LAPTOP, ROOT, find_chromium, launch, running_app

expect.set_options(timeout=20_000)


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        if find_chromium(playwright) is None:
            # In CI a missing browser must not pass for success.
            stop = pytest.fail if os.environ.get("CI") else pytest.skip
            stop("No Chromium: install it, run `playwright install chromium`, or set CHROMIUM to its path.")
        yield launch(playwright)


@pytest.fixture(scope="session")
def address(browser):
    with running_app() as url:
        yield url


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """A folder with the wheel installed in it. The dependencies come from this environment."""
    folder = tmp_path_factory.mktemp("site")
    build = [sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", folder]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    install = [sys.executable, "-m", "pip", "install", "--no-deps", "--no-index", "--target", folder]
    subprocess.run([*install, *folder.glob("*.whl")], check=True, capture_output=True)
    return folder


def watched_page(browser, faults, **options):
    """A new visitor. Console errors and requests to other hosts are added to ``faults``."""

    def check_host(url):
        if urlsplit(url).hostname not in (None, "127.0.0.1"):
            faults.append(f"outside request: {url}")

    page = browser.new_context(**{"viewport": LAPTOP} | options).new_page()
    page.add_init_script(f"window.load = (name) => import(`/{scripts_path()}/${{name}}.js`)")
    page.add_init_script("window.theApp = async () => (await load('hosts/streamlit')).app")
    page.on("request", lambda request: check_host(request.url))
    page.on("websocket", lambda socket: check_host(socket.url))
    page.on("console", lambda message: message.type == "error" and faults.append(f"console: {message.text}"))
    page.on("pageerror", lambda error: faults.append(f"page error: {error}"))
    return page


@pytest.fixture
def new_page(browser):
    """Opens pages as new visitors. A console error or a request to another host fails the test."""
    pages, faults = [], []

    def open_one(**options):
        pages.append(watched_page(browser, faults, **options))
        return pages[-1]

    yield open_one
    for page in pages:
        page.context.close()
    assert not faults


@pytest.fixture(scope="session")
def regular(browser):
    faults = []
    return watched_page(browser, faults), faults


@pytest.fixture
def page(regular):
    """One visitor for many tests, since loading the front end takes seconds. Use ``move_to`` with it."""
    page, faults = regular
    faults.clear()
    page.set_viewport_size(LAPTOP)
    page.emulate_media(color_scheme="light")
    yield page
    assert not faults
