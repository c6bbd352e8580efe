"""The text beside the stage, and under it on a phone."""

from playwright.sync_api import expect

from tests.support.browser import button, lead_slider, move_to, visit

PHONE = {"width": 390, "height": 844}


def test_the_stage_stays_beside_the_text_and_takes_its_place_on_request(page, address):
    move_to(page, f"{address}/kmm?seed=0")
    plot, text = page.locator(".lab-plot").first, page.locator(".lab-reading")
    expect(text.locator("p").first).to_be_in_viewport(ratio=0.99)
    page.get_by_text("The code").scroll_into_view_if_needed()
    for part in (plot, page.locator(".lab-panel"), page.locator(".lab-sentence")):
        expect(part).to_be_in_viewport(ratio=0.99)
    narrow = plot.evaluate("p => p.layout.width")
    button(page, "Hide text").click()
    expect(text).to_be_hidden()
    page.wait_for_function(
        "narrow => document.querySelector('.lab-plot').layout.width > 1.4 * narrow", arg=narrow
    )
    expect(page.locator(".lab-panel")).to_be_in_viewport(ratio=0.99)
    button(page, "Show text").click()
    expect(text).to_be_visible()


def test_on_a_phone_one_chart_is_pinned_and_the_other_is_a_tap_away(page, address):
    page.set_viewport_size(PHONE)
    move_to(page, f"{address}/reweighting?view=wrong&seed=3")
    first, second = page.locator(".lab-plot").all()
    for part in (first, lead_slider(page), page.locator(".lab-views [aria-current]")):
        expect(part).to_be_in_viewport(ratio=0.99)
    assert len({round(tab.bounding_box()["y"]) for tab in page.locator(".lab-views a").all()}) == 1

    page.get_by_text("References").scroll_into_view_if_needed()
    expect(first).to_be_in_viewport(ratio=0.99)
    expect(second).to_be_hidden()
    page.get_by_role("button", name="Chart 1 of 2").click()
    expect(second).to_be_visible()
    expect(first).to_be_hidden()


def test_on_a_phone_nothing_covers_the_menus_close_button(new_page, address):
    page = visit(new_page(viewport=PHONE, has_touch=True, is_mobile=True), f"{address}/kmm?seed=0")
    page.locator("[data-testid=stExpandSidebarButton]").tap()
    close = page.locator("[data-testid=stSidebarCollapseButton] button")
    close.tap()  # Playwright refuses a tap that something else would take
    expect(close).not_to_be_in_viewport()
    assert "projector" not in page.url
