"""Work is graded against what the student saw, also after an upgrade."""

import json
from dataclasses import replace
from random import Random

import numpy as np
import pytest

from lecture_core.labs.homework import catalogue
from lecture_core.labs.homework.assignment import read_file
from lecture_core.labs.homework.earlier import EARLIER
from lecture_core.labs.homework.paper import paper_for
from lecture_core.labs.homework.reports import report_files
from lecture_core.labs.homework.students import Student
from lecture_core.labs.homework.variants import drawn
from lecture_core.teaching.problems import ProblemKind
from tests.support.homework import STORED, assignment_of, graded, hand_in, pinned, released

PROBLEM, QUESTION, DERIVATION, BUILD = (
    "kmm.problem.kappa",
    "kmm.question.wide",
    "kmm.derivation",
    "histogram.build",
)


def unlike_its_release(name, pins):
    versions = catalogue.versions(name)[::-1]
    if len(versions) != len(pins):
        return True
    for exercise, pin in zip(versions, pins, strict=True):
        now = pinned(exercise)
        if exercise.kind == "build":  # solvers differ, so the weights need only pass
            is_same = drawn(exercise, "0").task.judge_weights(np.array(pin["right"])).passed
        else:
            is_same = now["right"] == pytest.approx(pin["right"], abs=1e-5)
        if now["shown"] != pin["shown"] or not is_same:
            return True
    return False


@pytest.mark.slow
def test_every_released_version_of_every_exercise_can_still_be_graded():
    record = released()
    changed = [
        name for name in {*record, *catalogue.current()} if unlike_its_release(name, record.get(name, []))
    ]
    assert not changed, "See labs/homework/earlier.py. Then run `python -m tests.support.homework`."


def test_a_hand_in_of_version_1_keeps_its_marks():
    assignment = read_file((STORED / "assignment-1.toml").read_bytes())
    (student,) = graded(assignment, json.loads((STORED / "hand-in-1.json").read_bytes())).students
    assert [result.points for result in student.results] == [2.5, 0, 4, 5]


def test_no_problem_relies_on_how_this_python_draws(monkeypatch):
    for method in ("_randbelow", "uniform", "gauss", "normalvariate", "shuffle"):
        monkeypatch.setattr(Random, method, None)
    for source, _ in catalogue.current().values():
        if isinstance(source, ProblemKind):
            assert source.variant(0).is_clear


def changed(name):
    source, version = catalogue.current()[name]
    if name == PROBLEM:
        return replace(source, draw=catalogue.current()["kmm.problem.bound"][0].draw), version
    if name == DERIVATION:
        return replace(source, steps=source.steps[1:]), version
    if name == BUILD:
        return replace(source, arguments={**source.arguments, "radius": 0.3505}), version
    return source, version + 1


@pytest.mark.parametrize("name", [PROBLEM, QUESTION, DERIVATION, BUILD])
def test_after_an_upgrade_work_is_marked_as_it_was_seen_or_else_by_hand(name, monkeypatch):
    assignment, (old, _) = assignment_of((name, 3), ("mmd.problem.work", 1)), catalogue.current()[name]
    before = hand_in(assignment, "ada")
    monkeypatch.setitem(catalogue.current(), name, changed(name))
    assert unlike_its_release(name, released()[name])

    grades = graded(assignment, before)
    assert [result.points for result in grades.students[0].results] == [None, 1]
    files = dict(report_files(grades, "/"))
    assert b"ada,1,4,,1," in files["gradebook.csv"]
    assert before["items"][name]["shown"][:12].encode() in files["to-check.html"]

    monkeypatch.setitem(EARLIER, name, (*EARLIER.get(name, ()), old))
    after = hand_in(assignment, "bo")
    assert [each.total for each in graded(assignment, before, after).students] == [4, 4]
    # Whoever had begun keeps the version that they saw.
    resumed, fresh = (paper_for(assignment, Student.named("ada"), work) for work in (before["items"], {}))
    assert resumed["items"][0]["shown"] == before["items"][name]["shown"]
    assert resumed["items"][0]["fingerprint"] != fresh["items"][0]["fingerprint"]


def test_rewording_changes_no_mark(monkeypatch):
    assignment = assignment_of(PROBLEM, QUESTION)
    before = hand_in(assignment, "ada")
    kind, question = (catalogue.current()[name][0] for name in (PROBLEM, QUESTION))
    answers = tuple(replace(each, text=each.text.upper()) for each in reversed(question.answers))
    reworded = replace(kind, draw=lambda random: replace(kind.draw(random), prompt="In 2 other words"))
    monkeypatch.setitem(catalogue.current(), PROBLEM, (reworded, 1))
    monkeypatch.setitem(catalogue.current(), QUESTION, (replace(question, prompt="So?", answers=answers), 1))
    assert graded(assignment, before).students[0].total == 3
    assert not any(unlike_its_release(name, released()[name]) for name in (PROBLEM, QUESTION))


def test_a_problem_that_asks_for_something_else_of_the_same_numbers_fails_the_record(monkeypatch):
    kind = catalogue.current()[PROBLEM][0]
    other = replace(
        kind, draw=lambda random: replace(problem := kind.draw(random), answer=problem.answer + 50)
    )
    monkeypatch.setitem(catalogue.current(), PROBLEM, (other, 1))
    assert unlike_its_release(PROBLEM, released()[PROBLEM])


def test_an_exercise_that_this_release_lacks_is_marked_by_hand(monkeypatch):
    assignment = assignment_of(PROBLEM, QUESTION)
    before = hand_in(assignment, "ada")
    kept = {QUESTION: catalogue.current()[QUESTION]}
    monkeypatch.setattr(catalogue, "current", lambda: kept)
    grades = graded(assignment, before)
    assert [result.points for result in grades.students[0].results] == [None, 1]
    assert b"has no exercise" in dict(report_files(grades, "/"))["to-check.html"]
