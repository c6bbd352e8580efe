"""Tours: ordered lists of links with notes. The built-in ones are the TOML files in this folder."""

import os
from functools import cache
from importlib.resources import files
from pathlib import Path

from lecture_core.tours.formats import MAX_BYTES, read_file
from lecture_core.tours.tour import Tour

#: In the order in which they are offered. The views of "core" are the ones that the course marks as core.
BUILT_IN = ("hour", "core", "everything", "lecture")
#: ``shiftlab --tour`` names its file to the app in this variable.
GIVEN = "SHIFTLAB_TOUR"


@cache
def built_in(name: str) -> Tour:
    return read_file((files(__name__) / f"{name}.toml").read_bytes())


def at_path(path: Path) -> Tour:
    with path.open("rb") as file:
        return read_file(file.read(MAX_BYTES + 1))


def offered() -> dict[str, Tour]:
    given = {"given": at_path(Path(os.environ[GIVEN]))} if GIVEN in os.environ else {}
    return given | {name: built_in(name) for name in BUILT_IN}


def is_core(lesson: str, view: str) -> bool:
    return any((stop.page.name, stop.view) == (lesson, view) for stop in built_in("core").stops)


def views_in_order(lesson: str) -> list[str]:
    """As they are taught. An address without a view opens the lesson's own first, which may come later."""
    return [stop.view for stop in built_in("everything").stops if stop.page.name == lesson]


def core_minutes(lesson: str) -> int:
    return sum(stop.duration for stop in built_in("core").stops if stop.page.name == lesson)
