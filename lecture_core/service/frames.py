"""The route from a link to its frame.

The answer is the frame as JSON. If it takes a while, a browser that accepts ``text/event-stream`` gets
reports of progress and then the frame; by closing that stream it stops waiting.
"""

import gzip
from collections.abc import AsyncGenerator, AsyncIterator, Callable, Hashable
from contextlib import aclosing

from cachetools import LRUCache
from starlette.requests import Request
from starlette.responses import Response, StreamingResponse

from lecture_core.labs.challenge.game import GAME
from lecture_core.labs.challenge.page import truth_frame
from lecture_core.outline import staged
from lecture_core.render.contract import Frame, Report
from lecture_core.render.frames import frame, frame_to_show, settings_part, to_json
from lecture_core.service.tasks import Busy, busy_response, tasks
from lecture_core.teaching.lesson import Lesson
from lecture_core.teaching.links import Picture, decode

CACHE_BYTES = 64 * 2**20
_STREAM = "text/event-stream"
_Maker = Callable[[Lesson, Picture], Frame]

#: Frames as JSON, packed with gzip.
finished: LRUCache[Hashable, bytes] = LRUCache(CACHE_BYTES, getsizeof=len)


async def serve_frame(request: Request) -> Response:
    lesson = staged(request.path_params["lesson"])
    make = frame if request.headers.get("Purpose") == "save" else frame_to_show
    return await respond(request, lesson, make) if lesson else Response("There is no such lesson.", 404)


async def serve_commit(request: Request) -> Response:
    """It takes a POST, so that no link and no fetching ahead can reveal a round of the challenge."""
    return await respond(request, GAME, truth_frame)


async def respond(request: Request, lesson: Lesson, make: _Maker) -> Response:
    """Answer with the frame that ``make`` gives for the request's link."""
    picture = decode(lesson, request.query_params)
    is_prefetch = request.headers.get("Purpose") == "prefetch"
    updates = _updates(request, lesson, picture, make, is_prefetch)
    try:
        if is_prefetch:
            tasks.admit_prefetch()
        async for update in updates:
            if isinstance(update, bytes):
                return packed_response(request, update, "application/json", "no-store")
            if _STREAM in request.headers.get("Accept", ""):
                headers = {"Cache-Control": "no-store", "X-Accel-Buffering": "no"}
                return StreamingResponse(_events(update, updates), 200, headers, _STREAM)
    except Busy:
        if not is_prefetch:
            return busy_response()
    return Response(status_code=204)


def packed_response(request: Request, packed: bytes, kind: str, caching: str) -> Response:
    """For content that was packed once. Streamlit would pack it again for each student."""
    headers = {"Cache-Control": caching, "Vary": "Accept-Encoding"}
    if "gzip" not in request.headers.get("Accept-Encoding", ""):
        return Response(gzip.decompress(packed), 200, headers, kind)
    return Response(packed, 200, headers | {"Content-Encoding": "gzip"}, kind)


async def _updates(
    request: Request, lesson: Lesson, picture: Picture, make: _Maker, is_prefetch: bool
) -> AsyncGenerator[Report | bytes]:
    """Reports of progress for as long as the browser stays, and then the packed frame."""

    def compute() -> tuple[bytes, bool]:
        made = make(lesson, picture)
        return gzip.compress(to_json(made), 2, mtime=0), "failed" in made

    key = make, picture
    packed = finished.get(key)
    if packed is None:
        with tasks.waiting_for(key, compute, is_prefetch) as task:
            settings = None
            while await task.is_running():
                if await request.is_disconnected():
                    return
                settings = settings or settings_part(lesson, picture)
                yield {**settings, "progress": task.progress}
            packed, failed = task.result.result()
            if not failed:  # a failure may pass, as a lack of memory does
                finished[key] = packed
    yield packed


async def _events(first: Report, updates: AsyncGenerator[Report | bytes]) -> AsyncIterator[bytes]:
    async with aclosing(updates):
        yield b"data: %s\n\n" % to_json(first)
        async for update in updates:
            yield b"data: %s\n\n" % (
                gzip.decompress(update) if isinstance(update, bytes) else to_json(update)
            )
