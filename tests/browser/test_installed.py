"""The app as a lecturer gets it: from a wheel, started by ``shiftlab`` in some other folder, or exported."""

import os
import subprocess
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from lecture_core import scenarios
from tests.support.access import serious_faults
from tests.support.browser import (
    button,
    lead_slider,
    link_of,
    repainting,
    running_app,
    shows_summary,
    visit,
    wait_until_drawn,
)
from tests.support.hosting import serving

TOUR = """version = 1
title = "Week <b>1</b>"
stops = [
    { link = "https://elsewhere.example/kmm?view=hand&seed=2", note = "By hand" },
    { link = "mmd?view=witness", question = "rough" },
    { link = "challenge" },
]
"""


def test_a_deep_link_is_the_first_request_to_a_cold_server_that_offers_a_tour(new_page, site, tmp_path):
    assert (site / "lecture_core" / "_app" / "app.py").exists()
    (tmp_path / "week.toml").write_text(TOUR)
    env, command = os.environ | {"PYTHONPATH": str(site)}, [site / "bin" / "shiftlab", "--tour", "week.toml"]
    with running_app(command, prefix="course/lab", cwd=tmp_path, env=env) as address:
        page = visit(new_page(), f"{address}/kmm?scenario=two_bumps&seed=3&n_source=50&ridge=junk")
        assert urlsplit(page.url).path == "/course/lab/kmm"
        assert (link_of(page)["scenario"], link_of(page)["ridge"]) == ("two_bumps", "auto")
        drawn = page.locator(".lab-plot").last.evaluate("p => p.data[0].x")
        assert drawn == pytest.approx(scenarios.two_bumps().draw(50, seed=3).x_source[:, 0], rel=1e-4)
        assert page.get_by_text("Foundations").first.is_visible(), "the menu is missing"
        assert page.evaluate("getComputedStyle(document.querySelector('.stApp')).color") == "rgb(31, 36, 48)"
        expect(page.locator(".lab-place")).to_contain_text("Week <b>1</b>")
        page.close()


def test_an_exported_tour_shows_the_apps_numbers_under_any_prefix(new_page, site, address, tmp_path):
    (tmp_path / "week.toml").write_text(TOUR)
    command = [site / "bin" / "shiftlab", "export", "www/a b/c", "--tour", "week.toml", "--server", address]
    subprocess.run(command, cwd=tmp_path, env=os.environ | {"PYTHONPATH": str(site)}, check=True)
    page = new_page()

    def same_as_the_app(lesson):
        wait_until_drawn(page)
        url = f"{address}/lab-frames/{lesson}?{urlsplit(page.url).query}"
        served = page.request.get(url, headers={"Purpose": "save"}).json()
        assert shows_summary(page, served)
        shown = "import('lab/charts/figure.js').then((it) => it.shownCharts().map(({ chart }) => chart))"
        assert page.evaluate(shown) == served["charts"]

    with serving(tmp_path / "www") as port:
        visit(page, f"http://127.0.0.1:{port}/a%20b/c/index.html")
        same_as_the_app("start")
        with repainting(page):
            lead_slider(page).press("End")
        same_as_the_app("start")
        page.get_by_role("link", name="Next: Kernel mean matching").first.click()
        page.wait_for_url("**/a%20b/c/kmm.html?*heights*seed=2")
        with repainting(page):
            lead_slider(page).press("ArrowRight")
        same_as_the_app("kmm")
        with repainting(page):
            button(page, "A weight close to 0").click()
        expect(visit(page, page.url).locator(".lab-question")).to_contain_text("Right.")
        same_as_the_app("kmm")
        assert not serious_faults(page)

        expect(page.locator(".lab-needs-server[data-name=reveal]")).to_be_visible()
        marked = page.locator(".lab-views .lab-needs-server")
        expect(marked).to_have_count(page.locator(".lab-views a").count() - 1)
        button(page, "Save").click()
        button(page, "Handout of the lesson").click()
        expect(button(page, "Print")).to_be_enabled()
        expect(page.locator(".lab-handout > section")).to_have_count(1)
        page.keyboard.press("Escape")
        button(page, "New sample").click()
        expect(page.locator(".lab-status")).to_contain_text("not exported")
        expect(page.locator(".js-plotly-plot")).to_have_count(0)
        live = page.locator(".lab-status a").get_attribute("href")
        assert live == f"{address}/kmm?{urlsplit(page.url).query}"
        button(page, "Go back").click()
        same_as_the_app("kmm")

        button(page, "Projector").click()
        for _ in range(2):
            page.keyboard.press("PageDown")
            expect(page.locator(".lab-room")).to_be_visible()
            same_as_the_app("mmd")
        page.keyboard.press("PageDown")
        button(page.locator(".lab-part:has(.lab-card)"), "Exit").click()
        expect(page.get_by_text("This page needs the live app")).to_be_visible()
        page.close()
