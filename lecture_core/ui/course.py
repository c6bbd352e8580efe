"""The course as a whole: what the browser knows of it on every page, and its map on the start page."""

from functools import cache
from html import escape
from typing import Any

from lecture_core import outline, tours
from lecture_core.outline import Entry
from lecture_core.teaching.markup import inline


@cache
def course_data() -> dict[str, Any]:
    return {name: _tour_data(tours.built_in(name)) for name in tours.BUILT_IN}


def _tour_data(tour: tours.Tour) -> dict[str, Any]:
    stops = [
        {"id": f"{stop.page.name}.{stop.view}", "link": stop.link, "title": stop.title, "note": stop.note}
        for stop in tour.stops
    ]
    return {"title": tour.title, "stops": stops}


def prerequisites(entry: Entry) -> str:
    links = []
    for name, _, id in (need.partition(".") for need in entry.needs):
        page, lesson = outline.entry(name), outline.lesson(name)
        title = f"{page.title}: {lesson.view(id).title}" if id and lesson else page.title
        links.append(f'<a href="{page.link(id and f"view={id}")}">{escape(title)}</a>')
    return ", ".join(links)


def course_map() -> str:
    ways = [
        f"<h3>{escape(tour.title)}</h3><p>{inline(tour.about)}</p>"
        f'<p>{len(tour.stops)} stops, {_duration(tour.minutes)}. <strong data-done="{name}"></strong></p>'
        f'<p><a href="{tour.stops[1].link}" data-tour="{name}">Take this tour</a></p>'
        for name, tour in zip(tours.BUILT_IN, map(tours.built_in, tours.BUILT_IN), strict=True)
    ]
    groups = "".join(
        f"<h3>{escape(group)}</h3>{_cards([_lesson_card(entry) for entry in pages if entry.address])}"
        for group, pages in outline.groups().items()
    )
    return (
        f'<div class="lab-course"><h2 id="short-path">Three ways through</h2>{_cards(ways)}'
        '<h2 id="course">The lessons</h2><p>Core views have a solid edge, and those that go further a '
        "dashed one. "
        f"A view is done, ✓, once you have answered its questions or followed an instruction.</p>{groups}"
        '<h2 id="progress">Your progress</h2><p>It is kept in this browser alone, with no account.</p>'
        '<div class="lab-answer"><button type="button" data-action="save-progress">Save to a file</button>'
        '<label class="lab-file">Load a file <input type="file" accept=".json"></label>'
        '<button type="button" data-action="clear-progress">Clear</button></div>'
        '<p class="lab-remark lab-progress" role="status"></p></div>'
    )


def _duration(minutes: int) -> str:
    return f"about {minutes} minutes" if minutes < 100 else f"about {minutes / 60:.0f} hours"


def _cards(cards: list[str]) -> str:
    return f'<div class="lab-cards">{"".join(f"<div>{card}</div>" for card in cards)}</div>'


def _lesson_card(entry: Entry) -> str:
    lesson, core = outline.lesson(entry.name), tours.core_minutes(entry.name)
    time = f"{core} min, or {entry.minutes} in full" if 0 < core < entry.minutes else f"{entry.minutes} min"
    views = [lesson.view(id) for id in tours.views_in_order(entry.name)] if lesson else []
    views.sort(key=lambda view: not tours.is_core(entry.name, view.id))
    chips = "".join(
        f'<a href="{entry.link(f"view={view.id}")}" data-view="{entry.name}.{view.id}" '
        f'class="{"" if tours.is_core(entry.name, view.id) else "lab-further"}">{escape(view.title)}</a>'
        for view in views
    )
    first = entry.link(f"view={views[0].id}" if views else "")
    return (
        f'<h4><a href="{first}">{escape(entry.label)}</a></h4><p>{escape(entry.question)}</p>'
        f"<p>{time}.{f' Builds on {prerequisites(entry)}.' * bool(entry.needs)}</p>"
        f'<div class="lab-chips">{chips}</div>'
    )
