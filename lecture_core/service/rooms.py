"""The routes of a vote. Each address holds the room's code, so that a proxy can send a room to one process.

The presenter's key and a phone's name travel in a header, which keeps them out of logs.
"""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial, wraps
from typing import TypeVar

import orjson
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response

from lecture_core.render.frames import display_part, to_json
from lecture_core.service.bodies import first_bytes
from lecture_core.service.tasks import Busy, tasks
from lecture_core.votes.class_picture import class_attempts, class_samples
from lecture_core.votes.contract import ClassPicture, OwnPicture, PhoneView, RoomKeys, Tally
from lecture_core.votes.limits import Refusal
from lecture_core.votes.own_work import own_attempt, own_sample, read_heights
from lecture_core.votes.page import join_page
from lecture_core.votes.polls import ClassWork, Question, new_poll
from lecture_core.votes.rooms import Room, Rooms, new_keys

T = TypeVar("T")
MAX_BYTES = 12_000
#: Seconds for which a phone's request waits for news. Stopping the server waits for these too.
LONGEST_WAIT = 6

rooms = Rooms()


async def keep_sweeping() -> None:
    while True:
        await asyncio.sleep(60)
        rooms.sweep()


def _route(answer: Callable[[Request], Awaitable[object]]) -> Callable[[Request], Awaitable[Response]]:
    @wraps(answer)
    async def respond(request: Request) -> Response:
        try:
            status, content = 200, await answer(request)
        except Refusal as refusal:
            status, content = refusal.status, {"refusal": str(refusal)}
        except Busy:
            status, content = 503, {"refusal": "The server is busy. Try again in a moment."}
        return Response(to_json(content), status, {"Cache-Control": "no-store"}, "application/json")

    return respond


def _caller(request: Request) -> tuple[str, str]:
    """The room's code, and the presenter's key or the phone's name."""
    return request.path_params["code"], request.headers.get("Lab-Token", "")


async def _body(request: Request) -> object:
    try:
        return orjson.loads(await first_bytes(request, MAX_BYTES))
    except ValueError:
        raise Refusal(400, f"The request must be JSON, of up to {MAX_BYTES // 1000} kB.") from None


async def _computed(work: Callable[[], T]) -> T:
    with tasks.waiting_for(object(), work) as task:
        return await task.result


async def serve_join_page(request: Request) -> Response:
    return HTMLResponse(join_page(), headers={"Cache-Control": "no-cache"})


@_route
async def serve_keys(request: Request) -> RoomKeys:
    """Any process can answer this, since it stores nothing."""
    return new_keys()


@_route
async def end_room(request: Request) -> None:
    rooms.end(*_caller(request))


@_route
async def open_poll(request: Request) -> Tally:
    """It opens the room too, if this process does not have it."""
    id, asked = request.path_params["poll"][:40], await _body(request)
    rooms.open(*_caller(request))
    poll = await _computed(partial(new_poll, id, asked))
    room = rooms.as_presenter(*_caller(request))
    room.open(poll)
    return room.tally(room.poll(id))


@_route
async def close_poll(request: Request) -> Tally:
    room = rooms.as_presenter(*_caller(request))
    poll = room.poll(request.path_params["poll"])
    room.close(poll)
    return room.tally(poll)


@_route
async def serve_tally(request: Request) -> Tally:
    room = rooms.as_presenter(*_caller(request))
    return room.tally(room.poll(request.path_params["poll"]))


@_route
async def serve_class_picture(request: Request) -> ClassPicture:
    poll = rooms.as_presenter(*_caller(request)).poll(request.path_params["poll"])
    if not isinstance(poll, ClassWork):
        raise Refusal(400, "A question has no picture.")
    draw, works = class_samples if poll.kind == "samples" else class_attempts, list(poll.works.values())
    shown = await _computed(lambda: display_part(draw(poll.picture, works)))
    return {"charts": shown["charts"], "summary": shown["summary"]}


def _view(room: Room, phone: str) -> PhoneView:
    poll = room.latest
    if poll is None:
        return {"state": "none", "poll": None}
    return {"state": f"{poll.id} {poll.is_open}", "poll": poll.for_phone(phone)}


@_route
async def serve_phone(request: Request) -> PhoneView:
    code, phone = _caller(request)
    room = rooms.as_phone(code, phone)
    if request.query_params.get("state") == _view(room, phone)["state"]:
        with suppress(TimeoutError):
            await asyncio.wait_for(room.news.wait(), LONGEST_WAIT)
    return _view(room, phone)


@_route
async def take_answer(request: Request) -> OwnPicture | None:
    code, phone = _caller(request)
    room, sent = rooms.as_phone(code, phone), await _body(request)
    poll = room.poll(request.path_params["poll"])
    if isinstance(poll, Question):
        poll.choose(phone, sent)
        return None
    assert isinstance(poll, ClassWork)
    poll.require_open()
    if phone in poll.waiting:
        raise Refusal(429, "Your last picture is still being computed.")
    if poll.kind == "samples":
        make = partial(own_sample, poll.page, poll.picture, poll.seed_of(phone))
    else:
        make = partial(own_attempt, poll.page, poll.picture, read_heights(poll.picture, sent))
    poll.waiting.add(phone)
    try:
        async with room.computing:
            work, own = await _computed(make)
    finally:
        poll.waiting.discard(phone)
    poll.take(phone, work)
    return own
