"""A lesson's problems, derivation and situations, as the browser needs them."""

from collections.abc import Iterable

from lecture_core import outline, tours
from lecture_core.render.contract import AnswerData, ChoiceData, DerivationData, PracticeData, ProblemData
from lecture_core.render.prose import phrase, prose
from lecture_core.teaching.exercises import Exercises
from lecture_core.teaching.lesson import Lesson
from lecture_core.teaching.practice import Answer, Derivation
from lecture_core.teaching.problems import Problem


def answers_data(answers: Iterable[Answer]) -> list[AnswerData]:
    return [
        {"id": a.id, "text": phrase(a.text), "feedback": phrase(a.feedback), "correct": a.correct}
        for a in answers
    ]


def problem_data(problem: Problem) -> ProblemData:
    return {
        "prompt": prose(problem.prompt),
        "hint": prose(problem.hint),
        "solution": prose(problem.solution),
        "answer": float(problem.answer),
        "decimals": problem.decimals,
        "tolerance": problem.tolerance,
        "inPerCent": problem.asks_for_percentage,
        "slips": [{"value": float(value), "feedback": phrase(text)} for text, value in problem.slips.items()],
    }


def practice_data(lesson: Lesson, exercises: Exercises, seeds: range) -> PracticeData:
    """With the variants of each problem that these seeds give."""
    entry = outline.entry(lesson.name)
    return {
        "lesson": lesson.name,
        "title": entry.title,
        "views": {
            view.id: {
                "title": view.title,
                "href": entry.link(f"view={view.id}"),
                "core": tours.is_core(lesson.name, view.id),
            }
            for view in lesson.views
        },
        "problems": [
            {
                "id": kind.id,
                "title": kind.title,
                "view": kind.view,
                "variants": [problem_data(kind.variant(seed)) for seed in seeds],
            }
            for kind in exercises.problems
        ],
        "derivation": _derivation_data(lesson.name, exercises.derivation),
        "situations": [
            {"view": each.view, "choice": _choice(f"{lesson.name}.{each.id}", "", each.prompt, each.answers)}
            for each in exercises.situations
        ],
    }


def _choice(id: str, label: str, prompt: str, answers: Iterable[Answer]) -> ChoiceData:
    return {"id": id, "label": label, "prompt": phrase(prompt), "answers": answers_data(answers)}


def _derivation_data(lesson: str, derivation: Derivation) -> DerivationData:
    count = len(derivation.steps)
    return {
        "title": derivation.title,
        "view": derivation.view,
        "start": prose(derivation.start),
        "result": prose(derivation.result),
        "steps": [
            {
                "line": _choice(
                    f"{lesson}.derive.{step.id}.line", f"Step {number} of {count}", step.prompt, step.lines
                ),
                "reason": _choice(f"{lesson}.derive.{step.id}.reason", "", "Why is that so?", step.reasons),
            }
            for number, step in enumerate(derivation.steps, 1)
        ],
    }
