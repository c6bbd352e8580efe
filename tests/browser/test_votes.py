"""A lecture with a presenter and several phones, each in a browser context of its own."""

import csv
import io
import os

import pytest
from playwright.sync_api import expect

from lecture_core import tours
from tests.support.access import serious_faults
from tests.support.browser import (
    LAPTOP,
    ROOT,
    button,
    free_port,
    lead_slider,
    link_of,
    move_to,
    repainting,
    running_app,
    visit,
)
from tests.support.hosting import find_nginx, running_hall
from tests.support.projector import arrived, misfits, present, press

PHONE = {"viewport": {"width": 390, "height": 844}, "is_mobile": True, "has_touch": True}
LECTURE = tours.built_in("lecture")


@pytest.fixture
def person(browser):
    """Refused requests are part of these stories, so the console may speak. No script may raise."""
    pages, errors = [], []

    def make(**options):
        pages.append(browser.new_page(**options or {"viewport": LAPTOP}))
        pages[-1].on("pageerror", lambda error: errors.append(error))
        return pages[-1]

    yield make
    for page in pages:
        page.context.close()
    assert not errors


def join(person, presenter, count):
    phones = [person(**PHONE) for _ in range(count)]
    for phone in phones:
        phone.goto(presenter.locator(".lab-join").get_attribute("href"))
    return phones


def vote(phone, letter, label="First vote"):
    expect(phone.get_by_role("heading")).to_have_text(label)
    phone.locator("#answers button", has=phone.get_by_text(letter, exact=True)).click()
    expect(phone.get_by_role("status")).to_contain_text(f"Your vote for {letter} is counted")


def count(presenter):
    return expect(presenter.locator(".lab-votes"))


def go_to(presenter, title):
    index = [stop.title for stop in LECTURE.stops].index(title)
    presenter.evaluate(
        "(index) => theApp().then(({ clicker }) => clicker.present(clicker.tour, index))", index
    )
    return arrived(presenter)


def test_a_whole_lecture(new_page, person, address):
    page = present(new_page(), address, "lecture")
    for _ in range(3):
        press(page, "PageDown")
    expect(page.get_by_text("Students cannot reach this address")).to_be_visible()
    press(page, "PageDown")
    expect(page.get_by_role("img", name="QR code")).to_be_visible()
    one, two = join(person, page, 2)
    three = person(**PHONE)
    three.goto(f"{address}/join")
    three.get_by_label("The code").fill(f" {page.locator('.lab-code b').inner_text().lower()} ")
    button(three, "Join").click()
    for phone, letter in ((one, "A"), (two, "A"), (three, "C"), (two, "B")):
        vote(phone, letter)
    assert one.evaluate(
        "performance.getEntriesByType('resource').every(({ name }) => /lab-rooms/.test(name))"
    )
    assert not serious_faults(one, "body")
    # A reload, and a second tab, are the same voter.
    two.reload()
    expect(two.get_by_role("button", pressed=True)).to_contain_text("A second clinic")
    with two.expect_popup() as opened:
        two.evaluate("open(location.href)")
    vote(opened.value, "B")
    visit(page, page.url)
    count(page).to_have_text("3 votes from 3 phones")
    expect(page.locator(".lab-share")).to_have_count(0)
    assert not misfits(page)

    press(page, "PageDown")
    expect(page.locator(".lab-share")).to_have_text(["33%"] * 3)
    expect(one.get_by_role("button").first).to_be_disabled()
    press(page, "PageDown")
    for phone in (one, two, three):
        vote(phone, "B", "Second vote")
    press(page, "PageDown")
    expect(page.locator(".lab-share")).to_have_text(["33%", "0%", "33%", "100%", "33%", "0%"])
    expect(page.locator(".lab-room .lab-right")).to_have_count(0)
    expect(press(page, "PageDown").locator(".lab-room .lab-right")).to_contain_text("A second clinic")

    press(go_to(page, "One sample each"), "PageDown")
    for phone in (one, two, three):
        button(phone, "Draw my sample").click()
        expect(phone.locator("#chart > svg")).to_be_visible()
    expect(page.locator(".lab-class")).to_contain_text("of 3 samples")
    own = one.locator("#sentence").inner_text()
    one.reload()
    expect(one.locator("#sentence")).to_have_text(own)
    assert not misfits(arrived(page))
    with repainting(page):
        lead_slider(page).press("Home")
    expect(page.locator(".lab-class")).to_have_count(0)

    # Leaving closes that vote. The slider stays live during the next one.
    go_to(page, "Weights add variance")
    expect(one.get_by_role("status")).to_contain_text("closed")
    button(page, "Open the vote").dblclick()
    vote(one, "B")
    with repainting(page):
        lead_slider(page).press("End")
    count(page).to_contain_text("1 vote")
    assert not misfits(page)
    button(page, "Show the answer").click()
    expect(page.locator(".lab-share")).to_have_text(["0%", "100%", "0%"])
    assert float(link_of(page)["spread"]) < 0.3

    press(go_to(page, "Be the estimator"), "PageDown")
    one.get_by_role("slider", name="Coefficient 6").fill("3")
    count(page).to_contain_text("1 attempt")
    expect(page.locator(".lab-class")).to_have_count(0)
    expect(press(page, "PageDown").locator(".lab-class")).to_contain_text("The solver's")

    with page.expect_download() as download:
        button(page, "Save the totals").click()
    rows = list(csv.DictReader(io.StringIO(download.value.path().read_text("utf-8-sig"))))
    assert [row["votes"] for row in rows] == [*"111", *"030", "3", *"010", "1"]
    assert [row["option"] for row in rows if row["right"] == "yes"] == ["B"] * 3
    button(page, "End the room").click()
    button(page.get_by_role("dialog"), "End the room").click()
    expect(one.get_by_role("status")).to_contain_text("not open")


