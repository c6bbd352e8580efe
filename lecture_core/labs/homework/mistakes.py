"""What the class got wrong, item by item and mistake by mistake."""

from collections import defaultdict
from typing import NamedTuple

from lecture_core.labs.homework.assignment import Item
from lecture_core.labs.homework.catalogue import Exercise, versions
from lecture_core.labs.homework.grading import Grades
from lecture_core.labs.homework.marking import Mark


class Mistake(NamedTuple):
    number: int
    exercise: Exercise
    #: One student's. Another's may quote other numbers.
    example: Mark
    students: int
    #: The line of a derivation for which a wrong reason was chosen.
    step: str


class ItemSummary(NamedTuple):
    """Of the students whose answers to it were marked here. ``share`` is None if there are none."""

    number: int
    item: Item
    exercise: Exercise | None
    marked: int
    right: int
    unanswered: int
    share: float | None


def commonest_mistakes(grades: Grades) -> list[Mistake]:
    """The commonest first."""
    groups = defaultdict[tuple[int, str], list[Mistake]](list)
    for result in (result for graded in grades.students for result in graded.results):
        for place, mark in enumerate(result.marks):
            if mark.mistake and result.variant:
                step = result.marks[place - 1].prompt if place % 2 else ""
                mistake = Mistake(result.number, result.variant.exercise, mark, 1, step)
                groups[result.number, mark.mistake].append(mistake)
    counted = (group[0]._replace(students=len(group)) for group in groups.values())
    return sorted(counted, key=lambda mistake: (-mistake.students, mistake.number))


def item_summaries(grades: Grades) -> list[ItemSummary]:
    summaries = []
    for number, item in enumerate(grades.assignment.items, 1):
        marked = [marks for graded in grades.students if (marks := graded.results[number - 1].marks)]
        shares = [sum(mark.is_right for mark in marks) / len(marks) for marks in marked]
        unanswered = sum(not any(mark.is_answered for mark in marks) for marks in marked)
        exercise = next(iter(versions(item.exercise)), None)
        share = sum(shares) / len(shares) if shares else None
        summaries.append(ItemSummary(number, item, exercise, len(marked), shares.count(1), unanswered, share))
    return summaries
