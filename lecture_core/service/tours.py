"""The routes that read a tour and write it out, and that set a stop's Markdown. The server keeps none."""

import orjson
from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from lecture_core.render.contract import TourReading, TourRefusal
from lecture_core.render.material import material_data, rendered
from lecture_core.service.bodies import first_bytes
from lecture_core.service.tasks import tasks
from lecture_core.tours import formats
from lecture_core.tours.fields import lowered
from lecture_core.tours.material import read_material
from lecture_core.tours.tour import Unreadable

_MAX_MATERIAL_BYTES = 30_000
_READERS = {"file": formats.read_file, "json": formats.read_json, "link": formats.read_packed}


async def serve_tour(request: Request) -> Response:
    if (form := request.path_params["form"]) not in _READERS:
        return Response("A tour comes as a file, json or a link.", 404)
    data = await first_bytes(request, formats.MAX_BYTES + 1)
    return await tasks.respond(request, lambda: JSONResponse(_read(form, data)))


async def serve_material(request: Request) -> Response:
    try:
        fields = lowered(orjson.loads(await first_bytes(request, _MAX_MATERIAL_BYTES)))
    except ValueError:
        return Response(f"A stop comes as JSON, of up to {_MAX_MATERIAL_BYTES // 1000} kB.", 400)
    return await tasks.respond(
        request, lambda: JSONResponse(rendered(material_data(read_material(fields, []))))
    )


def _read(form: str, data: bytes) -> TourReading | TourRefusal:
    try:
        tour = _READERS[form](data)
    except Unreadable as cause:
        return {"refusal": str(cause)}
    return {
        "tour": tour.written(),
        "faults": list(tour.faults),
        "file": formats.as_file(tour),
        "packed": formats.as_packed(tour),
    }
