"""The one codec between settings and links. It knows nothing of the widgets that show them."""

from collections.abc import Mapping
from dataclasses import dataclass
from urllib.parse import urlencode

from lecture_core.teaching.lesson import Lesson
from lecture_core.teaching.settings import Settings
from lecture_core.teaching.view import AnyView


@dataclass(frozen=True)
class Picture:
    """A view with its settings, and notes on whatever a link asked for that could not be given."""

    view: AnyView
    settings: Settings
    notes: tuple[str, ...] = ()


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
    values, notes = {}, {}
    for name, control in view.settings.controls().items():
        if name not in link:
            continue
        try:
            asked = control.parse(link[name].strip())
        except ValueError:
            notes[name] = f"*{control.label}* is at its default: this view has no such value."
            continue
        values[name] = control.clamp(asked)
        if values[name] != asked:
            notes[name] = f"*{control.label}* is set to {control.spell(values[name])}, this view's limit."
    active = view.settings(**values).active_controls()
    settings = view.settings(**{name: value for name, value in values.items() if name in active})
    return Picture(view, settings, tuple(note for name, note in notes.items() if name in active))
