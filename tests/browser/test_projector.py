from urllib.parse import parse_qsl, urlencode

import pytest
from playwright.sync_api import expect

from lecture_core import outline
from lecture_core.teaching.links import encode
from lecture_core.ui.stage import clicker_steps
from tests.support.browser import grab, lead_slider, link_of, move_to, repainting, wait_until_drawn

START = outline.lesson("start")


def test_a_clicker_steps_through_presets_and_lessons_also_after_a_drag(page, address):
    move_to(page, f"{address}/?power=0")
    page.get_by_role("button", name="Projector").click()
    page.wait_for_url("**projector=true")
    wait_until_drawn(page)
    with repainting(page):
        grab(page, lead_slider(page))(0.5)
        page.mouse.up()
    for preset in START.presets.values():
        page.keyboard.press("PageDown")
        expect(page.locator("h1")).to_contain_text(preset.label)
        wait_until_drawn(page)
    page.keyboard.press("PageDown")
    page.wait_for_url("**/covariate-shift?*projector=true")
    wait_until_drawn(page)
    page.keyboard.press("PageUp")
    expect(page.locator("h1")).to_contain_text(preset.label)
    page.get_by_role("button", name="Exit").click()
    expect(page.get_by_role("heading", name="Data from the wrong place")).to_be_visible()
    assert "projector" not in link_of(page)


def test_a_clicker_meets_each_preset_once_in_each_direction(page, address):
    lesson = outline.lesson("characteristic_kernels")
    steps = [
        dict(parse_qsl(step.partition("?")[2])) | {"projector": "true"} for step in clicker_steps(lesson)
    ]
    assert all(encode(p.view, p.settings) | {"projector": "true"} in steps for p in lesson.presets.values())
    move_to(page, f"{address}/characteristic-kernels?{urlencode(steps[1])}")
    for key, wanted in (("PageDown", steps[2:-1]), ("PageUp", steps[-3:0:-1])):
        for link in wanted:
            page.keyboard.press(key)  # with no wait for the picture, as in a quick run of clicks
            assert link_of(page) == link


def test_after_a_drag_the_clicker_counts_from_the_preset_that_the_link_opened(page, address):
    first, second, *_ = START.presets.values()
    for link, wanted in (("power=1", second), ("power=0.1", first)):
        move_to(page, f"{address}/?{link}&projector=true")
        with repainting(page):
            lead_slider(page).press("ArrowLeft")
        page.keyboard.press("PageDown")
        assert link_of(page) == encode(wanted.view, wanted.settings) | {"projector": "true"}


@pytest.mark.parametrize(("width", "height"), [(1024, 768), (1920, 1080)])
def test_everything_fits_the_screen(page, address, width, height):
    page.set_viewport_size({"width": width, "height": height})
    move_to(page, f"{address}/kmm?seed=0&projector=true")
    parts = page.locator(".lab-heading > *, .lab-plot, .lab-readouts, .lab-clicker, .lab-lead")
    for part in parts.all():
        expect(part).to_be_in_viewport(ratio=0.99)
    plot, desk = (page.locator(part).last.bounding_box() for part in (".lab-plot", ".lab-desk"))
    assert 0.45 * height < plot["height"] <= desk["y"] - plot["y"] + 1
    assert page.locator(".lab-plot").first.evaluate("p => p.layout.font.size") > 17


def test_a_question_is_put_with_its_answer_held_back_and_the_picture_is_shared(page, address):
    question = START.questions[0]
    right = next(answer for answer in question.answers if answer.correct)
    move_to(page, f"{address}/?power=0&projector=true")
    page.get_by_role("button", name="Ask").click()
    dialog = page.get_by_role("dialog")
    expect(dialog).to_contain_text(right.text)
    assert right.feedback not in page.content()
    dialog.get_by_role("button", name="Show the answer").click()
    expect(dialog).to_contain_text(right.feedback)
    with repainting(page):
        dialog.get_by_role("button", name="Run the experiment").click()
    page.get_by_role("button", name="Share").click()
    expect(dialog.get_by_role("img", name="QR code")).to_be_visible()
    expect(dialog).to_contain_text("Students cannot reach this address")
    expect(dialog.locator("> code")).to_have_text(page.url.removesuffix("&projector=true"))
    page.keyboard.press("Escape")
