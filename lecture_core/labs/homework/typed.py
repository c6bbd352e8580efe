"""Reads what a student types. Numbers follow ``web/core/numbers.js``: one file of cases tests both."""

import math
import re
import unicodedata
from collections.abc import Callable

from lecture_core.checks import Array
from lecture_core.teaching.builds import Build
from lecture_core.teaching.pasted import read_weights
from lecture_core.teaching.problems import Problem

#: In characters.
LONGEST_NUMBER, LONGEST_PASTE = 60, 20_000

_DIGITS = r"(?:\d{1,3}(?: \d{3})+(?:[.,]\d+)?|[\d.,]*\d[.,]?)(?:e[-+]?\d+)?"
_FACTOR = re.compile(rf"([-+]?) ?({_DIGITS})(?: ?\^ ?[({{]?([-+]?\d+(?:\.\d+)?)[)}}]?)?", re.ASCII)
_MIXED = re.compile(r"([-+]?) ?(\d+) (\d+) ?/ ?(\d+)", re.ASCII)
_PLAIN = str.maketrans("−–⁄÷×·⋅x\ufeff", "--//**** ", "=≈~")
#: A comma may be the decimal mark, or may separate thousands.
_COMMAS: tuple[Callable[[str], str], ...] = (
    lambda digits: digits.replace(",", ".", 1),
    lambda digits: re.sub(r",(?=\d{3}\b)", "", digits),
)


def precision(problem: Problem) -> str:
    places = problem.decimals
    return f"to {places} decimal place{'s' if places > 1 else ''}" if places else "as a whole number"


def read_pasted(text: str, build: Build) -> Array:
    """Raises ``ValueError`` with the cause."""
    if len(text) > LONGEST_PASTE:
        raise ValueError(f"That is over the limit of {LONGEST_PASTE:,} characters. Give the weights alone.")
    return read_weights(text, build.points[0][:, 0])


def readings(typed: str) -> list[float]:
    """Each way to read it, such as 0.25, 0,25, 1/4, 1 1/2, 25%, 15*10^-1 or 1,200. None if it is no
    number."""
    if len(typed) > LONGEST_NUMBER:
        return []
    text = _plain(typed)
    scale = 100 if text.endswith("%") else 1
    values = (_value(re.sub(r" ?%$", "", text), with_comma) / scale for with_comma in _COMMAS)
    return list(dict.fromkeys(filter(math.isfinite, values)))


def _plain(typed: str) -> str:
    # Unicode's plain forms would run these into the digits before them.
    text = re.sub("[¼-¾⅐-⅞]", r" \g<0>", re.sub("[⁺⁻]?[⁰¹²³⁴-⁹]+", r"^\g<0>", typed))
    text = unicodedata.normalize("NFKC", text).lower().replace("**", "^")
    return " ".join(text.translate(_PLAIN).split())


def _value(text: str, with_comma: Callable[[str], str]) -> float:
    try:
        if mixed := _MIXED.fullmatch(text):
            return float(f"{mixed[1]}1") * (float(mixed[2]) + float(mixed[3]) / float(mixed[4]))
        value = 1.0
        for step in re.findall(r"[*/][^*/]*", f"*{text}"):
            if not (factor := _FACTOR.fullmatch(step[1:].strip())):
                return math.nan
            sign, digits, exponent = factor.groups("1")
            number = float(f"{sign}1") * float(with_comma(digits.replace(" ", ""))) ** float(exponent)
            value = value * number if step[0] == "*" else value / number
    except (ValueError, ArithmeticError):
        return math.nan
    return value