def open_a_vote(page, address):
    visit(page, f"{address}/kmm?projector=true")
    button(page, "Ask").click()
    button(page, "Open the vote").click()
    return page


def test_a_restart_is_named_and_no_vote_is_lost(person):
    port = free_port()
    with running_app(port=port) as address:
        page = open_a_vote(person(), address)
        awake, asleep = join(person, page, 2)
        vote(awake, "A")
        vote(asleep, "C")
        asleep.context.set_offline(True)
    expect(page.get_by_role("alert")).to_contain_text("does not answer")
    with running_app(port=port):
        expect(page.get_by_role("alert")).to_contain_text("restarted")
        expect(awake.get_by_role("status")).to_contain_text("not open any more")
        page.keyboard.press("PageDown")
        count(page).to_contain_text("1 vote")
        asleep.context.set_offline(False)
        count(page).to_contain_text("2 votes")
        page.keyboard.press("PageDown")
        expect(page.locator(".lab-share")).to_have_text(["50%", "0%", "50%"])
        page.keyboard.press("PageDown")
        vote(awake, "B", "Second vote")
    # With the second vote lost for good, the first still shows beside the answer.
    button(page, "Show the answer").click()
    expect(page.locator(".lab-share")).to_have_text(["50%", "0%", "50%"])
    expect(button(page, "Save the totals")).to_be_visible()


def test_behind_nginx_every_phone_finds_the_rooms_process(person, tmp_path):
    if find_nginx() is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("nginx is not installed.")
    with running_hall(tmp_path) as (address, _):
        page = open_a_vote(person(), address)
        (phone,) = join(person, page, 1)
        # Each new cookie would lead to either process.
        for _ in range(10):
            vote(phone, "B")
            phone.evaluate("localStorage.clear(); history.replaceState(null, '')")
            phone.context.clear_cookies()
            phone.reload()
        count(page).to_contain_text("10 votes")


