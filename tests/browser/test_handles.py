"""Dragging in the chart, by mouse, finger and keyboard; and the pin."""

from playwright.sync_api import expect

from tests.support.access import serious_faults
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


def handle(page, name):
    return page.get_by_role("slider", name=name, exact=True).first


def centre(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def drag(page, locator, across, down):
    x, y = centre(locator)
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + across, y + down, steps=6)
    page.mouse.up()
    wait_until_drawn(page)


def test_a_drag_follows_the_pointer_equals_a_fresh_load_and_is_one_step_back(page, address, new_page):
    before = link_of(move_to(page, f"{address}/mmd?scenario=gaussian"))
    target = handle(page, "Target distribution: centre")
    x, _ = centre(target)
    drag(page, target, -60, 0)
    assert float(link_of(page)["target_mean"]) < 0.3
    assert abs(centre(target)[0] - (x - 60)) < 4
    expect(page.locator("input[name=target_mean]")).to_have_value(link_of(page)["target_mean"])
    assert chart_data(visit(new_page(), page.url)) == chart_data(page)
    with repainting(page):
        page.go_back()
    assert link_of(page) == before

    with repainting(page):
        handle(page, "Source distribution: width").press("ArrowLeft")
    assert link_of(page)["source_sd"] == "0.85"
    axes = "document.querySelector('.lab-plot')._fullLayout.xaxis.range"
    scale = page.evaluate(axes)
    drag(page, page.locator(".lab-plot").first, 80, -70)
    assert page.evaluate(axes) == scale
    assert not serious_faults(page)
    button(page, "Reset").click()


def test_a_problem_of_ones_own_carries_to_another_method(page, address):
    move_to(page, f"{address}/semiparametric?scenario=own")
    with repainting(page):
        page.locator("input[name=target_parts]").fill("2")
    opening = link_of(page)
    drag(page, handle(page, "Target component 2: centre"), -25, 0)
    drag(page, handle(page, "Point 3 of the true curve"), 12, 40)
    own = {name: link_of(page)[name] for name in ("target_bumps", "knots")}
    assert not own.items() & opening.items()
    assert own.items() <= link_of(move_to(page, f"{address}/least-squares")).items()
    button(page, "Reset").click()


def test_the_ball_a_cell_and_a_sketch(page, address):
    move_to(page, f"{address}/histogram?view=ball&x=0.2")
    drag(page, handle(page, "The ball's edge"), 30, 0)
    drag(page, handle(page, "The ball's centre"), -30, 0)
    assert float(link_of(page)["x"]) < 0.2 < 0.3 < float(link_of(page)["radius"])

    move_to(page, f"{address}/least-squares?view=tuning&seed=0")
    drag(page, handle(page, "Your cell"), 200, 300)
    assert (link_of(page)["width"], float(link_of(page)["penalty"])) == ("4", 1e-6)

    move_to(page, f"{address}/challenge?seed=41")
    with repainting(page):
        page.get_by_label("Your weights", exact=True).select_option("sketch")
    drag(page, handle(page, "Weight at point 6"), 0, -150)
    button(page, "Commit and reveal").click()
    expect(page.locator(".lab-after table")).to_contain_text("A sketch")
    page.evaluate("theApp().then(({ progress }) => progress.clear())")


def test_on_a_phone_a_handle_takes_a_finger_and_the_rest_of_the_chart_scrolls(new_page, address):
    phone = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}
    page = visit(new_page(**phone), f"{address}/kmm?view=hand")
    touch = page.context.new_cdp_session(page)

    def swipe(x, y):
        for kind, up in (("Start", 0), *(("Move", step) for step in range(10, 61, 10)), ("End", None)):
            points = [] if up is None else [{"x": x, "y": y - up}]
            touch.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})
        wait_until_drawn(page)

    scrolled = "document.querySelector('[data-testid=stMain]').scrollTop"
    x, y = centre(handle(page, "Coefficient 7"))
    swipe(x, y)
    heights = link_of(page)["heights"].split(",")
    assert float(heights.pop(6)) > 2
    assert (set(heights), page.evaluate(scrolled)) == ({"1"}, 0)
    swipe(x - 110, y - 50)
    page.wait_for_function(f"{scrolled} > 20")


def test_a_pin_and_kept_draws_outlast_a_reload(page, address):
    move_to(page, f"{address}/kmm?seed=0")
    button(page, "Pin").click()
    with repainting(page):
        lead_slider(page).press("Home")
    button(page, "More settings").click()
    button(page, "Keep the draws").click()
    for _ in range(2):
        with repainting(page):
            button(page, "New sample").click()
    shown = chart_data(page)
    assert chart_data(visit(page, page.url)) == shown
    expect(page.locator(".lab-legend").first).to_contain_text("2 earlier draws")
    expect(page.locator(".lab-legend").first).to_contain_text("Pinned")
    expect(page.locator(".lab-readouts small").first).to_be_visible()
    with repainting(page):
        button(page, "Reset").click()
    assert not {"pin", "kept"} & link_of(page).keys()
