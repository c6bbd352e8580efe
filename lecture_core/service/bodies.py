"""Reads a request's body no further than a limit."""

from starlette.requests import Request


async def first_bytes(request: Request, count: int) -> bytes:
    body = b""
    async for chunk in request.stream():
        if len(body := body + chunk) >= count:
            break
    return body[:count]
