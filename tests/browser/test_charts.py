"""What is drawn depends on the link alone, not on the way there, nor on who draws it."""

import io
import math
from pathlib import Path
from urllib.parse import parse_qsl

import numpy as np
import pytest
from PIL import Image, ImageFilter
from playwright.sync_api import expect

from lecture_core import outline
from lecture_core.render.frames import frame
from lecture_core.teaching.links import decode
from tests.support.browser import (
    button,
    chart_data,
    lead_slider,
    link_of,
    move_to,
    repainting,
    visit,
    wait_until_drawn,
)

DRIVER = (Path(__file__).parent / "driver.js").read_text(encoding="utf-8")
DRAWN_TWICE = (Path(__file__).parent / "drawn_twice.js").read_text(encoding="utf-8")


@pytest.mark.parametrize("lesson", outline.lessons(), ids=lambda lesson: lesson.name)
def test_in_every_quick_view_a_picture_reached_by_moves_is_that_of_its_link(page, address, lesson):
    # Studies are drawn by the same code, and `benchmarks.projector` draws every one.
    views = [view for view in lesson.views if not view.slow] or lesson.views[-1:]
    move_to(page, f"{address}/{outline.entry(lesson.name).address}?view={views[0].id}&seed=0")
    page.evaluate(DRIVER)
    for view in views:
        moved, fresh = page.evaluate("id => driver.movedAndFresh(id)", view.id)
        assert moved == fresh, view.id
        assert moved["link"]["view"] == view.id
        assert all(len(marks) >= 8 for marks in moved["marks"])
        assert moved["summary"] == moved["served"]
        assert moved["lowestControl"] <= 768, view.id


def test_heat_maps_outlast_their_presets(page, new_page, address):
    move_to(page, f"{address}/least-squares?view=tuning&seed=0")
    with repainting(page):
        button(page, "Underfitting").click()
    fresh = visit(new_page(), page.url)
    for tab in (page, fresh):
        tab.evaluate(DRIVER)
        expect(tab.locator(".heatmaplayer image")).to_have_count(2)
    assert page.evaluate("driver.marks()") == fresh.evaluate("driver.marks()")


@pytest.mark.parametrize(
    "link",
    [
        "kmm?view=weights&scenario=classification",
        "kmm?view=robust",
        "compare?view=sample",
        "classification?view=digits",
        "adaptivity?view=direction",
        "reweighting?view=overlap",
        "real-data?view=selection",
        "least-squares?view=tuning",
        "primer?view=kernels",
    ],
)
def test_nothing_moves_when_plotly_takes_over(page, address, link):
    """Between them, these have every kind of mark, label and axis."""
    name, _, query = link.replace("-", "_").partition("?")
    lesson = outline.lesson(name)
    charts = frame(lesson, decode(lesson, dict(parse_qsl(query))))["charts"]
    move_to(page, f"{address}/reference").evaluate(DRAWN_TWICE)
    texts = page.evaluate("(charts) => drawTwice(charts)", charts)
    assert len(texts) > 10
    assert [text for *text, across, down in texts if across is None or math.hypot(across, down) > 2] == []
    row, pictures = page.locator("#drawn-twice"), []
    for show in ("null", "showCanvas()"):
        page.evaluate(show)
        picture = Image.open(io.BytesIO(row.screenshot())).convert("L")
        pictures.append(np.asarray(picture.filter(ImageFilter.BoxBlur(2)), int))
    row.evaluate("(row) => row.remove()")
    assert (abs(pictures[0] - pictures[1]) > 50).mean() < 0.001


CUT_OFF = """() => [...document.querySelectorAll('.lab-plot')].flatMap((plot) => {
    const area = plot.querySelector('.nsewdrag').getBoundingClientRect();
    return [...plot.querySelectorAll('.textpoint text, .shape-group text, .annotation text')].map((text) => {
        const { left, right } = text.getBoundingClientRect();
        return [text.textContent, Math.max(area.left - left, right - area.right) > 2];
    });
})"""


def test_on_a_narrow_chart_labels_move_inside(new_page, address):
    page = new_page(viewport={"width": 1024, "height": 768})
    for view, label in (("variance", "Source density"), ("overlap", "no source data:no ratio")):
        is_cut = dict(move_to(page, f"{address}/reweighting?view={view}").evaluate(CUT_OFF))
        assert is_cut[label] is False


