"""Drags, Play, fetching ahead, and studies."""

from urllib.parse import parse_qsl, urlsplit

import pytest
from playwright.sync_api import expect

from lecture_core import outline
from lecture_core.teaching.links import encode
from tests.support.browser import (
    button,
    chart_data,
    grab,
    lead_slider,
    link_of,
    move_to,
    repainting,
    shows_summary,
    visit,
    wait_until_drawn,
)

START = outline.lesson("start")


def expect_picture_of_link(page, lesson):
    """The link holds the thumb's value, and the numbers are those that the server gives for it."""
    wait_until_drawn(page)
    slider = lead_slider(page)
    assert link_of(page)[slider.get_attribute("name")] == slider.get_attribute("aria-valuetext")
    served = page.request.get(
        page.evaluate(f"new URL('lab-frames/{lesson}' + location.search, location).href")
    )
    assert shows_summary(page, served.json())


@pytest.mark.parametrize("name", ["power", "target_sd"])
def test_charts_and_readouts_follow_a_drag_of_any_slider(page, address, name):
    move_to(page, f"{address}/?power=0.1&scenario=gaussian")
    drag, sentences = grab(page, page.locator(f"[name={name}]")), set()
    for share in (0.3, 0.9):
        with repainting(page):
            drag(share)
        sentences.add(page.locator(".lab-sentence").inner_text())
    page.mouse.up()
    assert len(sentences) == 2
    expect_picture_of_link(page, "start")


def test_the_neighbours_are_fetched_ahead_and_then_need_no_request(page, address):
    wanted = []

    def note(route):
        if "purpose" in route.request.headers:
            return route.fulfill(status=204)  # so that only the frames fetched at the start can serve
        wanted.append(dict(parse_qsl(urlsplit(route.request.url).query)))
        return route.continue_()

    # The page stops fetching ahead when frames are slow, as they are on a busy machine. So time stands still.
    lead_slider(move_to(page, f"{address}/?seed=70")).hover()
    page.evaluate("() => { const now = performance.now(); performance.now = () => now }")
    try:
        with page.expect_request_finished(lambda r: "power=0.08&" in r.url and "seed=71" in r.url):
            page.evaluate(
                "history.pushState(null, '', '?seed=71'); dispatchEvent(new PopStateEvent('popstate'))"
            )
    finally:
        page.evaluate("delete performance.now")
    page.route("**/lab-frames/**", note)
    for _ in range(3):  # the first of these swaps one control for another
        with repainting(page):
            lead_slider(page).press("ArrowRight")
    with repainting(page):
        button(page, "New sample").click()
    page.unroute("**/lab-frames/**")
    assert [(link["power"], link["seed"]) for link in wanted] == [("0.06", "72")]


def test_play_sweeps_to_the_end_as_one_step_of_the_history_and_can_be_stopped(page, address):
    move_to(page, f"{address}/?power=0")
    play = button(page, "Play")
    play.press("Enter")
    expect(page.locator(".lab-sentence")).to_contain_text("Weighting")
    play.click()
    expect(play).to_have_attribute("aria-pressed", "false")
    expect_picture_of_link(page, "start")
    assert 0 < float(link_of(page)["power"]) < 1
    move_to(page, f"{address}/?power=0.76")
    play.click()
    page.wait_for_url("**power=1&*")
    expect_picture_of_link(page, "start")
    page.go_back()
    assert link_of(page)["power"] == "0.76"


