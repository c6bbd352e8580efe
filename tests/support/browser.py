"""Start the app on loopback and drive it with Chromium. Browser tests and benchmarks share this."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

ROOT = Path(__file__).parents[2]
LAPTOP = {"width": 1366, "height": 768}


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def running_app(command=None, **options):
    """Yield the address of a fresh server. No page has been asked of it yet."""
    with running_server(command, **options) as (address, _):
        yield address


@contextmanager
def running_server(command=None, *, options=(), prefix="", port=None, cwd=ROOT, env=None):
    """The same, with the server's process."""
    port = port or free_port()
    command = command or [sys.executable, "-m", "streamlit", "run", "app.py"]
    flags = [f"--server.port={port}", "--server.headless=true", f"--server.baseUrlPath={prefix}", *options]
    address = f"http://127.0.0.1:{port}/{prefix}".rstrip("/")
    with tempfile.TemporaryFile("w+") as log:
        server = subprocess.Popen([*command, *flags], cwd=cwd, env=env, stdout=log, stderr=log)
        try:
            if not becomes_healthy(server, f"{address}/_stcore/health"):
                log.seek(0)
                raise RuntimeError(f"The server did not start:\n{log.read()}")
            yield address, server
        finally:
            server.kill()
            server.wait()


def becomes_healthy(server, address):
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    deadline = time.monotonic() + 120
    while server.poll() is None and time.monotonic() < deadline:
        try:
            with direct.open(address, timeout=5):
                return True
        except OSError:
            time.sleep(0.1)
    return False


def find_chromium(playwright):
    """The path in CHROMIUM, else a Chromium on PATH, else Playwright's own; None if there is none."""
    on_path = (shutil.which(name) for name in ("chromium", "chromium-browser", "google-chrome"))
    candidates = (os.environ.get("CHROMIUM"), *on_path, playwright.chromium.executable_path)
    return next((path for path in candidates if path and Path(path).exists()), None)


def launch(playwright, *more_flags):
    flags = [
        "--disable-gpu",
        "--disable-quic",
        "--disable-background-networking",
        "--disable-component-update",
    ]
    return playwright.chromium.launch(executable_path=find_chromium(playwright), args=[*flags, *more_flags])


def wait_until_drawn(page, timeout=60_000):
    """Wait until Streamlit has run, the frame for the link has come, and Plotly has drawn every chart."""
    idle = """() => document.querySelector('.lab-heading')
        && document.querySelector('.lab-copy, .stApp[data-test-script-state=notRunning]')
        && !document.querySelector('[data-testid=stSkeleton], [data-behind]')"""
    page.wait_for_function(idle, timeout=timeout)
    # A part hears of new data a moment after Streamlit has finished.
    page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
    page.wait_for_function(idle, timeout=timeout)


def visit(page, url):
    page.goto(url)
    wait_until_drawn(page)
    return page


def move_to(page, url):
    """Go to a link as if it were typed in, but without loading the whole front end again."""
    if not page.url.startswith("http"):
        return visit(page, url)
    wait_until_drawn(page)
    page.evaluate(
        """async (url) => {
            const find = (selector) => document.querySelector(selector);
            const [heading, path] = [find('.lab-heading'), location.pathname];
            history.pushState(null, '', url);
            dispatchEvent(new PopStateEvent('popstate'));
            while (path !== location.pathname && heading.isConnected)
                await new Promise(requestAnimationFrame);
            find('[data-testid=stMain]').scrollTo(0, 0);
        }""",
        url,
    )
    wait_until_drawn(page)
    return page


def link_of(page):
    """From the page itself, which knows of a new address before Playwright does."""
    return dict(parse_qsl(urlsplit(page.evaluate("location.href")).query))


def chart_data(page):
    return page.evaluate("[...document.querySelectorAll('.lab-plot')].map(p => p.data.map(t => [t.x, t.y]))")


def shows_summary(page, frame):
    """Whether the readouts and the sentence are those of the frame."""
    same = (
        "(s, html) => s.textContent === new DOMParser().parseFromString(html, 'text/html').body.textContent"
    )
    return page.locator(".lab-summary").evaluate(same, frame["summary"])


def lead_slider(page):
    return page.locator("input[type=range]").first


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def paints(page):
    return int(page.locator(".lab-picture .lab-charts").get_attribute("data-paints"))


@contextmanager
def repainting(page):
    """Wait until whatever is done inside has changed the stage's charts."""
    row = "document.querySelector('.lab-picture .lab-charts')"
    page.evaluate(f"window.before = [{row}, {row}.dataset.paints]")
    yield
    page.wait_for_function(f"{row} && ({row} !== before[0] || {row}.dataset.paints !== before[1])")
    wait_until_drawn(page)


def grab(page, slider):
    """Press the mouse on the thumb. Returns a function that drags it to a share of the track."""
    slider.scroll_into_view_if_needed()
    track, share = slider.bounding_box(), slider.evaluate("s => (s.value - s.min) / (s.max - s.min)")

    def drag(share):
        page.mouse.move(track["x"] + 8 + share * (track["width"] - 16), track["y"] + track["height"] / 2)

    drag(share)
    page.mouse.down()
    return drag


def choose(page, label, option):
    """Pick from one of Streamlit's select boxes. Scrolling closes its list, so that is done first."""
    box = page.get_by_role("combobox", name=label)
    wait_until_drawn(page)
    box.scroll_into_view_if_needed()
    wait_until_drawn(page)
    box.click()
    page.get_by_role("option", name=option, exact=True).click()
