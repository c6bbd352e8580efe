"""A lecturer's own tour, and what can be taken away: charts, a handout and a single file."""

import csv
import io
import json
from xml.etree import ElementTree

import numpy as np
from PIL import Image
from playwright.sync_api import expect

from lecture_core import outline
from lecture_core.tours import formats
from tests.support.access import serious_faults
from tests.support.browser import (
    ROOT,
    button,
    chart_data,
    lead_slider,
    link_of,
    move_to,
    repainting,
    visit,
    wait_until_drawn,
)
from tests.support.projector import arrived, press

HOSTILE = "<img src=x onerror=alert(1)> **bold** $x$"
KEY = "covariate-shift-lab.tours"


def saved(page, name):
    with page.expect_download(timeout=90_000) as download:
        button(page, name).click()
    return download.value


def test_a_tour_is_arranged_kept_saved_sent_and_presented(new_page, address, tmp_path):
    page = visit(new_page(), f"{address}/kmm?ridge=0")
    button(page, "Add to my tour").click()
    page.get_by_role("link", name="Stop 1 added").click()
    status, rows = page.locator(".lab-edits [role=status]"), page.locator(".lab-stops > li")
    page.get_by_label("Add stops by address").fill("https://far.example/x/mmd?seed=5\nnowhere")
    button(page, "Add them").click()
    expect(status).to_contain_text("“nowhere”) was left out")
    expect(page.get_by_label("Add stops by address")).to_have_value("nowhere")
    button(page, "Up: stop 2").click()
    for label in ("Title", "Caption"):
        rows.first.get_by_label(label).fill(HOSTILE)
    rows.last.get_by_role("combobox", name="Question").first.select_option("wide")
    rows.last.get_by_text("Controls to show").click()
    rows.last.get_by_label("Seed").check()
    button(page, "Remove: stop 1").click()
    button(page, "Undo").click()
    expect(visit(page, page.url).get_by_label("Caption").first).to_have_value(HOSTILE)
    assert not serious_faults(page)

    file = saved(page, "Save to a file").path()
    first, second = formats.read_file(file.read_bytes()).stops
    assert (first.link, first.title) == ("mmd?view=witness&seed=5", HOSTILE)
    assert (second.question, second.controls, second.picture.settings.ridge) == ("wide", ("seed",), 0)
    button(page, "Start again").click()
    (tmp_path / "bad.toml").write_text("version = ")
    page.get_by_label("Load a file").set_input_files(tmp_path / "bad.toml")
    expect(status).to_contain_text("not valid TOML")
    page.get_by_label("Load a file").set_input_files(file)
    button(page, "Share as a link").click()
    expect(page.get_by_role("img", name="QR code")).to_be_visible()
    sent = page.locator("dialog > code").inner_text()

    # Another visitor, who has a tour of version 1 of their own.
    own = (ROOT / "tests/stored/own-tours-1.json").read_text(encoding="utf-8")
    page.evaluate("([key, own]) => localStorage.setItem(key, own)", [KEY, own])
    expect(visit(page, sent).locator(".lab-stops a").first).to_have_text(HOSTILE)
    button(page, "Present").click()
    expect(arrived(page).locator(".lab-heading > p")).to_have_text(HOSTILE)
    expect(page.locator(".lab-asides .lab-caption")).to_have_text(HOSTILE)
    expect(press(page, "PageDown").locator(".lab-room")).to_contain_text("far larger")
    expect(page.locator(".lab-slot:visible")).to_have_attribute("data-name", "seed")
    button(page, "Exit").click()
    page.get_by_role("link", name="Previous:").click()
    expect(page.locator(".lab-place")).to_contain_text(HOSTILE)
    kept = json.loads(page.evaluate(f"localStorage['{KEY}']"))["tours"]
    assert [tour["title"] for tour in kept] == ["Week 3", "My tour"]
    expect(page.locator("img[src=x]")).to_have_count(0)


def test_a_chart_saves_for_a_slide_and_as_its_data(page, address):
    move_to(page, f"{address}/kmm?seed=0")
    figure = page.get_by_role("figure", name="ratio of target density to source density")
    figure.hover()
    figure.locator("[data-title='Save as image']").click()
    svg, png, data = (
        saved(page, f"{kind} of True and estimated ratio").path() for kind in ("SVG", "PNG", "CSV")
    )
    page.keyboard.press("Escape")
    assert {"True and estimated ratio", "KMM", "weight w(x)"} <= set(
        ElementTree.parse(svg).getroot().itertext()
    )
    assert Image.open(png).size == (1920, 1080)
    rows = [
        row
        for row in csv.DictReader(io.StringIO(data.read_text("utf-8-sig")))
        if row["series"] == "True ratio"
    ]
    saved_curve = [[float(row[axis]) for row in rows] for axis in ("x", "weight w(x)")]
    drawn = figure.locator(".lab-plot").evaluate("p => p.data.filter((t) => t.name === 'True ratio')[0]")
    assert np.allclose(saved_curve, [drawn["x"], drawn["y"]], rtol=1e-4)


def test_a_lesson_prints_with_or_without_its_answers(page, address):
    lesson = outline.lesson("start")
    feedback = next(answer.feedback for answer in lesson.questions[0].answers if answer.correct)
    move_to(page, f"{address}/?seed=0")
    button(page, "Save").click()
    button(page, "Handout of the lesson").click()
    expect(button(page, "Print")).to_be_enabled()
    handout = page.locator(".lab-handout")
    expect(handout.locator("img")).to_have_count(2 * len(lesson.all_views))
    for with_answers in (False, True):
        page.get_by_label("With the answers").set_checked(with_answers)
        page.emulate_media(media="print")
        text = page.locator("body").inner_text()
        page.emulate_media(media="screen")
        assert (feedback in text, "Solution" in text) == (with_answers, with_answers)
        assert lesson.questions[0].prompt in text
        assert "New sample" not in text
    button(page, "Close").click()


def test_a_view_saved_as_one_file_works_from_disk_with_no_network(page, new_page, address, tmp_path):
    live = chart_data(move_to(page, f"{address}/?power=0.5&seed=3"))
    button(page, "Save").click()
    saved(page, "HTML file").save_as(tmp_path / "spare.html")
    page.keyboard.press("Escape")
    spare = visit(new_page(offline=True), (tmp_path / "spare.html").as_uri())
    assert chart_data(spare) == live
    for tab in (page, spare):
        with repainting(tab):
            lead_slider(tab).press("Home")
    assert chart_data(spare) == chart_data(page)
    with repainting(spare):
        button(spare, "Fit a cubic").click()
    button(spare, "Play").click()
    spare.wait_for_url("**power=0.1*")
    button(spare, "New sample").click()
    wait_until_drawn(spare)
    expect(spare.locator(".lab-status")).to_contain_text("needs the live app")
    assert link_of(spare)["degree"] == "3"
    expect(spare.locator(".katex").first).to_be_attached()