@pytest.mark.parametrize("interruption", ["Reset", "Fit a cubic", "PageDown", "Back"])
def test_whatever_is_done_during_play_stands(page, address, interruption):
    move_to(page, f"{address}/?power=0" + "&projector=true" * (interruption == "PageDown"))
    button(page, "Play").click()
    expect(page.locator(".lab-sentence")).to_contain_text("Weighting")
    acts = {"PageDown": lambda: page.keyboard.press("PageDown"), "Back": page.go_back}
    acts.get(interruption, button(page, interruption).click)()
    expect(button(page, "Play")).to_have_attribute("aria-pressed", "false")
    page.wait_for_timeout(400)  # four steps of a sweep that had gone on
    preset = {"Fit a cubic": "right-model", "PageDown": "full"}.get(interruption)
    settings = START.presets[preset].settings if preset else START.views[0].settings()
    assert encode(START.views[0], settings).items() <= link_of(page).items()
    expect_picture_of_link(page, "start")


def test_sharing_stops_play_so_that_the_link_is_the_pictures(page, address):
    move_to(page, f"{address}/?power=0")
    button(page, "Play").click()
    button(page, "Share").click()
    expect(page.get_by_role("img", name="QR code")).to_be_visible()
    wait_until_drawn(page)
    expect(page.locator("dialog > code")).to_have_text(page.evaluate("location.href"))
    page.keyboard.press("Escape")


def test_a_study_ends_on_the_final_value_of_a_drag(page, address):
    move_to(page, f"{address}/compare?view=draws&seed=11")
    drag = grab(page, lead_slider(page))
    for share in (0.5, 0.7, 1.0, 0.9, 0.07):
        drag(share)
    page.mouse.up()
    expect_picture_of_link(page, "compare")
    assert link_of(page)["draws"] == "2"


def test_a_long_study_shows_progress_stops_cleanly_and_outlasts_the_slider_that_reads_it(page, address):
    move_to(page, f"{address}/real-data?view=cost&seed=0")
    short, picture, status = link_of(page), chart_data(page), page.locator(".lab-status")
    long_run = page.get_by_role("button", name="100 draws")
    long_run.click()
    expect(status).to_contain_text("Training SVMs")
    button(page, "Stop").click()
    expect(status).to_be_hidden()
    wait_until_drawn(page)
    assert (link_of(page), chart_data(page)) == (short, picture)
    expect(long_run).to_have_attribute("aria-pressed", "false")

    long_run.dblclick()
    wait_until_drawn(page)
    with repainting(page):
        lead_slider(page).press("ArrowRight")
    expect(page.locator("figcaption").first).to_contain_text("100 draws")
    page.get_by_role("slider", name="Pool").press("Home")
    assert link_of(page)["long_run"] == "false"


def test_a_study_that_is_stopped_before_its_first_picture_can_be_run_again(page, address):
    move_to(page, f"{address}/real-data?view=selection&seed=0")
    link = "?view=size&seed=12&long_run=true"
    page.evaluate("link => { history.pushState(null, '', link); dispatchEvent(new Event('popstate')) }", link)
    button(page, "Stop").click()
    expect(page.locator(".lab-status")).to_contain_text("Stopped")
    expect(page.locator(".lab-status progress")).to_be_hidden()
    expect(page.locator(".lab-plot")).to_have_count(0)
    button(page, "Run it").click()
    expect(page.locator(".lab-status progress")).to_be_visible()
    with repainting(page):
        page.locator(".lab-views a").first.click()
    expect(page.locator(".lab-status")).to_be_hidden()


def test_a_finger_drags_it_on_a_phone(new_page, address):
    page = visit(new_page(viewport={"width": 390, "height": 844}, has_touch=True, is_mobile=True), address)
    track, screen = lead_slider(page).bounding_box(), page.context.new_cdp_session(page)

    def touch(kind, *shares):
        points = [
            {"x": track["x"] + 10 + share * (track["width"] - 20), "y": track["y"] + 17} for share in shares
        ]
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

    with repainting(page):
        touch("touchStart", 0)
        touch("touchMove", 0.2)
        touch("touchMove", 0.5)
    expect(page.locator(".lab-plot").first).to_be_in_viewport(ratio=0.99)
    touch("touchEnd")
    expect_picture_of_link(page, "start")
    assert float(link_of(page)["power"]) == pytest.approx(0.5, abs=0.05)
