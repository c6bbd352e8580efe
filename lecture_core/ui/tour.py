"""The page of tours, and the route that reads one and writes it out. The server keeps none."""

from functools import cache
from typing import Any

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from lecture_core import outline, tours
from lecture_core.teaching.controls import Numbers
from lecture_core.teaching.markup import plain
from lecture_core.tours import formats
from lecture_core.tours.tour import LONGEST, Unreadable, staged
from lecture_core.ui.assets import asset
from lecture_core.ui.builds import first_bytes
from lecture_core.ui.component import Part
from lecture_core.ui.navigation import show
from lecture_core.ui.parts import heading

_READERS = {"file": formats.read_file, "json": formats.read_json, "link": formats.read_packed}


def show_tours() -> None:
    show(outline.entry("tour"), tours_part())


@cache
def tours_part() -> Part:
    controls, questions = {}, {}
    for stop in tours.built_in("everything").stops:
        if stop.picture and (lesson := staged(stop.page.name)):
            own = stop.picture.view.settings.controls().items()
            labels = {name: plain(each.label) for name, each in own if not isinstance(each, Numbers)}
            controls[f"{lesson.name}.{stop.view}"] = labels
            questions[lesson.name] = {question.id: plain(question.prompt) for question in lesson.questions}
    data = {"controls": controls, "questions": questions, "longest": LONGEST}
    return Part("tours", heading(outline.entry("tour")) + asset("tours.html"), data)


async def serve_tour(request: Request) -> Response:
    if (form := request.path_params["form"]) not in _READERS:
        return Response("A tour comes as a file, json or a link.", 404)
    return JSONResponse(
        await run_in_threadpool(_read, form, await first_bytes(request, formats.MAX_BYTES + 1))
    )


def _read(form: str, data: bytes) -> dict[str, Any]:
    try:
        tour = _READERS[form](data)
    except Unreadable as cause:
        return {"refusal": str(cause)}
    return {
        "tour": tour.written(),
        "faults": tour.faults,
        "file": formats.as_file(tour),
        "packed": formats.as_packed(tour),
    }
