"""Every page on a phone, by keyboard, and under axe-core in both themes."""

import pytest
from playwright.sync_api import expect

from lecture_core import outline
from tests.support.access import serious_faults
from tests.support.browser import button, move_to, repainting


@pytest.mark.parametrize("entry", outline.entries(), ids=lambda entry: entry.name)
def test_a_page_fits_a_phone_and_has_no_serious_fault(page, address, entry):
    page.set_viewport_size({"width": 390, "height": 844})
    move_to(page, f"{address}/{entry.address}?seed=0")
    expect(page.locator("h1")).to_contain_text(entry.title)
    assert page.locator("[data-testid=stMain]").evaluate("m => m.scrollWidth <= m.clientWidth")
    assert not serious_faults(page)


@pytest.mark.parametrize(
    "link",
    [
        "kmm?ridge=0",
        "compare?seed=0",
        "challenge?seed=1",
        "your-data",
        "reference",
        "?power=1&projector=true",
        "?power=1",
    ],
)
def test_the_dark_theme_has_no_serious_fault(page, address, link):
    page.emulate_media(color_scheme="dark")
    move_to(page, f"{address}/{link}")
    expect(page.locator(".stApp")).to_have_css("color-scheme", "dark")
    assert not serious_faults(page)


def test_tab_reaches_every_control_and_keys_work_them(page, address):
    move_to(page, f"{address}/reweighting?view=fit&seed=0")
    button(page, "Share").focus()
    reached = []
    while not reached or reached[-1] != "The code":
        page.keyboard.press("Tab")
        reached.append(page.evaluate("(e = document.activeElement).name || e.ariaLabel || e.textContent"))
        assert len(reached) < 160, reached
    lesson = outline.lesson("reweighting")
    wanted = {
        "Projector",
        "Hide text",
        "Play",
        "New sample",
        "Reset",
        "More settings",
        *lesson.views[0].shown,
    }
    assert wanted | {lesson.presets_of(lesson.views[0])[0].label, lesson.views[0].title} <= set(reached)
    with repainting(page):
        button(page, "New sample").press("Enter")
    expect(button(page, "New sample")).to_be_focused()
    page.get_by_role("link", name=lesson.views[1].title, exact=True).press("Enter")
    expect(page.locator(".lab-views [aria-current]", has_text=lesson.views[1].title)).to_be_focused()


def test_a_screen_reader_hears_values_and_the_sentence(page, address):
    move_to(page, f"{address}/kmm?seed=0")
    expect(page.get_by_role("slider", name="Bandwidth")).to_have_attribute("aria-valuetext", "Automatic 1.1")
    with repainting(page):
        page.get_by_role("slider", name="Weight bound").press("Home")
    expect(page.get_by_role("slider", name="Weight bound")).to_have_attribute("aria-valuetext", "1.2")
    expect(page.locator("[aria-live=polite].lab-spoken")).to_have_text(
        page.locator(".lab-sentence").inner_text()
    )
