"""The page on which tours are chosen, edited and shared."""

from functools import cache

from lecture_core import outline, tours
from lecture_core.render.contract import Part
from lecture_core.render.html import render
from lecture_core.teaching.controls import Numbers
from lecture_core.teaching.markup import plain
from lecture_core.tours.fields import LONGEST


@cache
def tours_part() -> Part:
    controls, questions = {}, {}
    for stop in tours.built_in("everything").stops:
        if stop.picture and (lesson := outline.staged(stop.page.name)):
            own = stop.picture.view.settings.controls().items()
            labels = {name: plain(each.label) for name, each in own if not isinstance(each, Numbers)}
            controls[f"{lesson.name}.{stop.view}"] = labels
            questions[lesson.name] = {question.id: plain(question.prompt) for question in lesson.questions}
    html = render("labs/tour/page.html", entry=outline.entry("tour"))
    return {
        "html": html,
        "data": {"kind": "tours", "controls": controls, "questions": questions, "longest": LONGEST},
    }
