"""One view as a single file. The browser fetches its frames as it does any others, and puts them in."""

import gzip
from base64 import b64encode
from functools import cache

from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from lecture_core import outline
from lecture_core.teaching.links import decode
from lecture_core.ui import internals
from lecture_core.ui.assets import plotly_script, scripts
from lecture_core.ui.export import shell
from lecture_core.ui.export.pictures import distinct_links, packs_of_view, sweep
from lecture_core.ui.frames import packed_response


def _inline(kind: str, content: bytes) -> str:
    return f"data:{kind};base64,{b64encode(content).decode()}"


@cache
def _packed_page() -> bytes:
    # A module at a data: address has no folder, so its imports go by name.
    modules = {
        f"lab/{name}": _inline("text/javascript", source.replace('from "./', 'from "lab/').encode())
        for name, source in scripts().items()
    }
    styles = shell.style_sheet(lambda name: _inline("font/woff2", internals.font(name)))
    head = f'<style>{styles}</style><script type="importmap">{shell.in_script({"imports": modules})}</script>'
    libraries = {"plotly": plotly_script(), "katex": internals.katex_script()}
    host = {name: _inline("text/javascript", script) for name, script in libraries.items()}
    return gzip.compress(shell.page(outline.entry("start"), head, "lab/copy.js", host).encode(), 4)


def serve_spare_page(request: Request) -> Response:
    return packed_response(request, _packed_page(), "text/plain", "no-store")


def serve_spare_links(request: Request) -> Response:
    if (lesson := outline.lesson(request.path_params["lesson"])) is None:
        return Response("There is no such lesson.", 404)
    picture = decode(lesson, request.query_params)
    packs = [
        sweep(picture, request.query_params.getlist("control")),
        *packs_of_view(lesson, picture.view, sweeps_text=False),
    ]
    return JSONResponse([link for pack in distinct_links(lesson, packs) for link in pack])
