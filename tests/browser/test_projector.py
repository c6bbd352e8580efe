"""Teaching from the projector: the clicker, the question, the drawer, and the fit to the screen."""

import pytest
from playwright.sync_api import expect

from lecture_core import outline, tours
from lecture_core.teaching.links import encode
from tests.support.browser import (
    button,
    chart_data,
    lead_slider,
    link_of,
    move_to,
    repainting,
    wait_until_drawn,
)
from tests.support.projector import arrived, misfits, open_and_close_vote, present, press

START, LECTURE = outline.lesson("start"), tours.built_in("lecture")


@pytest.fixture(autouse=True)
def no_tour_afterwards(page):
    yield
    page.evaluate("theApp().then(({ progress }) => progress.clear())")


def test_with_no_tour_it_walks_the_presets_and_returns_to_each_picture_as_it_was_left(page, address):
    move_to(page, f"{address}/?power=0")
    button(page, "Projector").click()
    left = []
    idea, cars = map(START.presets_of, START.views)
    for preset in (*idea, None, *cars, None):  # a view opens as it is, and its presets follow
        with repainting(page):
            lead_slider(page).press("ArrowRight" if link_of(page)["power"] == "0" else "ArrowLeft")
        left.append(link_of(page))
        press(page, "PageDown")
        assert not preset or link_of(page) == encode(preset.view, preset.settings) | {"projector": "true"}
    expect(page.locator("h1")).to_contain_text("Primer")
    assert [link_of(press(page, "PageUp")) for _ in left] == left[::-1]
    button(page, "Exit").click()
    expect(page.get_by_role("heading", name="Training data from the wrong population")).to_be_visible()


def test_a_quick_run_of_presses_loses_none(page, address):
    present(page, address, "lecture")
    for _ in range(3):
        page.keyboard.press("PageDown")
    expect(page.locator(".lab-card h2")).to_have_text(LECTURE.stops[3].title)
    expect(page.locator(".lab-clicker span")).to_have_text("4 / 18")


@pytest.mark.parametrize(("width", "height", "stops"), [(1024, 768, 18), (1920, 1080, 1)])
def test_the_clicker_gives_the_lecture_and_each_stop_fits_the_screen(page, address, width, height, stops):
    page.set_viewport_size({"width": width, "height": height})
    present(page, address, "lecture")
    for place, stop in enumerate(LECTURE.stops[:stops], 1):
        expect(page.locator(".lab-clicker span")).to_have_text(f"{place} / 18")
        assert not misfits(page), stop.title
        if stop.view == "calibration":
            expect(page.get_by_text("Accuracy", exact=True)).to_be_in_viewport()
            expect(button(page, "New sample")).to_be_in_viewport()
        if stop.controls:
            shown = page.locator("input[type=range]:visible").evaluate_all("all => all.map((s) => s.name)")
            assert shown == list(stop.controls)
        if stop.vote:
            assert not open_and_close_vote(page), stop.title
        if not stop.vote or stop.question or stop.material.prompt:
            press(page, "PageDown")


def test_a_rehearsed_round_is_presented_afresh(page, address):
    move_to(page, f"{address}/challenge?seed=1")
    with repainting(page):
        button(page, "Commit and reveal").click()
    present(page, address, "lecture")
    page.evaluate("theApp().then(({ clicker }) => clicker.present(clicker.tour, 16))")
    with repainting(arrived(page)):
        button(page, "Commit and reveal").click()
    expect(page.get_by_text("Your score")).to_be_in_viewport()
    assert not misfits(page)


def test_the_check_of_the_fit_can_fail(page, address):
    page.set_viewport_size({"width": 500, "height": 320})
    assert misfits(move_to(page, f"{address}/kmm?seed=0&projector=true"))


def test_the_next_stop_is_fetched_ahead_though_it_is_a_study(page, address):
    move_to(page, f"{address}/reference").reload()
    present(page, address, "lecture")
    page.evaluate("theApp().then(({ clicker }) => clicker.present(clicker.tour, 2))")
    arrived(page)
    assert LECTURE.stops[4].picture.view.slow
    with page.expect_request_finished(lambda request: "lab-frames/adaptivity" in request.url):
        press(page, "PageDown")
    page.route("**/lab-frames/adaptivity*", lambda route: pytest.fail("The room had to wait."))
    button(page, "Show the answer").click()
    expect(press(page, "PageDown").locator(".js-plotly-plot")).to_have_count(2)
    page.unroute("**/lab-frames/adaptivity*")


def test_a_question_stands_beside_the_chart_until_the_clicker_reveals_it(page, address):
    question = START.questions[0]
    right = next(answer for answer in question.answers if answer.correct)
    picture = chart_data(move_to(page, f"{address}/?power=0&projector=true"))
    button(page, "Ask").click()
    wait_until_drawn(page)
    room = page.locator(".lab-room")
    expect(room).to_contain_text(right.text)
    expect(room).not_to_contain_text(right.feedback)
    plot = page.locator(".lab-plot").last.bounding_box()
    assert plot["x"] + plot["width"] <= room.bounding_box()["x"]
    press(page, "PageDown")
    expect(room).to_contain_text(right.feedback)
    assert link_of(page) == encode(question.view, question.settings) | {"projector": "true"}
    assert chart_data(press(page, "PageUp")) == picture
    expect(room).not_to_contain_text(right.feedback)

    button(page, "Controls").click()
    with repainting(page):
        page.get_by_role("slider", name="Source points").press("ArrowLeft")
    assert not misfits(page)
    button(page, "Share").click()
    dialog = page.get_by_role("dialog")
    expect(dialog.get_by_role("img", name="QR code")).to_be_visible()
    expect(dialog).to_contain_text("Students cannot reach this address")
    expect(dialog.locator("> code")).to_have_text(page.url.removesuffix("&projector=true"))
    page.keyboard.press("Escape")
