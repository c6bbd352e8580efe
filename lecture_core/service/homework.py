"""The routes that read an assignment, and give a student their paper. The server keeps neither."""

from collections.abc import Callable

from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from lecture_core.labs.homework import assignment, hand_in
from lecture_core.labs.homework.paper import paper_for
from lecture_core.labs.homework.refusal import Refused
from lecture_core.labs.homework.students import Student
from lecture_core.render.contract import AssignmentReading, HomeworkRefusal, Paper
from lecture_core.service.bodies import first_bytes
from lecture_core.service.tasks import tasks
from lecture_core.teaching.documents import Reader

_READERS = {"file": assignment.read_file, "json": assignment.read_json, "link": assignment.read_packed}
_REQUEST = Reader("a request", hand_in.MAX_BYTES, Refused)


async def serve_assignment(request: Request) -> Response:
    if (form := request.path_params["form"]) not in _READERS:
        return Response("An assignment comes as a file, json or a link.", 404)
    data = await first_bytes(request, assignment.MAX_BYTES + 1)
    return await tasks.respond(request, lambda: _answer(lambda: _reading(_READERS[form](data))))


async def serve_paper(request: Request) -> Response:
    """By POST, so that the identifier is in no address and no log."""
    data = await first_bytes(request, _REQUEST.max_bytes + 1)
    return await tasks.respond(request, lambda: _answer(lambda: _paper(data)))


def _answer(work: Callable[[], AssignmentReading | Paper]) -> Response:
    try:
        return JSONResponse(work())
    except Refused as cause:
        return JSONResponse(HomeworkRefusal(refusal=str(cause)))


def _reading(read: assignment.Assignment) -> AssignmentReading:
    return {
        "assignment": read.written(),
        "faults": read.faults,
        "file": read.as_file(),
        "packed": read.as_packed(),
    }


def _paper(data: bytes) -> Paper:
    match _REQUEST.json(data):
        case {"packed": str(packed), "identifier": str(identifier), "work": work}:
            read = assignment.read_packed(packed.encode(errors="replace"))
            return paper_for(read, Student.named(identifier), hand_in.read_work(work))
    raise Refused("The request needs an assignment, an identifier and the work so far.")
