"""Tours: ordered lists of links with notes. The built-in ones are the TOML files in this folder."""

import tomllib
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from urllib.parse import parse_qsl, urlsplit

from lecture_core import outline

VERSION = 1
#: In the order in which they are offered. The views of "core" are the ones that the course marks as core.
BUILT_IN = ("hour", "core", "everything")


@dataclass(frozen=True)
class Stop:
    page: outline.Entry
    #: Empty on a page that has no views.
    view: str
    link: str
    title: str
    note: str
    minutes: int


@dataclass(frozen=True)
class Tour:
    title: str
    about: str
    stops: tuple[Stop, ...]

    @property
    def minutes(self) -> int:
        return sum(stop.minutes for stop in self.stops)


@cache
def built_in(name: str) -> Tour:
    return read_tour((files(__name__) / f"{name}.toml").read_text(encoding="utf-8"))


def read_tour(text: str) -> Tour:
    data = tomllib.loads(text)
    if data.get("version") != VERSION:
        raise ValueError(f"A tour must say “version = {VERSION}”.")
    return Tour(data["title"], data.get("about", ""), tuple(_stop(**stop) for stop in data["stops"]))


def _stop(link: str, note: str = "", minutes: int = 0) -> Stop:
    """A stop takes from its view whatever it does not say itself."""
    address = urlsplit(link)
    page = next(entry for entry in outline.entries() if entry.address == address.path.removeprefix("./"))
    if (lesson := outline.lesson(page.name)) is None:
        return Stop(page, "", link, page.title, note or page.question, minutes or page.minutes)
    view = lesson.view(dict(parse_qsl(address.query)).get("view"))
    title, guide = f"{page.title}: {view.title}", page.views[view.id]
    return Stop(page, view.id, link, title, note or guide.aim, minutes or guide.minutes)


def is_core(lesson: str, view: str) -> bool:
    return any((stop.page.name, stop.view) == (lesson, view) for stop in built_in("core").stops)


def views_in_order(lesson: str) -> list[str]:
    """As they are taught. An address without a view opens the lesson's own first, which may come later."""
    return [stop.view for stop in built_in("everything").stops if stop.page.name == lesson]


def core_minutes(lesson: str) -> int:
    return sum(stop.minutes for stop in built_in("core").stops if stop.page.name == lesson)
