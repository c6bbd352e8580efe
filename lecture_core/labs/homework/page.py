"""The page on which an assignment is made, and done."""

from functools import cache
from itertools import groupby

from lecture_core import outline
from lecture_core.labs.homework import catalogue, hand_in
from lecture_core.labs.homework.assignment import LONGEST, MAX_ITEMS, MAX_POINTS
from lecture_core.labs.homework.students import LONGEST_IDENTIFIER
from lecture_core.labs.homework.typed import LONGEST_NUMBER, LONGEST_PASTE
from lecture_core.render.contract import ExerciseData, ExerciseGroup, Part
from lecture_core.render.html import render
from lecture_core.render.prose import phrase


@cache
def homework_part() -> Part:
    """Students get this too, so it names the exercises and holds nothing of their answers."""
    exercises = (catalogue.versions(name)[0] for name in catalogue.current())
    groups = [
        ExerciseGroup(lesson=title, exercises=list(map(_offered, own)))
        for title, own in groupby(exercises, lambda exercise: exercise.lesson_title)
    ]
    limits = LONGEST | {
        "items": MAX_ITEMS,
        "points": MAX_POINTS,
        "identifier": LONGEST_IDENTIFIER,
        "handIn": hand_in.MAX_BYTES,
        "number": LONGEST_NUMBER,
        "weights": LONGEST_PASTE,
    }
    html = render("labs/homework/templates/page.html", entry=outline.entry("homework"), limits=limits)
    return {"html": html, "data": {"kind": "homework", "groups": groups, "limits": limits}}


def _offered(exercise: catalogue.Exercise) -> ExerciseData:
    kind, points = catalogue.KINDS[exercise.kind]
    return {"exercise": exercise.name, "kind": kind, "title": phrase(exercise.title), "points": points}
