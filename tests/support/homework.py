"""Students who do an assignment, and the record of each exercise's released versions.

``python -m tests.support.homework`` adds new exercises and versions to that record. It changes no old one.
"""

import json
from pathlib import Path

from lecture_core.labs.homework import catalogue
from lecture_core.labs.homework.assignment import checked
from lecture_core.labs.homework.collecting import Found
from lecture_core.labs.homework.grading import grade
from lecture_core.labs.homework.paper import paper_for
from lecture_core.labs.homework.students import Student, digest
from lecture_core.labs.homework.variants import drawn, variant_for
from lecture_core.teaching.builds import Build
from lecture_core.teaching.problems import Problem

STORED = Path(__file__).parents[1] / "stored"
_SEEDS = {"problem": 20, "build": 8}
RELEASED = STORED / "homework-exercises.json"


def assignment_of(*exercises, id="week-3", **more):
    """Each exercise is a name, or a name and its points."""
    items = [
        each if isinstance(each, str) else {"exercise": each[0], "points": each[1]} for each in exercises
    ]
    return checked({"version": 1, "id": id, "title": "Week 3", "items": items, **more})


def answers_to(variant, right=True):
    """The right answers, or those of the first usual mistake."""
    task = variant.task
    if isinstance(task, Problem):
        return {"number": f"{task.answer if right else next(iter(task.slips.values())):.{task.decimals}f}"}
    if isinstance(task, Build):
        return {
            "weights": str((task.weights if right else task.weights / task.weights.sum()).round(4).tolist())
        }
    chosen = {
        choice.field: next(id for id, option in choice.options.items() if option.correct == right)
        for step in task
        for choice in step
    }
    return chosen | {f"confirmed {number}": "yes" for number in range(1, len(task))}


def hand_in(assignment, identifier, wrong=(), at="2030-01-01T12:00:00.000Z"):
    """As the page saves it. The exercises in ``wrong`` get a usual mistake."""
    student = Student.named(identifier)
    work = {
        name: {
            "fingerprint": "",
            "answers": answers_to(variant_for(assignment.id, student, name), name not in wrong),
        }
        for name, _ in assignment.items
    }
    paper = paper_for(assignment, student, work)
    items = {
        item["exercise"]: work[item["exercise"]]
        | {"fingerprint": item["fingerprint"], "shown": item["shown"]}
        for item in paper["items"]
    }
    return {
        "format": "covariate-shift-lab hand-in",
        "version": 1,
        "assignment": assignment.id,
        "title": assignment.title,
        "identifier": identifier,
        "check": paper["check"],
        "savedAt": at,
        "items": items,
    }


def encoded(saved):
    return json.dumps(saved, indent=1).encode()


def graded(assignment, *saved):
    return grade(assignment, [Found(f"{place}.json", encoded(each)) for place, each in enumerate(saved)])


def pinned(exercise):
    """What students are shown, and what is right, over some seeds. No wording goes into it."""
    variants = [drawn(exercise, str(seed)) for seed in range(_SEEDS.get(exercise.kind, 2))]
    task = variants[0].task
    if isinstance(task, Problem):
        right = round(sum(place * each.task.answer for place, each in enumerate(variants, 1)), 6)
    elif isinstance(task, Build):
        right = task.weights.round(3).tolist()
    else:
        right = digest(answers_to(variants[0]))
    # A further slip makes a task pass over other samples, though perhaps none of these.
    slips = len(task.slips) if isinstance(task, Build) else 0
    return {"shown": digest([each.fingerprint for each in variants], slips), "right": right}


def released():
    return json.loads(RELEASED.read_text("utf-8"))


if __name__ == "__main__":
    record = released()
    for name in catalogue.current():
        known = record.setdefault(name, [])
        known += map(pinned, catalogue.versions(name)[::-1][len(known) :])
    lines = (f"{json.dumps(name)}: {json.dumps(pins)}" for name, pins in sorted(record.items()))
    RELEASED.write_text("{\n" + ",\n".join(lines) + "\n}\n", "utf-8")
