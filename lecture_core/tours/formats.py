"""A tour as a TOML file, as the browser's JSON, and packed into a link."""

import tomlkit

from lecture_core.teaching.documents import Reader, pack
from lecture_core.tours.tour import Tour, Unreadable, checked

MAX_BYTES = 600_000
_READER = Reader("a tour", MAX_BYTES, Unreadable)


def read_file(data: bytes) -> Tour:
    return checked(_READER.toml(data))


def read_json(data: bytes) -> Tour:
    return checked(_READER.json(data))


def read_packed(data: bytes) -> Tour:
    return checked(_READER.packed(data))


def as_file(tour: Tour) -> str:
    keys = (
        "# A stop needs a link, a card, or a prompt with options.\n"
        "# It may have a title, a note, a question, controls, a chart, a vote and minutes.\n"
    )
    written = tour.written()
    for stop in written["stops"]:
        # On one line, a line break before a lower-case letter would be read as LaTeX, such as \nu.
        if "card" in stop:
            stop["card"] = tomlkit.string(stop["card"], multiline=True)
    return keys + tomlkit.dumps(written)


def as_packed(tour: Tour) -> str | None:
    """None if it is too long for a link."""
    return pack(tour.written())
