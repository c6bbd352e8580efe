"""A view's text, its questions and the lesson's exercises, as the browser needs them."""

from markupsafe import Markup

from lecture_core import outline, tours
from lecture_core.render.contract import ExercisesData, QuestionData
from lecture_core.render.course import prerequisites
from lecture_core.render.html import render
from lecture_core.render.practice import answers_data, practice_data
from lecture_core.render.prose import bullets, instruction_tag, phrase, prose, settings_in_words
from lecture_core.teaching.builds import N_SOURCE, N_TARGET, sample_csv
from lecture_core.teaching.exercises import EXERCISES, Exercises
from lecture_core.teaching.lesson import Lesson, Question
from lecture_core.teaching.links import query
from lecture_core.teaching.problems import VARIANTS
from lecture_core.teaching.view import AnyView


def view_text(lesson: Lesson, view: AnyView) -> str:
    entry = outline.entry(lesson.name)
    further = "Going further" if tours.core_minutes(lesson.name) else "Optional"
    if view.id == EXERCISES and lesson.exercises:
        text = _exercises_html(lesson.exercises)
    else:
        text = prose(lesson.explanations[view.id], lesson.name, view)
    return render(
        "render/templates/view_text.html",
        kind="Core" if tours.is_core(lesson.name, view.id) else further,
        minutes=entry.views[view.id].minutes,
        needs=prerequisites(entry) if view.id == tours.views_in_order(lesson.name)[0] else [],
        text=text,
    )


def question_data(
    lesson: str, question: Question, *, owner: str = "", label: str = "Predict"
) -> QuestionData:
    """``lesson`` has the experiment. ``owner`` is the page that asks, if that is another."""
    name = f"{owner or lesson}.{question.id}"
    return {
        "id": name if question.version == 1 else f"{name}.{question.version}",
        "name": name,
        "lesson": lesson,
        "view": question.view.id,
        "href": outline.entry(lesson).link(query(question.view, question.settings)),
        "point": question.point,
        "says": settings_in_words(question.settings),
        "label": label,
        "core": tours.is_core(lesson, question.view.id),
        "prompt": phrase(question.prompt),
        "answers": answers_data(question.answers),
    }


def exercises_data(lesson: Lesson, exercises: Exercises) -> ExercisesData:
    build = exercises.build
    return {
        "practice": practice_data(lesson, exercises, range(VARIANTS)),
        "moral": phrase(exercises.goal.moral),
        "files": {"sample.csv": sample_csv(build.points), "starter.py": build.starter_script()}
        if build
        else {},
    }


def _exercises_html(exercises: Exercises) -> Markup:
    return render(
        "render/templates/exercises.html",
        prose=prose,
        summary=bullets(exercises.summary),
        method=exercises.method,
        goal=exercises.goal,
        one_way=instruction_tag(exercises.goal.view, exercises.goal.solution),
        build=exercises.build,
        n_source=N_SOURCE,
        n_target=N_TARGET,
    )
