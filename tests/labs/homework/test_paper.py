"""What a student's browser is sent, and what it could get from the other routes."""

import json
from dataclasses import replace
from itertools import chain

import pytest

from lecture_core.labs.homework import catalogue
from lecture_core.labs.homework.page import homework_part
from lecture_core.labs.homework.paper import paper_for
from lecture_core.labs.homework.reports import standalone
from lecture_core.labs.homework.students import Student
from lecture_core.labs.homework.variants import drawn, variant_for
from lecture_core.labs.review.page import review_part
from lecture_core.render.prose import prose
from lecture_core.teaching.practice import Derivation, Situation
from lecture_core.teaching.problems import VARIANTS, Problem, ProblemKind
from tests.support.homework import answers_to, assignment_of
from tests.support.routes import ask

ADA = Student.named("ada")


def post(assignment, identifier="ada", work=None):
    body = {"packed": assignment.as_packed(), "identifier": identifier, "work": work or {}}
    return ask("/lab-homework", "POST", body=json.dumps(body).encode())


def with_another_key(source):
    """The same exercise to look at, with other answers and other feedback."""

    def turned(answers):
        return tuple(
            replace(each, correct=answers[place - 1].correct, feedback="other")
            for place, each in reversed(list(enumerate(answers)))
        )

    def draw(random):
        problem = source.draw(random)
        slips = {f"other {text}": value + 7 for text, value in problem.slips.items()}
        return replace(problem, answer=problem.answer + 7, slips=slips, solution="other", hint="other")

    if isinstance(source, ProblemKind):
        return replace(source, draw=draw)
    if isinstance(source, Situation):
        return replace(source, answers=turned(source.answers))
    if isinstance(source, Derivation):
        steps = tuple(replace(s, lines=turned(s.lines), reasons=turned(s.reasons)) for s in source.steps)
        return replace(source, steps=steps, result="other")
    return source


@pytest.mark.parametrize("lesson", ["kmm", pytest.param("", marks=pytest.mark.slow, id="all")])
def test_no_byte_that_is_sent_depends_on_the_answer_key(lesson, monkeypatch):
    for name, (source, version) in list(catalogue.current().items()):
        if not name.startswith(lesson) or name.endswith(".build"):
            continue
        assignment = assignment_of(name)
        answers = answers_to(variant_for(assignment.id, ADA, name))
        work = {name: {"fingerprint": "", "answers": answers}}
        before = paper_for(assignment, ADA, work)
        monkeypatch.setitem(catalogue.current(), name, (with_another_key(source), version))
        assert answers_to(variant_for(assignment.id, ADA, name)) != answers
        assert paper_for(assignment, ADA, work) == before, name
    if not lesson:
        monkeypatch.undo()
        before = homework_part.__wrapped__()
        for name, (source, version) in list(catalogue.current().items()):
            monkeypatch.setitem(catalogue.current(), name, (with_another_key(source), version))
        assert homework_part.__wrapped__() == before


def test_pasted_weights_get_no_verdict():
    assignment = assignment_of("histogram.build")
    right = variant_for(assignment.id, ADA, "histogram.build").task.weights.round(3)
    wrong = [right[0], *[9] * 38, right[-1]]
    first, second = (
        post(
            assignment,
            work={"histogram.build": {"fingerprint": "", "answers": {"weights": " ".join(map(str, w))}}},
        )
        for w in (right, wrong)
    )
    assert first.json["items"][0]["isRead"]
    assert first.body == second.body


def test_the_right_option_is_in_every_place_equally_often():
    places = [
        [
            option.correct
            for option in drawn(catalogue.versions("kmm.question.wide")[0], str(seed))
            .task[0][0]
            .options.values()
        ].index(True)
        for seed in range(600)
    ]
    assert all(160 < places.count(place) < 240 for place in range(3))


def test_a_step_is_sent_only_when_those_before_it_are_locked_right_or_wrong():
    assignment = assignment_of("kmm.derivation")
    wrong = answers_to(variant_for(assignment.id, ADA, "kmm.derivation"), right=False)

    def sent(*without):
        answers = {field: answer for field, answer in wrong.items() if field not in without}
        return post(assignment, work={"kmm.derivation": {"fingerprint": "", "answers": answers}})

    assert len(sent().json["items"][0]["steps"]) == 5
    assert len(sent("confirmed 3").json["items"][0]["steps"]) == 3
    assert b"in terms of the kernel" in sent("confirmed 2").body
    assert b"in terms of the kernel" not in sent("line 1").body


def test_numbers_depend_on_the_student_and_the_assignment_but_not_on_its_other_items():
    def sample(assignment, identifier):
        return post(assignment, identifier).json["items"][-1]["files"]["sample.csv"]

    alone = assignment_of("histogram.build")
    edited = assignment_of("kmm.derivation", ("histogram.build", 9), title="Renamed")
    assert sample(alone, "ada") == sample(edited, " ADA ")
    assert (
        sample(alone, "bo") != sample(alone, "ada") != sample(assignment_of("histogram.build", id="2"), "ada")
    )


@pytest.mark.parametrize(
    "body", [b"", b"[]", b"[" * 9999, b'{"packed": "x", "identifier": "a", "work": 1}'], ids=range(4)
)
def test_a_bad_request_is_refused_with_a_cause(body):
    assert ask("/lab-homework", "POST", body=body or b" ").json["refusal"]


@pytest.mark.slow
def test_no_page_or_route_has_the_solution_of_a_homework_variant():
    exam = {
        variant["prompt"]
        for topic in review_part()["data"]["topics"]
        for kind in topic["problems"]
        for variant in kind["variants"]
    }
    for name, (kind, _) in catalogue.current().items():
        if isinstance(kind, ProblemKind):
            own = {kind.for_homework(str(seed)).prompt for seed in range(100)}
            public = chain(map(kind.variant, range(VARIANTS)), map(kind.for_practice, range(100)))
            assert len(own) >= 15, name
            assert not own & {problem.prompt for problem in public}, name
            assert not exam & {prose(prompt) for prompt in sorted(own)[::5]}, name
    kind = catalogue.current()["kmm.problem.work"][0]
    served = {ask(f"/lab-problems/kmm/work/{seed}").json["prompt"] for seed in range(100)}
    assert not served & {prose(kind.for_homework(str(seed)).prompt) for seed in range(200)}


@pytest.mark.slow
def test_every_formula_can_be_set_in_the_feedback():
    for name in catalogue.current():
        variant = drawn(catalogue.versions(name)[0], "0")
        texts, task = [variant.text, variant.exercise.title], variant.task
        if isinstance(task, Problem):
            texts += [task.solution, *task.slips]
        elif isinstance(task, tuple):
            for choice in chain(*task):
                texts += [choice.prompt, *(f"{a.text}\n\n{a.feedback}" for a in choice.options.values())]
        for html in map(standalone, texts):
            assert not any(left in html for left in ("\\", "<mi>&</mi>", "<a ")), (name, html)
