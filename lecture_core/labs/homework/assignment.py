"""An assignment, checked against the course: as a TOML file, as the browser's JSON, and packed in a link."""

import re
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any, NamedTuple
from urllib.parse import parse_qs, urlsplit

import tomlkit

from lecture_core.labs.homework import catalogue
from lecture_core.labs.homework.refusal import Refused, one_line
from lecture_core.labs.homework.students import digest
from lecture_core.render.contract import WrittenAssignment
from lecture_core.teaching.documents import Reader, pack
from lecture_core.tours.fields import lowered

VERSION = 1
MAX_BYTES = 50_000
MAX_ITEMS = 60
MAX_POINTS = 1000
#: In characters. Within these, an assignment fits in a link.
LONGEST = {"id": 40, "title": 100, "about": 500, "app": 300, "exercise": 80}
_READER = Reader("an assignment", MAX_BYTES, Refused)
_KEYS = ("version", "id", "title", "about", "app", "items")


class Item(NamedTuple):
    exercise: str
    points: float


@dataclass(frozen=True)
class Assignment:
    """Its texts are plain, and may be a stranger's."""

    #: With a student's identifier, it seeds their numbers. Nothing else that is edited changes them.
    id: str
    title: str
    about: str
    app: str
    items: tuple[Item, ...]

    @property
    def points(self) -> float:
        return round(sum(item.points for item in self.items), 2)

    @property
    def faults(self) -> list[str]:
        """The items that this release does not have. They stay, since students may have answered them."""
        return [
            f"Item {place}: this version of the course has no exercise "
            f"“{item.exercise}”.{_guess(item.exercise)}"
            for place, item in enumerate(self.items, 1)
            if not catalogue.versions(item.exercise)
        ]

    def written(self) -> WrittenAssignment:
        return {
            "version": VERSION,
            "id": self.id,
            "title": self.title,
            "about": self.about,
            "items": [{"exercise": item.exercise, "points": item.points} for item in self.items],
        }

    def as_file(self) -> str:
        advice = "# Keep the id when you edit this: it seeds the students' numbers.\n"
        return advice + tomlkit.dumps({**self.written(), **({"app": self.app} if self.app else {})})

    def as_packed(self) -> str:
        if (packed := pack(self.written())) is None:
            raise Refused("It is too long for a link. Shorten its instructions.")
        return packed


def read_file(data: bytes) -> Assignment:
    if b"covariate-shift-lab hand-in" in data[:100]:
        raise Refused("It is a student's hand-in, and not an assignment.")
    return checked(_READER.toml(data))


def read_json(data: bytes) -> Assignment:
    return checked(_READER.json(data))


def read_packed(data: bytes) -> Assignment:
    return checked(_READER.packed(data))


def read_link(link: str) -> Assignment:
    """From the full address that students were sent, which also says where the app is."""
    try:
        (packed,) = parse_qs(urlsplit(link).query)["a"]
    except (KeyError, ValueError):
        raise Refused("The link holds no assignment. It should end in homework?a=…") from None
    app = link.partition("?")[0].rpartition("/")[0]
    return checked({**read_packed(packed.encode(errors="replace")).written(), "app": app})


def checked(written: object) -> Assignment:
    """Marks depend on it, so anything doubtful is refused and not guessed at."""
    data = lowered(written)
    if "stops" in data:
        raise Refused("It is a tour, and not an assignment.")
    if str(data.get("version")) != str(VERSION):
        newer = isinstance(data.get("version"), int) and data["version"] > VERSION
        raise Refused("It is from a newer version of the course." if newer else "It lacks “version = 1”.")
    if unknown := sorted(data.keys() - set(_KEYS)):
        raise Refused(
            f"“{one_line(unknown[0])[:30]}” is no key of an assignment. They are: {', '.join(_KEYS)}."
        )
    if not isinstance(entries := data.get("items"), list) or not entries:
        raise Refused("It has no items. Each begins with a line [[items]].")
    if len(entries) > MAX_ITEMS:
        raise Refused(f"It has {len(entries):,} items, and the limit is {MAX_ITEMS}.")
    items: list[Item] = []
    for place, entry in enumerate(entries, 1):
        try:
            item = _item(entry)
            if any(other.exercise == item.exercise for other in items):
                raise Refused(f"“{item.exercise}” is already in the assignment.")
        except Refused as cause:
            raise Refused(f"Item {place}: {cause}") from None
        items.append(item)
    title = _text(data, "title") or "Homework"
    id = _text(data, "id") or digest(title)
    return Assignment(id, title, _text(data, "about"), _app(_text(data, "app")), tuple(items))


def _text(fields: dict[str, Any], key: str) -> str:
    value = fields.get(key, "")
    if isinstance(value, list | dict):
        raise Refused(f"“{key}” must be text, in quotation marks.")
    lines = [one_line(line) for line in str(value).splitlines()]
    text = ("\n" if key == "about" else " ").join(lines).strip()
    if len(text) > LONGEST[key]:
        raise Refused(f"“{key}” is over the limit of {LONGEST[key]} characters.")
    return text


def _app(address: str) -> str:
    if address and not re.fullmatch(r"https?://[^\s@?#/][^\s@?#]*", address):
        raise Refused("“app” must be an address that begins with http:// or https://, with no password.")
    return address and address.rstrip("/") + "/"


def _item(entry: object) -> Item:
    fields = {"exercise": entry} if isinstance(entry, str) else lowered(entry)
    if unknown := sorted(fields.keys() - {"exercise", "points"}):
        raise Refused(f"“{one_line(unknown[0])[:30]}” is no key of an item. They are: exercise, points.")
    lesson, _, rest = _text(fields, "exercise").lower().partition(".")
    name, kind = f"{lesson.replace('-', '_')}.{rest}", rest.partition(".")[0]
    if kind not in catalogue.KINDS or not re.fullmatch(r"[a-z0-9_.-]+", name):
        advice = _guess(name) or " Write one such as “kmm.problem.kappa” or “kmm.build”."
        raise Refused(f"“{name.strip('.')}” is not the name of an exercise.{advice}")
    return Item(name, _points(fields.get("points", catalogue.KINDS[kind].points)))


def _points(value: object) -> float:
    if not re.fullmatch(r"[0-9]{1,4}([.,][0-9]{1,2})?", text := str(value).strip()):
        raise Refused(f"Its points must be a number from 0 to {MAX_POINTS}, with at most two decimals.")
    if (points := float(text.replace(",", "."))) > MAX_POINTS:
        raise Refused(f"Its points are over the limit of {MAX_POINTS}.")
    return int(points) if points.is_integer() else points


def _guess(name: str) -> str:
    own = [each for each in catalogue.current() if each[:3] == name[:3]]
    return "".join(f" Did you mean “{each}”?" for each in get_close_matches(name, own, 1))
