"""Every exercise that an assignment can name."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from lecture_core import outline
from lecture_core.labs.homework.earlier import EARLIER, Source
from lecture_core.teaching.lesson import Lesson
from lecture_core.teaching.practice import Derivation, Situation
from lecture_core.teaching.problems import ProblemKind


class Kind(NamedTuple):
    title: str
    #: Unless the assignment says otherwise.
    points: int


KINDS = {
    "problem": Kind("Problem", 2),
    "derivation": Kind("Derivation", 4),
    "question": Kind("Question", 1),
    "build": Kind("Build it", 5),
}


@dataclass(frozen=True, eq=False)
class Exercise:
    #: As "kmm.problem.kappa", "kmm.derivation", "kmm.question.wide" or "kmm.build".
    name: str
    source: Source
    #: Its place among the versions of that name, and a lesson question's own ``version``.
    version: tuple[int, int]

    @property
    def lesson(self) -> str:
        return self.name.split(".")[0]

    @property
    def kind(self) -> str:
        return self.name.split(".")[1]

    @property
    def lesson_title(self) -> str:
        return outline.entry(self.lesson).title if outline.lesson(self.lesson) else self.lesson

    @property
    def heading(self) -> str:
        return f"{KINDS[self.kind].title} · {self.lesson_title}"

    @property
    def title(self) -> str:
        """Markdown. A question has none but its prompt."""
        if isinstance(self.source, ProblemKind | Derivation):
            return self.source.title
        return self.source.prompt if isinstance(self.source, Situation) else "Write the method yourself"

    @property
    def study(self) -> tuple[str, str]:
        """The address and the title of the view that teaches it."""
        if (lesson := outline.lesson(self.lesson)) is None:
            return "", "The course"
        view = lesson.view(getattr(self.source, "view", "weights"))
        return outline.entry(self.lesson).link(f"view={view.id}"), f"{self.lesson_title}: {view.title}"


def versions(name: str) -> list[Exercise]:
    """The newest first. Empty if this release has never had it."""
    found = [each if isinstance(each, tuple) else (each, 1) for each in EARLIER.get(name, ())]
    if name in current():
        found.append(current()[name])
    return [Exercise(name, source, (place, own)) for place, (source, own) in enumerate(found, 1)][::-1]


@cache
def current() -> dict[str, tuple[Source, int]]:
    """In the order of the course, each with its own version."""
    return {
        f"{lesson.name}.{name}": (source, version)
        for lesson in outline.lessons()
        for name, source, version in _sources(lesson)
    }


def _sources(lesson: Lesson) -> Iterator[tuple[str, Source, int]]:
    if exercises := lesson.exercises:
        yield from ((f"problem.{kind.id}", kind, 1) for kind in exercises.problems)
        yield "derivation", exercises.derivation, 1
        if exercises.build:
            yield "build", exercises.build, 1
        yield from ((f"question.{each.id}", each, 1) for each in exercises.situations)
    for each in lesson.questions:
        yield f"question.{each.id}", Situation(each.id, each.view.id, each.prompt, each.answers), each.version
