"""Marks one student's raw answers to one variant."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from lecture_core.labs.homework.typed import precision, read_pasted, readings
from lecture_core.labs.homework.variants import Choice, Variant
from lecture_core.teaching.builds import Build
from lecture_core.teaching.problems import Problem


@dataclass(frozen=True)
class Mark:
    """For one field of an item. ``typed`` and ``message`` may quote the student, so they are plain text.

    The other texts are the course's own Markdown.
    """

    is_right: bool = False
    is_answered: bool = True
    prompt: str = ""
    typed: str = ""
    chosen: str = ""
    feedback: str = ""
    message: str = ""
    solution: str = ""
    #: The same for all students who made the same mistake.
    mistake: str = ""


def marks_for(variant: Variant, answers: Mapping[str, str]) -> list[Mark]:
    """They share the item's points equally."""
    task = variant.task
    if isinstance(task, Problem):
        return [_number(task, answers.get("number", "").strip())]
    if isinstance(task, Build):
        return [_weights(task, answers.get("weights", ""))]
    return [_choice(choice, answers.get(choice.field, "")) for step in task for choice in step]


def _number(problem: Problem, typed: str) -> Mark:
    if not typed:
        return Mark(is_answered=False, solution=problem.solution)
    given = readings(re.sub("[%％]$", "", typed) if problem.asks_for_percentage else typed)

    def is_near(value: float, within: float = problem.tolerance) -> bool:
        return any(abs(each - value) <= within for each in given)

    if is_near(problem.answer):
        return Mark(is_right=True, typed=typed, solution=problem.solution)
    if not given:
        feedback = "This cannot be read as one number."
    elif slips := [text for text, value in problem.slips.items() if is_near(value)]:
        feedback = slips[0]
    elif problem.decimals and is_near(
        problem.answer, min(10 * problem.tolerance, 0.05 * abs(problem.answer))
    ):
        feedback = f"That is close. Keep more digits as you work, and answer {precision(problem)}."
    else:
        feedback = "This number is not the result of any of the usual mistakes. Compare it with the solution."
    mistake = _without_numbers(feedback)
    return Mark(typed=typed[:100], feedback=feedback, solution=problem.solution, mistake=mistake)


def _weights(build: Build, pasted: str) -> Mark:
    if not pasted.strip():
        return Mark(is_answered=False)
    try:
        verdict = build.judge_weights(read_pasted(pasted, build))
    except ValueError as cause:
        return Mark(typed=pasted[:1000], message=f"The weights cannot be read. {cause}", mistake="unread")
    mistake = "" if verdict.passed else _without_numbers(verdict.message)
    return Mark(verdict.passed, typed=pasted[:1000], message=verdict.message, mistake=mistake)


def _choice(choice: Choice, id: str) -> Mark:
    right = next(option for option in choice.options.values() if option.correct)
    solution = f"{right.text}\n\n{right.feedback}"
    if (chosen := choice.options.get(id)) is None:
        return Mark(is_answered=False, prompt=choice.prompt, solution=solution)
    if chosen.correct:
        return Mark(True, prompt=choice.prompt, chosen=chosen.text, feedback=chosen.feedback)
    return Mark(
        prompt=choice.prompt, chosen=chosen.text, feedback=chosen.feedback, solution=solution, mistake=id
    )


def _without_numbers(message: str) -> str:
    """A message may quote a student's own numbers."""
    return re.sub(r"-?\d[\d.]*(e[-+]?\d+)?", "#", message)
