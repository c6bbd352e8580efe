"""Reads the link that someone gave to ``show``. It was typed, so a mistake in it is named."""

from collections.abc import Iterable, Iterator, Mapping
from difflib import get_close_matches
from typing import NamedTuple
from urllib.parse import urlencode

from lecture_core import outline
from lecture_core.teaching.controls import Choice, Choices, Control, ListedSlider, Numbers, Toggle
from lecture_core.teaching.lesson import Lesson
from lecture_core.teaching.links import KEPT, PIN, Picture, decode
from lecture_core.teaching.markup import plain

LONGEST_LINK = 10_000
_EXAMPLE = '"kmm?view=weights&ridge=0"'
#: The parameters of the app's addresses that are no settings.
_NO_SETTINGS = ("view", "projector", PIN, KEPT)


class Address(NamedTuple):
    """A picture, and the lesson that it is from."""

    lesson: Lesson
    picture: Picture

    @property
    def link(self) -> str:
        """In full, as the app's address bar spells it."""
        return outline.entry(self.lesson.name).link(urlencode(self.picture.link, safe=","))


def read_link(link: str) -> tuple[Address, list[str]]:
    """Also what the link asks for and does not get. Raises ``ValueError`` if it names no picture."""
    if not isinstance(link, str):
        raise TypeError(f"The link must be text, such as {_EXAMPLE}, and not {type(link).__name__}.")
    if len(link) > LONGEST_LINK:
        raise ValueError(f"The link is longer than the limit of {LONGEST_LINK:,} characters.")
    lesson, asked = _lesson_and_query(link.strip().replace("&amp;", "&"))
    views = [view.id for view in lesson.all_views]
    if asked.get("view", views[0]) not in views:
        raise ValueError(
            f"The lesson {lesson.name!r} has no view {asked['view']!r}. Its views are: {', '.join(views)}."
        )
    for name, control in lesson.view(asked.get("view")).settings.controls().items():
        if name in asked:
            _check_value(name, asked[name], control)
    picture = decode(lesson, asked)
    remarks = [*map(plain, picture.notes), *_unused(asked, picture)]
    return Address(lesson, decode(lesson, picture.link)), remarks


def _lesson_and_query(link: str) -> tuple[Lesson, dict[str, str]]:
    path, mark, query = link.partition("?")
    # The first page has no address of its own, but people know it by its name.
    found = outline.page_and_query(f"./{mark}{query}" if path == "start" else link)
    if found and (lesson := outline.staged(found[0].name)):
        return lesson, found[1]
    pages = [entry.address or entry.name for entry in outline.entries() if outline.staged(entry.name)]
    name = path.partition("#")[0].rstrip("/").rpartition("/")[2].removesuffix(".html")
    if any(name in (entry.name, entry.address) for entry in outline.entries() if entry.address):
        cause = f"The page {name!r} has no picture to show. Open it in the app."
    else:
        cause = f"The course has no page {name!r}.{_guess(name, pages)}"
    raise ValueError(f"{cause} The pages with a picture are: {', '.join(pages)}.")


def _check_value(name: str, text: str, control: Control) -> None:
    try:
        control.parse(text.strip())
    except ValueError:
        raise ValueError(f"The setting {name!r} cannot be {text!r}. It takes {_values(control)}.") from None


def _values(control: Control) -> str:
    match control:
        case Choice():
            return f"one of: {', '.join(control.options)}"
        case Choices():
            return f"any of these, with commas between them: {', '.join(control.options)}"
        case Toggle():
            return "true or false"
        case Numbers():
            return f"{len(control.parts)} numbers, with commas between them"
    low, high = map(control.spell, control.extremes()[:2])
    automatic = ", or auto" if isinstance(control, ListedSlider) and control.automatic else ""
    return f"a number from {low} to {high}{automatic}"


def _unused(asked: Mapping[str, str], picture: Picture) -> Iterator[str]:
    controls = picture.settings.controls()
    for name in asked:
        if name in _NO_SETTINGS or name in picture.link:
            continue
        if name in controls:
            yield f"The setting {name!r} was left out: it does not apply with the other settings."
        else:
            yield f"This view has no setting {name!r}, so it was left out.{_guess(name, controls)}"


def _guess(name: str, known: Iterable[str]) -> str:
    close = get_close_matches(name, list(known), n=1)
    return f" Did you mean {close[0]!r}?" if close else ""
