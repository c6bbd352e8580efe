"""Scripts and style sheets. Each is packed once, and has its version in its address, so browsers keep it
for good.

Streamlit's own are among them: it would send them unpacked, at four times the size.
"""

import gzip
from functools import cache

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response

from lecture_core.render import libraries
from lecture_core.render.assets import scripts, scripts_path
from lecture_core.service.frames import packed_response

_FOR_GOOD = "public, max-age=31536000, immutable"
_packed: dict[str, bytes] = {}


@cache
def _own() -> dict[str, str]:
    return {f"{scripts_path()}/{name}": source for name, source in scripts().items()}


def pack(path: str) -> bytes | None:
    """None if there is no such file."""
    if path == libraries.PLOTLY_PATH:
        content = libraries.plotly_script()
    elif path in _own():
        content = _own()[path].encode()
    elif path in libraries.streamlit_code():
        content = libraries.streamlit_code()[path].read_bytes()
        if path.endswith(".css"):
            content = libraries.with_fewer_fonts(content.decode()).encode()
    else:
        return None
    _packed[path] = gzip.compress(content, 6)
    return _packed[path]


async def serve_asset(folder: str, request: Request) -> Response:
    path = f"{folder}/{request.path_params['name']}"
    if (packed := _packed.get(path) or await run_in_threadpool(pack, path)) is None:
        return Response("There is no such file.", 404)
    return packed_response(
        request, packed, "text/css" if path.endswith(".css") else "text/javascript", _FOR_GOOD
    )
