"""The course as a whole: what the browser knows of it on every page, and its map on the start page."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple
from urllib.parse import urlencode

from markupsafe import Markup

from lecture_core import outline, tours
from lecture_core.outline import Entry
from lecture_core.render.contract import Outline, Place
from lecture_core.render.html import render
from lecture_core.render.material import material_data, rendered
from lecture_core.teaching.links import encode, query
from lecture_core.tours.tour import CARD, MAX_STOPS, VERSION, Stop, Tour, WrittenStop


class _Chip(NamedTuple):
    id: str
    href: str
    title: str
    is_core: bool


def outline_data(offered: Mapping[str, Tour]) -> Outline:
    own = {stop.material: None for tour in offered.values() for stop in tour.stops if any(stop.material)}
    card: Place = {**_place(CARD), "id": "tour.card", "opens": False, "title": "A card", "note": ""}
    return {
        "places": [*map(_place, tours.built_in("everything").stops), card],
        "material": [(written, rendered(written)) for written in map(material_data, own)],
        "cardLink": CARD.link,
        "offered": {name: tour.written() for name, tour in offered.items()},
        "presets": {"version": VERSION, "title": "Every preset", "stops": list(_preset_stops())},
        "maxStops": MAX_STOPS,
    }


def _place(stop: Stop) -> Place:
    page, lesson = stop.page, outline.staged(stop.page.name)
    view = lesson and lesson.view(stop.view)
    return {
        "id": f"{page.name}.{stop.view}",
        "lesson": page.name,
        "address": page.address,
        "link": stop.link,
        "opening": page.link(query(view, view.settings())) if view else None,
        "opens": not lesson or view is lesson.views[0],
        "title": f"{page.title}: {view.title}" if view and stop.view else page.title,
        "note": page.views[stop.view].aim if stop.view else page.question,
        "minutes": stop.duration,
    }


def _preset_stops() -> Iterator[WrittenStop]:
    for lesson in outline.lessons():
        page = outline.entry(lesson.name)
        for view in (
            lesson.view(id) for id in tours.views_in_order(lesson.name) if lesson.view(id) in lesson.views
        ):
            opening = encode(view, view.settings())
            yield {"link": page.link(f"view={view.id}")}
            for preset in lesson.presets_of(view):
                if own := {
                    name: v for name, v in encode(view, preset.settings).items() if v != opening.get(name)
                }:
                    yield {"link": page.link(urlencode({"view": view.id} | own)), "preset": preset.id}


def prerequisites(entry: Entry) -> list[tuple[str, str]]:
    """The address and the title of each."""
    links = []
    for name, _, id in (need.partition(".") for need in entry.needs):
        page, lesson = outline.entry(name), outline.lesson(name)
        title = f"{page.title}: {lesson.view(id).title}" if id and lesson else page.title
        links.append((page.link(id and f"view={id}"), title))
    return links


def course_map() -> Markup:
    groups = {
        group: [
            (entry, tours.core_minutes(entry.name), prerequisites(entry), _chips(entry))
            for entry in pages
            if entry.address and entry.minutes
        ]
        for group, pages in outline.groups().items()
    }
    return render("render/templates/course_map.html", groups=groups)


def _chips(entry: Entry) -> list[_Chip]:
    """A lesson's views, the core ones first."""
    if (lesson := outline.lesson(entry.name)) is None:
        return []
    chips = [
        _Chip(
            f"{entry.name}.{id}",
            entry.link(f"view={id}"),
            lesson.view(id).title,
            tours.is_core(entry.name, id),
        )
        for id in tours.views_in_order(entry.name)
    ]
    return sorted(chips, key=lambda chip: not chip.is_core)
