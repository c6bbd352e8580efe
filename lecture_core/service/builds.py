"""The route that judges pasted weights. They are read as numbers, and are neither run nor kept."""

from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from lecture_core import outline
from lecture_core.render.contract import BuildVerdict
from lecture_core.render.frames import charts_part
from lecture_core.service.bodies import first_bytes
from lecture_core.service.tasks import tasks
from lecture_core.teaching.builds import Build, Verdict
from lecture_core.teaching.documents import decoded

MAX_BYTES = 20_000


async def serve_build(request: Request) -> Response:
    lesson = outline.lesson(request.path_params["lesson"])
    if not (lesson and lesson.exercises and lesson.exercises.build):
        return Response("That lesson has no method to build.", 404)
    build = lesson.exercises.build
    data = await first_bytes(request, MAX_BYTES + 1)
    return await tasks.respond(request, lambda: _verdict_response(judge(build, data)))


def _verdict_response(verdict: Verdict) -> Response:
    charts = charts_part([verdict.chart] if verdict.chart else [])
    return JSONResponse(BuildVerdict(passed=verdict.passed, message=verdict.message, charts=charts))


def judge(build: Build, data: bytes) -> Verdict:
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        return Verdict(
            False, "That is a workbook. Copy the column of weights and paste it, or save it as CSV."
        )
    if len(data) > MAX_BYTES:
        return Verdict(False, f"That is over the limit of {MAX_BYTES // 1000} kB. Give the weights alone.")
    if (text := decoded(data)) is None:
        return Verdict(False, "That is not text. Paste the weights, or save them as CSV.")
    return build.judge(text)
