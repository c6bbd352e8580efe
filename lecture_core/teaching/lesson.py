"""A lesson: views written in Python, prose in Markdown, presets and questions in ``lesson.toml``."""

import pkgutil
import re
import tomllib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from importlib.resources import files
from typing import Any, Generic, TypeAlias, TypeVar

from lecture_core.teaching.display import Display
from lecture_core.teaching.excerpts import source_of
from lecture_core.teaching.scripts import arguments, write_script
from lecture_core.teaching.settings import Settings

S = TypeVar("S", bound=Settings)
R = TypeVar("R")


@dataclass(frozen=True, eq=False)
class View(Generic[S, R]):
    """One experiment. Its ``id`` names it in links, and ``<id>.md`` explains it."""

    id: str
    title: str
    settings: type[S]
    #: The controls on show, the lead slider first. The others fold away.
    shown: tuple[str, ...]
    #: A plain function over the public library, with settings for parameters. The script is its source.
    experiment: Callable[..., R]
    present: Callable[[S, R], Display]
    #: A slow view is a study: it takes turns with others, and a changed control abandons the run.
    slow: bool = False
    #: The settings that only pick what to show of a cached study. A long run outlasts a change to them.
    picks: tuple[str, ...] = ()

    def run(self, settings: S) -> R:
        return self.experiment(**arguments(self.experiment, settings))

    def display(self, settings: S) -> Display:
        return self.present(settings, self.run(settings))

    def script(self, settings: S, display: Display) -> str:
        return write_script(self.experiment, settings, display.readouts)


AnyView: TypeAlias = View[Any, Any]


@dataclass(frozen=True)
class Preset:
    """Settings worth a look. ``note`` says what to see; ``breaks`` marks a failure of the method."""

    id: str
    view: AnyView
    settings: Settings
    label: str
    note: str
    breaks: bool = False


@dataclass(frozen=True)
class Answer:
    text: str
    feedback: str
    correct: bool = False


@dataclass(frozen=True)
class Question:
    id: str
    prompt: str
    answers: tuple[Answer, ...]
    preset: Preset


@dataclass(frozen=True, eq=False)
class Lesson:
    name: str
    views: tuple[AnyView, ...]
    explanations: Mapping[str, str]
    presets: Mapping[str, Preset]
    questions: tuple[Question, ...]
    references: tuple[str, ...]

    def view(self, id: str | None) -> AnyView:
        """The view of that name, or else the first."""
        return next((view for view in self.views if view.id == id), self.views[0])

    def presets_of(self, view: AnyView) -> list[Preset]:
        return [preset for preset in self.presets.values() if preset.view is view]

    def preset_showing(self, view: AnyView, settings: Settings) -> Preset | None:
        return next((preset for preset in self.presets_of(view) if preset.settings == settings), None)


def lesson_file(name: str, file: str) -> str:
    return (files("lecture_core.lessons") / name / file).read_text(encoding="utf-8")


def bibliography() -> dict[str, str]:
    return tomllib.loads((files(__package__) / "bibliography.toml").read_text(encoding="utf-8"))


def load_lesson(package: str, views: Sequence[AnyView]) -> Lesson:
    """Join views to the data files of their lesson; ``package`` is that lesson's ``__name__``."""
    name = package.rpartition(".")[2]
    data = tomllib.loads(lesson_file(name, "lesson.toml"))
    by_id = {view.id: view for view in views}
    presets = {id: _preset(id, by_id, **entry) for id, entry in data["presets"].items()}
    questions = tuple(
        Question(id, entry["prompt"], tuple(Answer(**a) for a in entry["answers"]), presets[entry["preset"]])
        for id, entry in data["questions"].items()
    )
    works = bibliography()
    explanations = {id: _with_sources(lesson_file(name, f"{id}.md")) for id in by_id}
    return Lesson(
        name, tuple(views), explanations, presets, questions, tuple(works[k] for k in data["references"])
    )


def _with_sources(markdown: str) -> str:
    """A line such as ``{source ratio.kmm_weights}`` becomes that function of the library."""

    def code(match: re.Match[str]) -> str:
        return f"```python\n{source_of(pkgutil.resolve_name(f'lecture_core.{match[1]}'))}\n```"

    return re.sub(r"^\{source ([\w.]+)\}$", code, markdown, flags=re.MULTILINE)


def _preset(
    id: str, views: Mapping[str, AnyView], view: str, settings: Mapping[str, Any], **text: Any
) -> Preset:
    controls = views[view].settings.controls()
    # Through the control's parser, so that "auto" and 1 for 1.0 mean here what they mean in a link.
    values = {name: controls[name].parse(str(value)) for name, value in settings.items()}
    return Preset(id, views[view], views[view].settings(**values), **text)
