"""``show`` in a real JupyterLab, whose kernel has the course from a wheel."""

import json
import re
from ast import literal_eval
from contextlib import contextmanager
from html import escape
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from lecture_core import scenarios
from lecture_core.ratio import KMM
from lecture_core.teaching.display import number
from tests.support.browser import LAPTOP, button, grab, lead_slider
from tests.support.jupyter import Notebook, running_jupyter, wait_for_picture, write_notebook

CELLS = (
    'from lecture_core.notebook import show\nfirst = show("kmm?view=weights&ridge=0.1&seed=3")\nfirst',
    'second = show("https://lab.example/course/kmm?view=weights&bandwidth=0.5&projector=true")\nsecond',
    "first",
    *(f"{count}" for count in range(60)),
)
#: All that a view could disturb in the notebook's own page.
SURROUNDINGS = """() => [location.href, history.length, document.title.split(' ')[0],
    document.documentElement.className, [...document.fonts].map((font) => font.family),
    Object.keys(localStorage), Object.keys(sessionStorage), 'Plotly' in window,
    ['font', 'color', 'margin'].map((name) => getComputedStyle(document.querySelector('.jp-Cell'))[name])]"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("notebooks")


@pytest.fixture(scope="module")
def address_of(browser, site, folder):
    with running_jupyter(folder, {"PYTHONPATH": str(site)}) as address_of:
        yield address_of


@contextmanager
def opened(browser, address):
    with browser.new_context(viewport=LAPTOP) as context:
        page, hosts, errors = context.new_page(), set(), []
        context.on("request", lambda request: hosts.add(urlsplit(request.url).hostname))
        page.on("pageerror", lambda error: errors.append(error))
        yield Notebook(page, address)
    assert hosts <= {None, "127.0.0.1"}
    assert not errors


@pytest.fixture(scope="module")
def running(browser, folder, address_of):
    """Also the surroundings before any view was shown. A kernel takes seconds to start, so tests share it."""
    write_notebook(folder / "two.ipynb", *CELLS)
    with opened(browser, address_of("two.ipynb")) as notebook:
        before = notebook.page.evaluate(SURROUNDINGS)
        for index in (0, 1):
            notebook.select(index)
            notebook.command("notebook:run-cell")
        yield notebook, before


@pytest.fixture
def notebook(running):
    notebook = running[0]
    notebook.view(0)
    set_link(notebook, "kmm?view=weights&ridge=0.1&seed=3")
    return notebook


def value(notebook, expression):
    return literal_eval(notebook.evaluate(expression))


def set_link(notebook, link):
    view = notebook.view(0)
    part = view.locator(".lab-part").element_handle()
    if value(notebook, f"first.link != show({link!r}).link"):
        notebook.evaluate("None", f"first.link = {link!r}")
        view.wait_for_function("(part) => !part.isConnected", arg=part)
    wait_for_picture(view)
    return view


def readout(view, label):
    return view.locator(".lab-readouts > div", has_text=label).locator("dd")


def test_a_drag_in_one_of_two_views_is_read_from_python(notebook, running, site):
    assert value(notebook, "__import__('lecture_core').__file__").startswith(str(site))
    other = value(notebook, "second.link"), notebook.view(1).locator(".lab-summary").inner_text()
    view = notebook.view(0)
    drag = grab(notebook.page, lead_slider(view))
    for share in (0.5, 0.4, 0.3):
        drag(share)
    notebook.page.mouse.up()
    wait_for_picture(view)

    bandwidth = value(notebook, "first.settings['bandwidth']")
    assert bandwidth == float(view.locator(".lab-lead .lab-value").inner_text())
    sample = scenarios.shimodaira().draw(200, seed=3)
    weights = KMM(bandwidth=bandwidth, ridge=0.1).fit(source=sample.x_source, target=sample.x_target).weights_
    assert value(notebook, "first.result.weights.tolist()") == pytest.approx(weights, abs=1e-4)
    expect(readout(view, "Risk, KMM")).to_have_text(number(value(notebook, "first.result.weighted.risk")))

    assert (value(notebook, "second.link"), notebook.view(1).locator(".lab-summary").inner_text()) == other
    assert notebook.page.evaluate(SURROUNDINGS) == running[1]
    assert value(notebook, "'streamlit' in __import__('sys').modules") is False


def test_keys_in_a_view_are_not_the_notebooks_shortcuts(notebook):
    view = notebook.view(0)
    for key in ("ArrowDown", "d", "d", "b"):
        lead_slider(view).press(key)
    wait_for_picture(view)
    assert value(notebook, "first.settings['bandwidth']") is not None
    cells = "jupyterapp.shell.currentWidget.content.widgets.map((cell) => cell.model.sharedModel.source)"
    assert notebook.page.evaluate(cells) == list(CELLS)


def test_a_view_outlasts_scrolling_and_moving_and_follows_the_theme(notebook):
    view = notebook.view(0)
    button(view, "New sample").click()
    wait_for_picture(view)
    summary, link = view.locator(".lab-summary").inner_text(), value(notebook, "first.link")
    assert "seed=3" not in link
    notebook.select(len(CELLS) - 1)
    for command, index in (("notebook:move-cell-down", 1), ("notebook:move-cell-up", 0)):
        notebook.select(1 - index)
        notebook.command(command)
        expect(notebook.cell(index).frame_locator("iframe").locator(".lab-summary")).to_have_text(
            summary, use_inner_text=True
        )
    assert value(notebook, "first.link") == link

    view = notebook.view(0)
    fits = "Math.abs(innerHeight - document.querySelector('.lab-cell').offsetHeight) <= 1"
    height = view.evaluate("innerHeight")
    button(view, "More settings").click()
    view.wait_for_function(f"innerHeight > {height} && {fits}")
    left, right = (figure.bounding_box() for figure in view.locator("figure").all())
    assert right["x"] > left["x"] + left["width"]
    for theme, background in (("Dark", "rgb(18, 22, 30)"), ("Light", "rgb(255, 255, 255)")):
        notebook.command("apputils:change-theme", theme=f"JupyterLab {theme}")
        expect(view.locator(".lab-cell")).to_have_css("background-color", background)
    expect(notebook.page.locator("#jupyterlab-splash")).to_have_count(0)


def test_a_busy_kernel_is_named_and_the_picture_catches_up(notebook, folder):
    view, notice = notebook.view(0), notebook.cell(0).get_by_text("Waiting for the kernel")
    notebook.start("import os, time\nwhile not os.path.exists('go'): time.sleep(0.05)")
    lead_slider(view).press("End")
    expect(notice).to_be_visible()
    lead_slider(view).press("Home")
    (folder / "go").touch()
    wait_for_picture(view)
    expect(notice).to_have_count(0)
    assert value(notebook, "first.settings['bandwidth']") == 0.02
    expect(readout(view, "Risk, KMM")).to_have_text(number(value(notebook, "first.readouts['Risk, KMM']")))


def test_python_sets_the_link_and_a_round_of_the_challenge_can_be_played(notebook):
    view = set_link(notebook, "challenge?seed=3")
    button(view, "Commit and reveal").click()
    expect(view.locator(".lab-debrief")).to_contain_text("What you could have seen")
    button(view, "Next round").click()
    expect(button(view, "Commit and reveal")).to_be_visible()
    assert value(notebook, "first.settings['seed']") != 3


def test_a_saved_notebook_is_small_and_shows_the_last_picture(notebook, browser, folder, address_of):
    view, saved = notebook.view(0), notebook.cell(0).locator("[class^=shiftlab-saved]")
    lead_slider(view).press("End")
    expect(saved).to_contain_text("bandwidth=20")
    expect(saved).to_be_hidden()
    risk, link = readout(view, "Risk, KMM").inner_text(), value(notebook, "first.link")
    notebook.command("docmanager:save")
    text = (folder / "two.ipynb").read_text(encoding="utf-8")
    assert len(text) < 200_000
    assert escape(link) in "".join(json.loads(text)["cells"][0]["outputs"][1]["data"]["text/html"])

    # Someone else's notebook is not trusted, and runs no widget.
    (folder / "sent.ipynb").write_text(text.replace('"59"', '"60"'), encoding="utf-8")
    with opened(browser, address_of("sent.ipynb")) as sent:
        expect(sent.cell(0)).to_contain_text(re.compile(f"Risk, KMM: {risk}"))
        image = sent.cell(0).locator("img")
        expect(image).to_be_visible()
        assert image.evaluate("(image) => image.decode().then(() => image.naturalWidth)") > 500


def test_a_view_that_is_shown_twice_moves_in_both_places(notebook):
    notebook.select(2)
    notebook.command("notebook:run-cell")
    copy = notebook.view(2)
    lead_slider(notebook.view(0)).press("End")
    expect(copy.locator(".lab-lead .lab-value")).to_have_text("20")


def test_a_view_whose_kernel_is_gone_says_what_to_do(notebook):
    """It ends the shared kernel, so it is the last."""
    view = notebook.view(0)
    notebook.command("kernelmenu:shutdown")
    lead_slider(view).press("Home")
    expect(notebook.cell(0).get_by_text("run this cell again")).to_be_visible()
    expect(view.locator(".lab-readouts")).to_be_visible()
