"""What a lecturer writes, such as a tour: read from a TOML file, from JSON or from a link, within limits."""

import base64
import json
import re
import tomllib
import zlib
from contextlib import suppress
from dataclasses import dataclass

import chardet

from lecture_core.tables.delimited import ENCODINGS

#: The most characters that a document may take in a link.
MAX_PACKED = 6000
_DAMAGED = "It is damaged: part of it may have been cut off."
# A comment or a string. The closing marks are optional, so that no match fails and is tried again.
_COMMENT_OR_STRING = re.compile(
    "|".join(
        [
            r"#[^\n]*+",
            r"'''(?:[^']|'(?!''))*+'{0,5}",
            r"'[^'\n]*+'?",
            r'"""(?:[^"\\]|\\.?|"(?!""))*+"{0,5}',
            r'"(?:[^"\\\n]|\\.?)*+"?',
        ]
    ),
    re.DOTALL,
)
# Text that is copied from a page or an email often has no-break spaces, which TOML refuses outside a string.
_TOKEN_OR_HARD_SPACE = re.compile(f"({_COMMENT_OR_STRING.pattern})|\u00a0", re.DOTALL)
# One of TOML's escapes, or else a lone backslash. Before a lower-case letter, \n is the start of \nu or \neq.
_BACKSLASH = re.compile(r'(\\(?:["\\]|[btnfr](?![a-z])|u[0-9A-Fa-f]{4}|U[0-9A-Fa-f]{8}|[ \t\r]*+\n))|\\')
# tomllib cannot be paused, and its time grows as the square of a dotted key's parts. Ours have no such key.
_MAX_KEY_PARTS = 8


@dataclass(frozen=True)
class Reader:
    """Gives the plain data of a document, which its caller then checks. Raises ``refusal`` with the cause."""

    #: With its article: "a tour".
    noun: str
    max_bytes: int
    refusal: type[Exception]

    def toml(self, data: bytes) -> object:
        text = _TOKEN_OR_HARD_SPACE.sub(lambda found: found[1] or " ", self.text(data))
        keys = re.split(r"[=,\n]", _COMMENT_OR_STRING.sub("", text))
        if any(key.count(".") >= _MAX_KEY_PARTS for key in keys):
            raise self._not_text()
        try:
            return tomllib.loads(_COMMENT_OR_STRING.sub(_with_latex_kept, text))
        except (ValueError, RecursionError) as error:
            advice = " Text needs straight quotation marks." if re.search("= *[“‘]", text) else ""
            raise self.refusal(f"It is not valid TOML: {str(error)[:200]}.{advice}") from None

    def json(self, data: bytes) -> object:
        self._check_size(data)
        try:
            return json.loads(data)
        except (ValueError, RecursionError):
            raise self.refusal(_DAMAGED) from None

    def packed(self, data: bytes) -> object:
        if len(data) > MAX_PACKED:
            raise self.refusal(f"It is over the limit of {MAX_PACKED:,} characters.")
        try:
            compressed = base64.urlsafe_b64decode(data + b"==")
            unpacked = zlib.decompressobj().decompress(compressed, self.max_bytes + 1)
        except (ValueError, zlib.error):
            raise self.refusal(_DAMAGED) from None
        return self.json(unpacked)

    def text(self, data: bytes) -> str:
        self._check_size(data)
        if (text := decoded(data)) is None:
            raise self._not_text()
        return text

    def _check_size(self, data: bytes) -> None:
        if len(data) > self.max_bytes:
            raise self.refusal(f"It is over the limit of {self.max_bytes // 1000} kB.")

    def _not_text(self) -> Exception:
        return self.refusal(f"It is not the text of {self.noun}.")


def decoded(data: bytes) -> str | None:
    """None if it is not text."""
    # What the app saves is UTF-8, so that is never left to a guess. Zero bytes are a sign of UTF-16.
    if b"\0" not in data:
        with suppress(UnicodeDecodeError):
            return data.decode("utf-8-sig")
    encoding = chardet.detect(data, include_encodings=ENCODINGS)["encoding"]
    return None if encoding is None else data.decode(encoding, "replace")


def pack(written: object) -> str | None:
    """For a link. None if it is too long for one."""
    data = json.dumps(written, separators=(",", ":"), ensure_ascii=False).encode()
    packed = base64.urlsafe_b64encode(zlib.compress(data, 9)).decode().rstrip("=")
    return packed if len(packed) <= MAX_PACKED else None


def _with_latex_kept(token: re.Match[str]) -> str:
    r"""Between double quotes, TOML would read \theta as a tab and "heta", and would refuse \alpha."""
    if not token[0].startswith('"'):
        return token[0]
    return _BACKSLASH.sub(lambda found: found[1] or r"\\", token[0])
