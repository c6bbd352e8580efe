"""A tour and its stops, checked against the course. Any text in them may be a stranger's."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, NotRequired, TypedDict, cast
from urllib.parse import urlencode

from lecture_core import outline
from lecture_core.teaching.lesson import Lesson
from lecture_core.teaching.links import Picture, decode
from lecture_core.teaching.markup import plain
from lecture_core.tours.fields import LONGEST, flag, lowered, text, whole_number
from lecture_core.tours.material import Material, read_material

#: Version 2 only adds keys, so both are read alike.
VERSION = 2
MAX_STOPS = 200
MAX_CHARTS = 4
#: Where a stop with no picture is shown.
CARD_LINK = "tour?view=card"
_OWN_KEYS = ("link", "title", "note", "question", "controls", "chart", "vote", "minutes")
_STOP_KEYS = (*_OWN_KEYS, *Material._fields)
_CARD_MINUTES = 2


class Unreadable(ValueError):
    """Its message names the cause, for whoever wrote the tour."""


class WrittenStop(TypedDict):
    """A stop as in a tour's file. Only the clicker's own walk through the presets has `preset`."""

    link: str
    title: NotRequired[str]
    note: NotRequired[str]
    question: NotRequired[str]
    controls: NotRequired[list[str]]
    chart: NotRequired[int]
    vote: NotRequired[bool]
    minutes: NotRequired[int]
    card: NotRequired[str]
    prompt: NotRequired[str]
    options: NotRequired[list[str]]
    answer: NotRequired[str]
    explanation: NotRequired[str]
    preset: NotRequired[str]


class WrittenTour(TypedDict):
    version: int
    title: str
    about: NotRequired[str]
    stops: list[WrittenStop]


@dataclass(frozen=True)
class Stop:
    """What it leaves empty, it takes from its view."""

    page: outline.Entry
    #: Empty on a page that has no views.
    view: str
    #: None on a page that has no stage.
    picture: Picture | None
    link: str
    title: str = ""
    note: str = ""
    question: str = ""
    controls: tuple[str, ...] = ()
    minutes: int = 0
    #: The one chart to show, counted from 1. With 0, all are shown.
    chart: int = 0
    #: Whether the clicker lets the class take part here.
    vote: bool = False
    material: Material = Material()  # noqa: RUF009 (it is immutable)

    @property
    def duration(self) -> int:
        usual = (self.page.views[self.view] if self.view else self.page).minutes
        return self.minutes or usual or _CARD_MINUTES

    def written(self) -> WrittenStop:
        values = {key: getattr(self, key) for key in _OWN_KEYS} | self.material._asdict()
        return cast(WrittenStop, {key: value for key, value in values.items() if value})


CARD = Stop(outline.entry("tour"), "", None, CARD_LINK)


@dataclass(frozen=True)
class Tour:
    title: str
    about: str
    stops: tuple[Stop, ...]
    #: What could not be read, each with the number of its stop.
    faults: tuple[str, ...] = ()

    @property
    def minutes(self) -> int:
        return sum(stop.duration for stop in self.stops)

    def written(self) -> WrittenTour:
        """As in its file."""
        stops = [stop.written() for stop in self.stops]
        return {"version": VERSION, "title": self.title, "about": self.about, "stops": stops}


def checked(written: object) -> Tour:
    """Raises ``Unreadable`` only if no stop can be opened."""
    data, faults = lowered(written), list[str]()
    if str(data.get("version")) not in ("1", str(VERSION)):
        newer = isinstance(data.get("version"), int) and data["version"] > VERSION
        raise Unreadable(
            "It is from a newer version of the course." if newer else f"It lacks “version = {VERSION}”."
        )
    if not isinstance(entries := data.get("stops"), list) or not entries:
        raise Unreadable("It has no stops. Each begins with a line [[stops]].")
    if len(entries) > MAX_STOPS:
        raise Unreadable(f"It has {len(entries):,} stops, and the limit is {MAX_STOPS}.")
    title, about, stops = text(data, "title", faults), text(data, "about", faults), []
    if unknown := sorted(data.keys() - {"version", "title", "about", "stops"}):
        faults.append(
            f"“{unknown[0][:30]}” was left out. A tour has a version, a title, about and [[stops]]."
        )
    for place, entry in enumerate(entries, 1):
        fields, slips = {"link": entry} if isinstance(entry, str) else lowered(entry), list[str]()
        name = f"Stop {place} (“{(text(fields, 'title', []) or text(fields, 'link', []))[:60]}”)"
        try:
            stops.append(_stop(fields, slips))
            faults += [f"{name}: {slip}" for slip in slips]
        except Unreadable as cause:
            faults.append(f"{name} was left out. {cause}")
    if not stops:
        raise Unreadable(f"None of its stops can be opened. {faults[-1]}")
    return Tour(title or "A tour", about, tuple(stops), tuple(faults))


def _stop(fields: dict[str, Any], slips: list[str]) -> Stop:
    if "caption" in fields:
        fields.setdefault("note", fields.pop("caption"))
    if unknown := sorted(fields.keys() - set(_STOP_KEYS)):
        slips.append(f"“{unknown[0][:30]}” is no key of a stop. They are: {', '.join(_STOP_KEYS)}.")
    material, link = read_material(fields, slips), fields.get("link")
    is_card = link == CARD_LINK or (not link and any(material))
    stop = CARD if is_card else _at_link(fields, slips)
    if stop.question and material.prompt:
        slips.append("It has a question of the lesson and one of your own. Yours is asked first.")
    return replace(
        stop,
        title=text(fields, "title", slips),
        note=text(fields, "note", slips),
        minutes=whole_number(fields, "minutes", 600, slips),
        chart=whole_number(fields, "chart", MAX_CHARTS, slips),
        vote=flag(fields, "vote", slips),
        material=material,
    )


def _at_link(fields: Mapping[str, Any], slips: list[str]) -> Stop:
    page, asked = _address(fields.get("link"))
    if (lesson := outline.staged(page.name)) is None:
        tab = asked.get("view", "")
        link = page.link(f"view={tab}" if re.fullmatch(r"[\w-]{1,40}", tab, re.ASCII) else "")
        return Stop(page, "", None, link)

    picture = decode(lesson, asked)
    if asked.get("view", picture.view.id) != picture.view.id:
        raise Unreadable(f"The page “{page.title}” has no such view. It has: {', '.join(page.views)}.")
    slips += map(plain, picture.notes)
    if unknown := sorted(asked.keys() - {*picture.link, *picture.view.settings.controls(), "projector"}):
        slips.append(f"Its view has no setting “{unknown[0][:30]}”.")
    view = picture.view.id if page.views else ""
    given = {
        name: value for name, value in picture.link.items() if name in asked or (name == "view" and view)
    }
    question, controls = _question(fields, lesson, slips), _controls(fields, picture, slips)
    link = page.link(urlencode(given, safe=","))
    return Stop(page, view, picture, link, question=question, controls=controls)


def _address(link: object) -> tuple[outline.Entry, dict[str, str]]:
    if not isinstance(link, str) or not link.strip():
        raise Unreadable("It has no link, and no card or question of its own.")
    if len(link) > LONGEST["link"]:
        raise Unreadable(f"Its link is over the limit of {LONGEST['link']:,} characters.")
    if (found := outline.page_and_query(link)) is None:
        raise Unreadable("Its link names no page of the course.")
    return found


def _question(fields: Mapping[str, Any], lesson: Lesson, slips: list[str]) -> str:
    question, known = text(fields, "question", slips).lower(), [each.id for each in lesson.questions]
    if question and question not in known:
        slips.append(f"The lesson has no question “{question}”. It has: {', '.join(known) or 'none'}.")
    return question if question in known else ""


def _controls(fields: Mapping[str, Any], picture: Picture, slips: list[str]) -> tuple[str, ...]:
    listed, known = fields.get("controls", ()), picture.view.settings.controls()
    parts = listed if isinstance(listed, list | tuple) else str(listed).replace(",", " ").split()
    names = dict.fromkeys(str(name).lower() for name in parts)
    if unknown := [name for name in names if name not in known]:
        slips.append(f"The view has no control “{unknown[0][:30]}”. It has: {', '.join(known)}.")
    return tuple(name for name in names if name in known)