def test_on_a_phone_nothing_covers_the_chart_or_the_reply_to_an_answer(new_page, address):
    page = new_page(viewport={"width": 390, "height": 844}, has_touch=True, is_mobile=True)
    visit(page, f"{address}/kmm?view=exercises")
    expect(page.locator(".lab-front .modebar")).to_have_count(1)
    expect(page.locator(".lab-front .modebar")).to_be_hidden()
    expect(page.locator(".lab-front .lab-legend")).to_contain_text("densities not to scale")
    answer = page.get_by_label("Your answer").first
    answer.fill("7")
    answer.evaluate("(input) => input.scrollIntoView({ block: 'end' })")
    page.keyboard.press("Enter")
    reply, controls = page.get_by_text("Not yet.").bounding_box(), page.locator(".lab-main").bounding_box()
    assert reply["y"] + reply["height"] <= controls["y"]


def test_the_first_picture_does_not_wait_for_plotly_and_a_first_visit_is_light(new_page, address):
    page, held = new_page(), []
    page.add_init_script("performance.setResourceTimingBufferSize(1000)")
    page.route("**/plotly-*.js", lambda route: held.append(route))
    with page.expect_request("**/plotly-*.js"):
        page.goto(f"{address}/kmm?view=weights")
    expect(page.locator(".lab-charts[data-paints] .lab-sketch:visible")).to_have_count(2)
    before = page.locator("figure").last.bounding_box()
    page.wait_for_function("document.fonts.status === 'loaded'")
    held[0].continue_()
    wait_until_drawn(page)
    assert page.locator("figure").last.bounding_box() == before
    sizes = page.evaluate("performance.getEntriesByType('resource').map((each) => each.encodedBodySize)")
    assert 2e6 < sum(sizes) < 3.35e6


def test_a_drag_passes_through_drafts_and_ends_on_the_picture_of_its_link(page, new_page, address):
    move_to(page, f"{address}/discriminative?scenario=gaussian&seed=11")
    box = page.locator(".lab-handle").first.bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.mouse.move(x, y)
    page.mouse.down()
    with page.expect_request(
        lambda request: "lab-frames" in request.url and "features=auto" not in request.url
    ):
        page.mouse.move(x - 40, y, steps=8)
    page.mouse.up()
    wait_until_drawn(page)
    assert (link_of(page)["features"], link_of(page)["penalty"]) == ("auto", "auto")
    fresh = visit(new_page(), page.url)
    assert chart_data(page) == chart_data(fresh)
    assert page.locator(".lab-summary").inner_text() == fresh.locator(".lab-summary").inner_text()
    button(page, "Reset").click()


def test_zoom_and_legend_choices_survive_a_slider_move(page, address):
    move_to(page, f"{address}/?power=0.5")
    figure = page.locator("figure").first
    plot = figure.locator(".js-plotly-plot")
    figure.hover()
    figure.locator("[data-title='Zoom']").click()
    box = plot.locator(".nsewdrag").bounding_box()
    page.mouse.move(box["x"] + 60, box["y"] + 40)
    page.mouse.down()
    page.mouse.move(box["x"] + 220, box["y"] + 160, steps=3)
    page.mouse.up()
    with repainting(page):
        figure.get_by_role("button", name="True ratio").click()
    zoomed = plot.evaluate("p => p.layout.xaxis.range")
    assert zoomed[1] - zoomed[0] < 2
    with repainting(page):
        lead_slider(page).press("ArrowRight")
    assert plot.evaluate(
        "p => [p.layout.xaxis.range, p.data.find((t) => t.name === 'True ratio').visible]"
    ) == [zoomed, False]
    move_to(page, f"{address}/reference")  # leaves the next test a new stage


def test_charts_follow_the_theme(page, address):
    plot = move_to(page, f"{address}/?layer=ratio").locator(".lab-plot").first
    colours = "p => [p.layout.paper_bgcolor, p.data[0].fillcolor]"
    assert plot.evaluate(colours) == ["#ffffff", "rgba(0,114,178,0.2)"]
    with repainting(page):
        page.emulate_media(color_scheme="dark")
    assert plot.evaluate(colours) == ["#12161e", "rgba(86,180,233,0.2)"]
