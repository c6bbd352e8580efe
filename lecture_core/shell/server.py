"""What the server does beside pages: it serves scripts and frames, and warms up for the first visitor."""

import asyncio
import gc
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from functools import partial
from importlib import import_module

import streamlit as st
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Match, Route
from starlette.types import ASGIApp, Receive, Scope, Send

from lecture_core.labs.your_data.page import upload_quota
from lecture_core.outline import entries, lessons
from lecture_core.render.libraries import PLOTLY_PATH
from lecture_core.service import assets, rooms
from lecture_core.service.builds import serve_build
from lecture_core.service.frames import serve_commit, serve_frame
from lecture_core.service.homework import serve_assignment, serve_paper
from lecture_core.service.problems import serve_problem
from lecture_core.service.saving import serve_links_to_save, serve_part, serve_single_file
from lecture_core.service.share import serve_share
from lecture_core.service.tours import serve_material, serve_tour
from lecture_core.shell import internals
from lecture_core.tables import MAX_BYTES


class _Route(Route):
    """A route under ``server.baseUrlPath``, which is not yet read when the app is made."""

    def matches(self, scope: Scope) -> tuple[Match, Scope]:
        prefix = f"/{str(st.get_option('server.baseUrlPath')).strip('/')}".rstrip("/")
        root = scope.get("root_path", "") + prefix
        if not scope["path"].startswith(f"{root}/"):
            return Match.NONE, {}
        return super().matches({**scope, "root_path": root})


def _asset_route(folder: str) -> Route:
    return _Route(f"/{folder}/{{name:path}}", partial(assets.serve_asset, folder))


def _pack_streamlits_code(app: ASGIApp) -> ASGIApp:
    """A middleware, since an app may have no route of its own under /static."""
    ours = [_asset_route("static/js"), _asset_route("static/css")]

    async def respond(scope: Scope, receive: Receive, send: Send) -> None:
        for route in ours if scope["type"] == "http" else ():
            match, found = route.matches(scope)
            if match is Match.FULL:
                return await route.handle({**scope, **found}, receive, send)
        return await app(scope, receive, send)

    return respond


MIDDLEWARE = [Middleware(_pack_streamlits_code)]


async def _page(request: Request) -> Response:
    return HTMLResponse(internals.shell(), headers={"Cache-Control": "no-cache"})


def routes() -> list[Route]:
    return [
        _Route("/lab-frames/{lesson}", serve_frame),
        _Route("/lab-commits", serve_commit, methods=["POST"]),
        _Route("/lab-builds/{lesson}", serve_build, methods=["POST"]),
        _Route("/lab-problems/{lesson}/{kind}/{seed}", serve_problem),
        _Route("/lab-tours/{form}", serve_tour, methods=["POST"]),
        _Route("/lab-assignments/{form}", serve_assignment, methods=["POST"]),
        _Route("/lab-homework", serve_paper, methods=["POST"]),
        _Route("/lab-parts/{lesson}", serve_part),
        _Route("/lab-single-file", serve_single_file),
        _Route("/lab-single-file/{lesson}", serve_links_to_save),
        _Route("/lab-share", serve_share),
        _Route("/lab-material", serve_material, methods=["POST"]),
        _Route("/join", rooms.serve_join_page),
        _Route("/lab-rooms", rooms.serve_keys, methods=["POST"]),
        _Route("/lab-rooms/{code}", rooms.serve_phone),
        _Route("/lab-rooms/{code}/end", rooms.end_room, methods=["POST"]),
        _Route("/lab-rooms/{code}/{poll}/open", rooms.open_poll, methods=["POST"]),
        _Route("/lab-rooms/{code}/{poll}/close", rooms.close_poll, methods=["POST"]),
        _Route("/lab-rooms/{code}/{poll}/answer", rooms.take_answer, methods=["POST"]),
        _Route("/lab-rooms/{code}/{poll}/tally", rooms.serve_tally),
        _Route("/lab-rooms/{code}/{poll}/picture", rooms.serve_class_picture),
        _asset_route("lab-assets"),
        *(_Route(f"/{entry.address}", _page) for entry in entries()),
    ]


@asynccontextmanager
async def lifespan(app: object) -> AsyncIterator[None]:
    internals.check()
    internals.answer_without_delay()
    internals.keep_uploads_in_memory(2 * MAX_BYTES)
    import_module("cvxpy")
    lessons()
    for path in (PLOTLY_PATH, *internals.first_files()):
        assets.pack(path)
    # Frozen, the libraries' objects are not walked by each full garbage collection.
    gc.freeze()
    # A quick frame gives up the interpreter at most NumPy calls. Beside a study it would wait 5 ms each time.
    sys.setswitchinterval(0.0005)
    sweeping = asyncio.gather(upload_quota.keep_sweeping(), rooms.keep_sweeping())
    yield
    sweeping.cancel()
    with suppress(asyncio.CancelledError):
        await sweeping
