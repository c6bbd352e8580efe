"""What the text speaks of, and what warns about the picture, is on the screen."""

from itertools import pairwise

import pytest
from playwright.sync_api import expect

from lecture_core import outline
from lecture_core.render.prose import instructions
from tests.support.browser import (
    button,
    grab,
    lead_slider,
    link_of,
    move_to,
    repainting,
    visit,
    wait_until_drawn,
)
from tests.support.projector import arrived, misfits, present, press

PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}


def test_on_a_phone_each_instruction_of_the_start_page_brings_its_chart_forward(new_page, address):
    """``tests/lessons/test_course.py`` holds every other instruction to the same rule."""
    page, start = visit(new_page(**PHONE), address), outline.lesson("start")
    view = start.views[0]
    wanted = list(instructions(start.explanations[view.id], view))
    for instruction, link in zip(wanted, page.locator(".lab-do").all(), strict=True):
        link.evaluate("link => link.click()")
        wait_until_drawn(page)
        if page.locator("figure").count() > 1:
            names = tuple(instruction.point.split("; "))
            front = page.locator(".lab-front")
            marks = front.locator(".lab-plot").evaluate("p => p.data.map((t) => t.name)")
            assert front.inner_text().startswith(names) or set(names) & set(marks), instruction.text


def test_on_a_phone_continue_a_goals_slider_and_the_names_of_rows_are_in_sight(new_page, address):
    page = visit(new_page(**PHONE), f"{address}/kmm?view=exercises")
    page.locator("[data-exercise=goal]").scroll_into_view_if_needed()
    expect(lead_slider(page)).to_be_in_viewport(ratio=0.99)
    expect(move_to(page, f"{address}/").get_by_role("link", name="Continue:")).to_be_in_viewport(ratio=0.99)

    move_to(page, f"{address}/compare?seed=0")
    page.get_by_role("button", name="Chart 1 of").tap()
    for figure in page.locator("figure").all():
        boxes = figure.locator(".ytick text").evaluate_all(
            "all => all.map((t) => t.getBoundingClientRect().y)"
        )
        tops = sorted(boxes)
        assert min(b - a for a, b in pairwise(tops)) >= 13


@pytest.mark.parametrize(("width", "height"), [(1280, 800), (1366, 768)])
def test_a_warning_and_the_way_back_to_ones_sample_need_no_scrolling(new_page, address, width, height):
    page = visit(new_page(viewport={"width": width, "height": height}), f"{address}/kmm")
    button(page, "New sample").click()
    with repainting(page):
        button(page, "No overlap").click()
    for part in (
        page.get_by_text("No ratio exists").first,
        button(page, "Go back to mine"),
        lead_slider(page),
    ):
        expect(part).to_be_in_viewport(ratio=0.99)


def test_on_a_small_projector_an_answer_fits_beside_the_open_controls(new_page, address):
    page = visit(new_page(viewport={"width": 1024, "height": 768}), f"{address}/kmm?seed=0&projector=true")
    button(page, "Ask").click()
    press(page, "PageDown")
    button(page, "Controls").click()
    assert not misfits(arrived(page))


def test_on_a_small_projector_a_long_caption_fits_above_four_controls(new_page, address):
    page = visit(new_page(viewport={"width": 1024, "height": 768}), f"{address}/reference")
    stop = {"link": "kmm", "note": "A long caption. " * 18, "question": "wide", "title": "A long title. " * 7}
    stop["controls"] = ["bandwidth", "ridge", "max_weight", "n_source"]
    tour = {"version": 1, "title": "Long", "stops": [stop]}
    present(page, address, page.evaluate("async (tour) => (await theApp()).library.add(tour, '')", tour))
    assert not misfits(page)
    assert not misfits(press(page, "PageDown"))


def test_a_clicker_that_sends_arrow_keys_works_after_a_drag(new_page, address):
    page = present(visit(new_page(), address), address, "hour")
    grab(page, lead_slider(page))(0.5)
    page.mouse.up()
    expect(press(page, "ArrowRight").locator(".lab-clicker span")).to_have_text("2 / 7")
    expect(press(page, "ArrowLeft").locator(".lab-clicker span")).to_have_text("1 / 7")


def test_a_handle_beyond_the_axis_moves_by_as_much_as_the_pointer(page, address):
    move_to(page, f"{address}/kmm?scenario=own&target_bumps=2.5,1.5,-1.2,0.3,0,0.2")
    box = page.get_by_role("slider", name="Target distribution: width").bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x - 10, y, steps=2)
    page.mouse.up()
    assert 1.1 < float(link_of(page)["target_bumps"].split(",")[1]) < 1.5
    button(page, "Reset").click()


def test_without_plotly_the_charts_are_drawn_and_follow_a_handle(browser, address):
    page = browser.new_page()
    page.route("**/plotly-*.js", lambda route: route.abort())
    visit(page, f"{address}/kmm?scenario=gaussian")
    with repainting(page):
        page.locator(".lab-handle").first.press("ArrowRight")
    expect(page.locator(".lab-sketch:visible")).to_have_count(2)
    page.context.close()
