"""An exercise as one student gets it. The page and the grader both draw it here, from the same seed."""

from collections.abc import Iterable
from dataclasses import dataclass

from lecture_core.labs.homework import catalogue
from lecture_core.labs.homework.catalogue import Exercise
from lecture_core.labs.homework.samples import own_build
from lecture_core.labs.homework.students import Student, digest
from lecture_core.teaching.builds import Build, sample_csv
from lecture_core.teaching.practice import Answer, Derivation
from lecture_core.teaching.problems import Problem, ProblemKind


@dataclass(frozen=True)
class Choice:
    """``options`` are in this student's order, under identifiers that say nothing about them."""

    field: str
    prompt: str
    options: dict[str, Answer]


#: A question is one step of one choice. A derivation's step has two: the line, and its reason.
Steps = tuple[tuple[Choice, ...], ...]


@dataclass(frozen=True)
class Variant:
    exercise: Exercise
    #: Of the student, and of the numbers or options that they see. Neither wording nor answer goes into it.
    fingerprint: str
    #: What stands above the fields, as Markdown.
    text: str
    task: Problem | Build | Steps


def variant_for(assignment: str, student: Student, name: str, fingerprint: str = "") -> Variant | None:
    """The version with that fingerprint, or else the newest. None if the course has no such exercise.

    A fingerprint only picks among released versions. The numbers always come from the student's own seed.
    """
    seed, newest = digest(assignment, student.key, name), None
    for exercise in catalogue.versions(name):
        variant = drawn(exercise, seed)
        if fingerprint in ("", variant.fingerprint):
            return variant
        newest = newest or variant
    return newest


def drawn(exercise: Exercise, seed: str) -> Variant:
    source = exercise.source

    def variant(text: str, task: Problem | Build | Steps, *seen: object) -> Variant:
        return Variant(exercise, digest(seed, exercise.version, *seen), text, task)

    def choice(field: str, prompt: str, answers: Iterable[Answer]) -> Choice:
        # The identifiers are the same for all students, so that a corrected typo keeps the choices.
        named = {digest(exercise.name, exercise.version, field, each.id): each for each in answers}
        return Choice(field, prompt, {id: named[id] for id in sorted(named, key=lambda id: digest(seed, id))})

    if isinstance(source, ProblemKind):
        problem = source.for_homework(seed)
        return variant(problem.prompt, problem, problem.numbers, problem.decimals)
    if isinstance(source, Build):
        build = own_build(source, seed)
        settings = {name: value for name, value in build.arguments.items() if isinstance(value, int | float)}
        return variant(build.task, build, sample_csv(build.points), sorted(settings.items()))
    steps: Steps
    if isinstance(source, Derivation):
        text = source.start
        steps = tuple(
            (
                choice(f"line {n}", step.prompt, step.lines),
                choice(f"reason {n}", "Why is that so?", step.reasons),
            )
            for n, step in enumerate(source.steps, 1)
        )
    else:
        text, steps = "", ((choice("choice", source.prompt, source.answers),),)
    return variant(text, steps, [list(each.options) for step in steps for each in step])
