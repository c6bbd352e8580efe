"""Reading the values of a tour's keys. Each slip is noted, and the rest is kept."""

import re
from collections.abc import Mapping
from textwrap import dedent
from typing import Any

#: In characters.
LONGEST = {
    "link": 2000,
    "title": 100,
    "note": 300,
    "about": 300,
    "question": 100,
    "card": 1500,
    "prompt": 400,
    "option": 150,
    "explanation": 400,
    "answer": 150,
}


def lowered(table: object) -> dict[str, Any]:
    return {str(key).lower(): value for key, value in table.items()} if isinstance(table, dict) else {}


def text(fields: Mapping[str, Any], key: str, slips: list[str], *, keeps_lines: bool = False) -> str:
    value = fields.get(key, "")
    if isinstance(value, list | dict):
        slips.append(f"The {key} must be text, in quotation marks.")
        return ""
    typed = re.sub(r"\r\n?", "\n", str(value).encode(errors="replace").decode())
    typed = re.sub(r"[\x00-\x09\x0b-\x1f\x7f]", " ", typed.expandtabs(4))
    found = dedent(typed).strip() if keeps_lines else " ".join(typed.split())
    if len(found) > LONGEST[key]:
        slips.append(f"The {key} was cut to its limit of {LONGEST[key]:,} characters.")
    return found[: LONGEST[key]].rstrip()


def whole_number(fields: Mapping[str, Any], key: str, most: int, slips: list[str]) -> int:
    """0 if it is not given."""
    value = fields.get(key, 0)
    if isinstance(value, str) and re.fullmatch(r"\s*[0-9]{1,9}\s*", value):
        value = int(value)
    if isinstance(value, int | float) and 0 <= value <= most:
        return round(value)
    slips.append(f"The {key} must be a number up to {most}.")
    return 0


def flag(fields: Mapping[str, Any], key: str, slips: list[str]) -> bool:
    value = str(fields.get(key, False)).strip().lower()
    if value not in ("true", "yes", "1", "false", "no", "0", ""):
        slips.append(f"The {key} must be true or false.")
    return value in ("true", "yes", "1")
