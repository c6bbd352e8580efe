"""Further variants of a practice problem, beyond those that a page holds."""

from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from lecture_core import outline
from lecture_core.render.practice import problem_data


async def serve_problem(request: Request) -> Response:
    asked = request.path_params
    kinds = (
        kind
        for lesson in outline.lessons()
        if lesson.name == asked["lesson"] and lesson.exercises
        for kind in lesson.exercises.problems
    )
    kind = next((kind for kind in kinds if kind.id == asked["kind"]), None)
    if kind is None or len(asked["seed"]) > 9 or not asked["seed"].isdecimal():
        return Response("There is no such problem.", 404)
    return JSONResponse(problem_data(kind.for_practice(int(asked["seed"]))))
