"""Grades a class: every mark is computed again from the raw answers and the lecturer's own assignment."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple

from lecture_core.labs.homework.assignment import Assignment, Item
from lecture_core.labs.homework.collecting import Found
from lecture_core.labs.homework.hand_in import HandIn, read_hand_in
from lecture_core.labs.homework.marking import Mark, marks_for
from lecture_core.labs.homework.refusal import Refused
from lecture_core.labs.homework.students import Student
from lecture_core.labs.homework.variants import Variant, variant_for

_NO_SUCH_EXERCISE = "This version of the course has no such exercise, so they may never have seen it."


@dataclass(frozen=True)
class Result:
    """``variant`` is what this release gives the student. Only in the state "marked" did they see it."""

    number: int
    item: Item
    state: Literal["marked", "by hand", "missing", "copied"]
    variant: Variant | None
    marks: tuple[Mark, ...] = ()

    @property
    def points(self) -> float | None:
        """None until it has been marked by hand."""
        if self.state == "by hand":
            return None
        share = sum(mark.is_right for mark in self.marks) / len(self.marks) if self.marks else 0
        return round(share * self.item.points, 2)


@dataclass(frozen=True)
class Graded:
    hand_in: HandIn
    results: tuple[Result, ...]
    #: What the lecturer should look at.
    notes: tuple[str, ...]

    @property
    def total(self) -> float:
        return round(sum(result.points or 0 for result in self.results), 2)


class LeftOut(NamedTuple):
    file: str
    cause: str


class Grades(NamedTuple):
    assignment: Assignment
    students: list[Graded]
    left_out: list[LeftOut]


def grade(assignment: Assignment, files: Iterable[Found]) -> Grades:
    by_student, left_out = defaultdict[str, list[HandIn]](list), []
    for name, data, refusal in files:
        try:
            if refusal:
                raise Refused(refusal)
            hand_in = read_hand_in(name, data, assignment)
            by_student[hand_in.student.key].append(hand_in)
        except Refused as error:
            left_out.append(LeftOut(name, str(error)))

    claims = defaultdict[str, dict[str, Student]](dict)
    for key, hand_ins in by_student.items():
        for work in (work for hand_in in hand_ins for work in hand_in.work.values()):
            claims[work["fingerprint"]][key] = hand_ins[0].student

    students = []
    for _, hand_ins in sorted(by_student.items()):
        last, *others = sorted(hand_ins, key=lambda hand_in: hand_in.saved_at, reverse=True)
        notes = []
        for other in others:
            how = "with the same answers" if other.work == last.work else "with other answers"
            cause = (
                f"It is a second file from “{last.student.identifier}”, {how}. The one saved last "
                f"counts: {last.file}."
            )
            left_out.append(LeftOut(other.file, cause))
            notes.append(f"Also handed in {other.file}, {how}.")
        students.append(_graded(assignment, last, claims, notes))
    return Grades(assignment, students, left_out)


def _graded(
    assignment: Assignment, hand_in: HandIn, claims: Mapping[str, Mapping[str, Student]], notes: list[str]
) -> Graded:
    results = []
    for number, item in enumerate(assignment.items, 1):
        work = hand_in.work.get(item.exercise)
        fingerprint = work["fingerprint"] if work else ""
        variant = variant_for(assignment.id, hand_in.student, item.exercise, fingerprint)
        if work is None:
            results.append(Result(number, item, "missing", variant))
            why = "They may have had an earlier link." if variant else _NO_SUCH_EXERCISE
            notes.append(f"Item {number} is not in the file, and has 0. {why}")
        elif variant and variant.fingerprint == fingerprint:
            results.append(
                Result(number, item, "marked", variant, tuple(marks_for(variant, work["answers"])))
            )
        elif not any(answer.strip() for answer in work["answers"].values()):
            results.append(Result(number, item, "marked", None, (Mark(is_answered=False),)))
        elif owner := _owner(assignment, item, fingerprint, claims[fingerprint].values()):
            results.append(Result(number, item, "copied", variant))
            notes.append(f"Item {number} was taken from the file of “{owner.identifier}”, and has 0.")
        else:
            results.append(Result(number, item, "by hand", variant))
            notes.append(f"Item {number} must be marked by hand, and is not in the total.")
    if extra := sorted(hand_in.work.keys() - {item.exercise for item in assignment.items}):
        notes.append(f"Not in the assignment, and ignored: {', '.join(extra)}.")
    return Graded(hand_in, tuple(results), tuple(notes))


def _owner(
    assignment: Assignment, item: Item, fingerprint: str, claimants: Iterable[Student]
) -> Student | None:
    """The classmate whose variant this is. No two students share a fingerprint, even with equal numbers."""
    for student in claimants:
        variant = variant_for(assignment.id, student, item.exercise, fingerprint)
        if variant and variant.fingerprint == fingerprint:
            return student
    return None
