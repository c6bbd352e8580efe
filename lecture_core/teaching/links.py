"""The one codec between settings and links. It knows nothing of the widgets that show them."""

from collections.abc import Mapping
from dataclasses import dataclass
from urllib.parse import parse_qsl, urlencode

from lecture_core.teaching.controls import NONE_CHOSEN
from lecture_core.teaching.lesson import Lesson
from lecture_core.teaching.settings import Settings
from lecture_core.teaching.view import AnyView

#: The two parameters that are no view's settings.
PIN, KEPT = "pin", "kept"
MAX_EARLIER_DRAWS = 8
_LONGEST_PIN = 2000


@dataclass(frozen=True)
class Picture:
    """A view with its settings, and notes on whatever a link asked for that could not be given."""

    view: AnyView
    settings: Settings
    notes: tuple[str, ...] = ()
    #: The settings whose picture stays as a ghost.
    pinned: Settings | None = None
    #: The seeds whose curves stay as traces, or None if draws are not being kept.
    earlier_seeds: tuple[int, ...] | None = None

    @property
    def link(self) -> dict[str, str]:
        link = encode(self.view, self.settings)
        if self.pinned is not None:
            link[PIN] = query(self.view, self.pinned)
        if self.earlier_seeds is not None:
            link[KEPT] = ",".join(map(str, self.earlier_seeds)) or NONE_CHOSEN
        return link


def encode(view: AnyView, settings: Settings) -> dict[str, str]:
    """Link parameters. Defaults are spelled out, so that retuning one leaves old links alone."""
    controls = settings.active_controls().items()
    return {"view": view.id} | {name: control.spell(getattr(settings, name)) for name, control in controls}


def query(view: AnyView, settings: Settings) -> str:
    return urlencode(encode(view, settings))


def decode(lesson: Lesson, link: Mapping[str, str]) -> Picture:
    """Garbage falls back to the default, and a number out of range is clamped. Never raises.

    The notes never repeat the link's own text, which is a stranger's.
    """
    view = lesson.view(link.get("view"))
    settings, notes = _settings(view, link)
    pinned = earlier_seeds = None
    if PIN in link:
        asked = dict(parse_qsl(link[PIN])) if len(link[PIN]) <= _LONGEST_PIN else {}
        pinned, faults = _settings(view, asked)
        if faults or asked.get("view") != view.id:
            pinned, notes = None, (*notes, "The pin was left out: it is not a picture of this view.")
    if KEPT in link and view.keeps_draws:
        seeds = view.settings.controls()["seed"]
        texts = link[KEPT].rsplit(",", MAX_EARLIER_DRAWS)[-MAX_EARLIER_DRAWS:]
        try:
            earlier_seeds = tuple(
                dict.fromkeys(seeds.clamp(seeds.parse(text)) for text in texts if text != NONE_CHOSEN)
            )
        except ValueError:
            earlier_seeds, notes = (), (*notes, "The kept draws were left out: they are not a list of seeds.")
    return Picture(view, settings, notes, pinned, earlier_seeds)


def _settings(view: AnyView, link: Mapping[str, str]) -> tuple[Settings, tuple[str, ...]]:
    values, notes = {}, {}
    for name, control in view.settings.controls().items():
        if name not in link:
            continue
        try:
            asked = control.parse(link[name].strip())
        except ValueError:
            notes[name] = (
                f"*{control.label}* is at its default: this view does not offer the value that was asked for."
            )
            continue
        values[name] = control.clamp(asked)
        if values[name] != asked:
            notes[name] = f"*{control.label}* is set to {control.spell(values[name])}, this view's limit."
    active = view.settings(**values).active_controls()
    settings = view.settings(**{name: value for name, value in values.items() if name in active})
    return settings, tuple(note for name, note in notes.items() if name in active)
