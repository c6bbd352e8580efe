"""The QR code of a link, which is made here and not by an outside service."""

from functools import lru_cache
from ipaddress import ip_address
from urllib.parse import urlsplit

import segno
from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from lecture_core.render.assets import MAX_QR_BYTES
from lecture_core.render.contract import QrCode
from lecture_core.teaching.markup import inline


async def serve_share(request: Request) -> Response:
    link = request.query_params.get("link", "")
    if not 0 < len(link.encode()) <= MAX_QR_BYTES:
        return Response(f"A QR code is made for a link of 1 to {MAX_QR_BYTES:,} bytes.", 400)
    try:
        warning = inline(reach_warning(link) or "")
    except ValueError:
        return Response("That is not an address.", 400)
    return JSONResponse(QrCode(image=_qr_code(link), warning=warning))


@lru_cache(maxsize=32)
def _qr_code(link: str) -> str:
    # Any mask can be read. Trying all eight would hold up the server for a tenth of a second.
    return segno.make(link, error="l", micro=False, mask=2).png_data_uri(scale=8, light="white")


def reach_warning(link: str) -> str | None:
    """Why a student's phone might not reach this address, if there is a reason to see in it."""
    host = urlsplit(link).hostname or ""
    try:
        address = ip_address(host)
        own, nearby = address.is_loopback or address.is_unspecified, not address.is_global
    except ValueError:
        own = host == "localhost" or host.endswith(".localhost")
        nearby = "." not in host or host.endswith((".local", ".lan", ".internal", ".home.arpa"))
    if own:
        return (
            "**Students cannot reach this address:** it means “this computer”. Start the app with "
            "`--server.address 0.0.0.0`, and open it by this computer's network address."
        )
    return "This address works only on the same network, so phones must join it first." if nearby else None
