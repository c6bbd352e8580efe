"""A lesson's page. It is mounted once, and the browser then moves between its views alone."""

from collections.abc import Mapping
from functools import cache

from lecture_core import outline, tours
from lecture_core.render.contract import LessonData, Part, ViewData
from lecture_core.render.controls import control_data, drawings, panel_html
from lecture_core.render.course import course_map
from lecture_core.render.html import render
from lecture_core.render.prose import bullets
from lecture_core.render.reading import exercises_data, question_data, view_text
from lecture_core.teaching.lesson import Lesson
from lecture_core.teaching.links import encode
from lecture_core.teaching.view import AnyView


@cache
def lesson_part(lesson: Lesson) -> Part:
    entry = outline.entry(lesson.name)
    titles = {id: lesson.view(id).title for id in tours.views_in_order(lesson.name)}
    core = {id: title for id, title in titles.items() if tours.is_core(lesson.name, id)}
    html = render(
        "render/templates/lesson.html",
        entry=entry,
        core=core,
        further={id: title for id, title in titles.items() if id not in core},
        opens=lesson.views[0].id,
        references=bullets(lesson.references),
        course_map="" if entry.address else course_map(),
    )
    return {"html": html, "data": lesson_data(lesson)}


def lesson_data(lesson: Lesson, *, is_game: bool = False) -> LessonData:
    """A game has a button to commit in place of *New sample* and *Reset*, and its page brings the text."""
    texts = {view: "" if is_game else view_text(lesson, view) for view in lesson.all_views}
    data = stage_data(lesson, texts, is_game=is_game)
    data["questions"] = [question_data(lesson.name, question) for question in lesson.questions]
    data["exercises"] = exercises_data(lesson, lesson.exercises) if lesson.exercises else None
    return data


def stage_data(lesson: Lesson, texts: Mapping[AnyView, str], *, is_game: bool) -> LessonData:
    """Only these views, each with its text as HTML, and no questions or exercises."""
    return {
        "kind": "lesson",
        "name": lesson.name,
        "address": outline.entry(lesson.name).address,
        "isGame": is_game,
        "views": [_view_data(lesson, view, text, is_game) for view, text in texts.items()],
        "questions": [],
        "exercises": None,
    }


def _view_data(lesson: Lesson, view: AnyView, text: str, is_game: bool) -> ViewData:
    presets, controls = lesson.presets_of(view), view.settings.controls().items()
    # A game's sketch is for one round, and is kept with its result.
    kinds = {} if is_game else drawings(lesson.name, view)
    return {
        "id": view.id,
        "title": view.title,
        "slow": view.slow,
        "controls": {name: control_data(view, control, kinds.get(name)) for name, control in controls},
        "opening": encode(view, view.settings()),
        "presets": {p.id: {"label": p.label, "link": encode(view, p.settings)} for p in presets},
        "html": panel_html(view, presets, is_game),
        "text": text,
    }