def test_a_lecturers_own_material_is_written_presented_read_and_printed(new_page, address):
    hostile = "<img src=x onerror=alert(1)>"
    page = visit(new_page(), f"{address}/tour")
    page.get_by_label("Load a file").set_input_files(ROOT / "tests/stored/tour-2.toml")
    button(page, "Add a card or a question").click()
    last = page.locator(".lab-stops > li").last
    last.get_by_label("Card", exact=True).fill(f"{hostile} **bold** $x^2$")
    last.get_by_label("Your question").fill(hostile)
    expect(last).to_contain_text("at least two options")
    last.get_by_label("Options").fill(f"=1+1\n{hostile}")
    last.get_by_label("Right answer").select_option("A")
    last.get_by_label("Options").fill(f"New\n=1+1\n{hostile}")
    expect(last.get_by_label("Right answer")).to_have_value("B")
    expect(last.locator(".lab-own .katex")).to_have_count(1)
    assert not serious_faults(page)

    button(page, "Handout").click()
    expect(button(page, "Print")).to_be_enabled()
    handout = page.locator(".lab-handout")
    expect(handout.locator("img")).to_have_count(1)
    expect(handout).to_contain_text(f"{hostile} bold")
    button(page, "Close").click()

    button(page, "Present").click()
    expect(arrived(page).locator(".lab-room .katex-display")).to_be_visible()
    assert not misfits(page)
    press(page, "PageDown")
    expect(page.locator("figure")).to_have_count(1)
    assert page.locator("figure").bounding_box()["width"] > 0.55 * LAPTOP["width"]
    link = link_of(page)
    button(page, "Show the answer").click()
    expect(page.locator(".lab-room .lab-right")).to_have_text("It smooths them")
    assert link_of(page) == link
    expect(press(page, "PageDown").locator(".lab-room")).to_contain_text(f"{hostile} bold")
    expect(page.locator(".lab-room img")).to_have_count(0)

    button(page, "Exit").click()
    button(page, "B. =1+1").click()
    expect(page.locator(".lab-card-page")).to_contain_text("Right.")
    page.get_by_role("link", name="Previous").click()
    expect(page.locator(".lab-reading .lab-own")).to_contain_text("It smooths them")
    button(page, "Chart 1 of 2 ›").click()
    expect(page.locator("figcaption")).to_have_text("Weighted and unweighted fit")
    move_to(page, f"{address}/tour?view=card")
    page.get_by_role("link", name="See all tours").click()
    expect(button(page, "Present")).to_be_visible()


DETOURS = """
version = 2
title = "Detours"
[[stops]]
prompt = "How is the pace?"
options = ["Slow", "Fast"]
card = "## Heading"
vote = true
[[stops]]
link = "reweighting?view=fit&degree=1"
vote = true
[[stops]]
link = "reweighting?view=fit&degree=3"
vote = true
[[stops]]
link = "reweighting?view=variance"
vote = true
"""


def test_an_opinion_poll_two_sets_of_samples_and_a_stop_with_nothing_to_vote_on(person, address, tmp_path):
    (tmp_path / "tour.toml").write_text(DETOURS)
    page = visit(person(), f"{address}/tour")
    page.get_by_label("Load a file").set_input_files(tmp_path / "tour.toml")
    last = page.locator(".lab-stops > li").nth(3)
    expect(last).to_contain_text("nothing to vote on")
    last.get_by_role("combobox", name="Question").select_option("tails")
    expect(page.get_by_text("nothing to vote on")).to_have_count(0)
    last.get_by_role("combobox", name="Question").select_option("")

    button(page, "Present").click()
    expect(button(arrived(page), "Open the vote")).to_be_visible()
    heading, prompt = (page.locator(f".lab-asked {part}").bounding_box() for part in ("h2", ".lab-prompt"))
    assert heading["x"] == pytest.approx(prompt["x"], abs=1)
    (phone,) = join(person, press(page, "PageDown"), 1)
    vote(phone, "A")
    expect(press(page, "PageDown").locator(".lab-share")).to_have_text(["100%", "0%"])
    expect(page.locator(".lab-discuss")).to_have_count(0)

    shown = page.locator(".lab-class")
    for degree, returns in (("1", "Return to their settings"), ("3", "Close the vote")):
        press(page, "PageDown").wait_for_url(f"**degree={degree}**")
        expect(button(page, "Open the vote")).to_be_visible()
        press(page, "PageDown")
        button(phone, "Draw my sample").click()
        count(page).to_contain_text("1 sample")
        expect(shown).to_be_visible()
        link = link_of(page)
        lead_slider(page).press("Home")
        expect(page.locator(".lab-room")).to_contain_text("settings from before your change")
        expect(shown).to_have_count(0)
        assert not misfits(arrived(page))
        button(page, returns).click()
        expect(shown).to_be_visible()
        assert link_of(page) == link
        if degree == "1":
            count(press(page, "PageDown")).to_have_text("1 sample")
        expect(page.locator(".lab-no-vote")).to_be_hidden()

    expect(press(page, "PageDown").get_by_text("No vote: this stop has no question")).to_be_in_viewport()
    assert not misfits(page)
