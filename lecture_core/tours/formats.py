"""A tour as a TOML file, as the browser's JSON, and packed into a link."""

import base64
import json
import re
import tomllib
import zlib

import chardet
import tomlkit

from lecture_core.tables.delimited import ENCODINGS
from lecture_core.tours.tour import Tour, Unreadable, checked

MAX_BYTES = 600_000
MAX_PACKED = 6000
_TOO_LARGE = f"It is over the limit of {MAX_BYTES // 1000} kB."
_DAMAGED = "It is damaged: part of it may have been cut off."
_ENDLESS_KEY = re.compile(r"(?:\.[^.=,\n]{1,40}){60}")  # tomllib's time grows as the square of its parts


def read_file(data: bytes) -> Tour:
    if len(data) > MAX_BYTES:
        raise Unreadable(_TOO_LARGE)
    encoding = chardet.detect(data, include_encodings=ENCODINGS)["encoding"]
    if encoding is None or _ENDLESS_KEY.search(text := data.decode(encoding, "replace")):
        raise Unreadable("It is not the text of a tour.")
    try:
        written = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        curly = " Text needs straight quotation marks." * bool(re.search("= *[“‘]", text))
        raise Unreadable(f"It is not valid TOML: {str(error)[:200]}.{curly}") from None
    return checked(written)


def read_json(data: bytes) -> Tour:
    if len(data) > MAX_BYTES:
        raise Unreadable(_TOO_LARGE)
    try:
        written = json.loads(data)
    except (ValueError, RecursionError):
        raise Unreadable(_DAMAGED) from None
    return checked(written)


def read_packed(data: bytes) -> Tour:
    if len(data) > MAX_PACKED:
        raise Unreadable(f"It is over the limit of {MAX_PACKED:,} characters.")
    try:
        unpacked = zlib.decompressobj().decompress(base64.urlsafe_b64decode(data + b"=="), MAX_BYTES + 1)
    except (ValueError, zlib.error):
        raise Unreadable(_DAMAGED) from None
    return read_json(unpacked)


def as_file(tour: Tour) -> str:
    keys = "# A stop needs a link. It may have a title, a note, a question, controls and minutes.\n"
    return keys + tomlkit.dumps(tour.written())


def as_packed(tour: Tour) -> str | None:
    """None if it is too long for a link."""
    data = json.dumps(tour.written(), separators=(",", ":"), ensure_ascii=False).encode()
    packed = base64.urlsafe_b64encode(zlib.compress(data, 9)).decode().rstrip("=")
    return packed if len(packed) <= MAX_PACKED else None
