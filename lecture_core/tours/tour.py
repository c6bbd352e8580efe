"""A tour and its stops, checked against the course. All text in them is plain, and may be a stranger's."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NotRequired, TypedDict, cast
from urllib.parse import urlencode

from lecture_core import outline
from lecture_core.teaching.lesson import Lesson
from lecture_core.teaching.links import Picture, decode
from lecture_core.teaching.markup import plain

VERSION = 1
MAX_STOPS = 200
#: In characters.
LONGEST = {"link": 2000, "title": 100, "note": 300, "about": 300, "question": 100}
_STOP_KEYS = ("link", "title", "note", "question", "controls", "minutes")


class Unreadable(ValueError):
    """Its message names the cause, for whoever wrote the tour."""


class WrittenStop(TypedDict):
    """A stop as in a tour's file. Only the clicker's own walk through the presets has `preset`."""

    link: str
    title: NotRequired[str]
    note: NotRequired[str]
    question: NotRequired[str]
    controls: NotRequired[list[str]]
    minutes: NotRequired[int]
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

    @property
    def duration(self) -> int:
        return self.minutes or (self.page.views[self.view] if self.view else self.page).minutes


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
        stops = [{key: value for key in _STOP_KEYS if (value := getattr(s, key))} for s in self.stops]
        return {
            "version": VERSION,
            "title": self.title,
            "about": self.about,
            "stops": cast(list[WrittenStop], stops),
        }


def checked(written: object) -> Tour:
    """Raises ``Unreadable`` only if no stop can be opened."""
    data, faults = _lowered(written), list[str]()
    if str(data.get("version")) != str(VERSION):
        newer = isinstance(data.get("version"), int) and data["version"] > VERSION
        raise Unreadable("It is from a newer version of the course." if newer else "It lacks “version = 1”.")
    if not isinstance(entries := data.get("stops"), list) or not entries:
        raise Unreadable("It has no stops. Each begins with a line [[stops]].")
    if len(entries) > MAX_STOPS:
        raise Unreadable(f"It has {len(entries):,} stops, and the limit is {MAX_STOPS}.")
    title, about, stops = _text(data, "title", faults), _text(data, "about", faults), []
    if unknown := sorted(data.keys() - {"version", "title", "about", "stops"}):
        faults.append(
            f"“{unknown[0][:30]}” was left out. A tour has a version, a title, about and [[stops]]."
        )
    for place, entry in enumerate(entries, 1):
        fields, slips = {"link": entry} if isinstance(entry, str) else _lowered(entry), list[str]()
        name = f"Stop {place} (“{(_text(fields, 'title', []) or _text(fields, 'link', []))[:60]}”)"
        try:
            stops.append(_stop(fields, slips))
            faults += [f"{name}: {slip}" for slip in slips]
        except Unreadable as cause:
            faults.append(f"{name} was left out. {cause}")
    if not stops:
        raise Unreadable(f"None of its stops can be opened. {faults[-1]}")
    return Tour(title or "A tour", about, tuple(stops), tuple(faults))


def _lowered(table: object) -> dict[str, Any]:
    return {str(key).lower(): value for key, value in table.items()} if isinstance(table, dict) else {}


def _text(fields: Mapping[str, Any], key: str, slips: list[str]) -> str:
    value = fields.get(key, "")
    if isinstance(value, list | dict):
        slips.append(f"The {key} must be text, in quotation marks.")
        return ""
    without_controls = re.sub(r"[\x00-\x1f\x7f]", " ", str(value).encode(errors="replace").decode())
    text = " ".join(without_controls.split())
    if len(text) > LONGEST[key]:
        slips.append(f"The {key} was cut to its limit of {LONGEST[key]} characters.")
    return text[: LONGEST[key]].rstrip()


def _stop(fields: dict[str, Any], slips: list[str]) -> Stop:
    if "caption" in fields:
        fields.setdefault("note", fields.pop("caption"))
    if unknown := sorted(fields.keys() - set(_STOP_KEYS)):
        slips.append(f"“{unknown[0][:30]}” is no key of a stop. They are: {', '.join(_STOP_KEYS)}.")
    page, asked = _address(fields.get("link"))
    title, note = _text(fields, "title", slips), _text(fields, "note", slips)
    minutes = fields.get("minutes", 0)
    if not (isinstance(minutes, int | float) and 0 <= minutes <= 600):
        minutes = 0
        slips.append("The minutes must be a number up to 600.")
    if (lesson := outline.staged(page.name)) is None:
        tab = asked.get("view", "")
        link = page.link(f"view={tab}" if re.fullmatch(r"[\w-]{1,40}", tab, re.ASCII) else "")
        return Stop(page, "", None, link, title, note, minutes=round(minutes))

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
    return Stop(
        page,
        view,
        picture,
        page.link(urlencode(given, safe=",")),
        title,
        note,
        question,
        controls,
        round(minutes),
    )


def _address(link: object) -> tuple[outline.Entry, dict[str, str]]:
    if not isinstance(link, str) or not link.strip():
        raise Unreadable("It has no link.")
    if len(link) > LONGEST["link"]:
        raise Unreadable(f"Its link is over the limit of {LONGEST['link']:,} characters.")
    if (found := outline.page_and_query(link)) is None:
        raise Unreadable("Its link names no page of the course.")
    return found


def _question(fields: Mapping[str, Any], lesson: Lesson, slips: list[str]) -> str:
    question, known = _text(fields, "question", slips).lower(), [each.id for each in lesson.questions]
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
