"""The built-in tours, and the stored format."""

from urllib.parse import parse_qsl, urlsplit

import pytest

from lecture_core import outline, tours
from tests.support.browser import ROOT


def places(name):
    return [(stop.page.name, stop.view) for stop in tours.built_in(name).stops]


@pytest.mark.parametrize("name", tours.BUILT_IN)
def test_each_stop_opens_the_view_that_it_names_and_has_a_note(name):
    for stop in tours.built_in(name).stops:
        assert dict(parse_qsl(urlsplit(stop.link).query)).get("view", "") == stop.view
        assert stop.note


def test_everything_is_every_view_once_in_the_order_of_the_course():
    views = [(entry.name, view) for entry in outline.entries() for view in entry.views or [""]]
    assert sorted(places("everything")) == sorted(views)
    assert list(dict.fromkeys(page for page, _ in places("everything"))) == [
        e.name for e in outline.entries()
    ]


def test_the_core_course_has_about_35_views_and_closes_each_lesson_with_its_exercises():
    core = places("core")
    assert core == [place for place in places("everything") if place in core]
    assert 32 <= sum(view not in ("", "exercises") for _, view in core) <= 39
    for lesson in outline.lessons():
        own = [view for page, view in core if page == lesson.name]
        assert lesson.name == "primer" or (lesson.views[0].id in own[:2] and own[-1] == "exercises")
    assert core[-1] == ("review", "")


def test_the_hour_takes_about_an_hour():
    assert 55 <= tours.built_in("hour").minutes <= 65


def test_a_tour_of_version_1_opens_whole():
    tour = tours.read_tour((ROOT / "tests/stored/tour-1.toml").read_text(encoding="utf-8"))
    assert (tour.title, len(tour.stops)) == ("One hour", 9)
    assert (tour.stops[6].link, tour.stops[6].note) == ("kmm?view=weights", "Or match kernel means instead.")
