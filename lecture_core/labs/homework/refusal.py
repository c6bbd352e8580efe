"""Input that cannot be used, and text from outside made safe to keep."""

import re


class Refused(ValueError):
    """Its message names the cause, for the lecturer or the student."""


def one_line(text: str) -> str:
    """Without control characters, which a terminal would obey, and without half characters."""
    return " ".join(re.sub(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]", " ", whole(text)).split())


def whole(text: str) -> str:
    """JSON and file names can hold half of a surrogate pair, which cannot be written as UTF-8."""
    return text.encode(errors="replace").decode()
