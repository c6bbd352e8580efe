"""How people write numbers, dates and missing values. The patterns suit both ``re`` and Arrow."""

import re
from collections.abc import Iterable

from lecture_core.summaries import shortened

#: Starts a cell that a workbook stores as a number, so that 1.234 there is never in doubt.
#: A file cannot imitate it, because this character is removed from all text.
STORED = "\0"

#: What a spreadsheet shows where a formula failed.
ERRORS = ("#N/A", "#NV", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!")
#: Missing in any column.
MISSING = (
    *("", "NA", "N/A", "n/a", "N.A.", "n.a.", "NaN", "nan", "NaT", "<NA>", "NULL", "null", "\\N", "?"),
    *ERRORS,
)
#: Missing among numbers, in any letter case. Among words, "None" or "-" may be a real category.
MISSING_NUMBER = (
    *(word.lower() for word in MISSING),
    *("none", "missing", "-", "--", "–", "—", "−", ".", "..", "..."),
)

GROUP_MARKS = " \u00a0\u202f\u2009'’"
MINUS_SIGNS = "−–‐‑"
UNITS = "%$€£¥₹"


def _number(decimal: str, group: str) -> str:
    grouped = f"[1-9][0-9]{{0,2}}(?:[{group}{GROUP_MARKS}][0-9]{{3}})+"
    lakhs = f"[1-9][0-9]?(?:[{group}][0-9]{{2}})+[{group}][0-9]{{3}}"
    digits = f"(?:[0-9]+|{grouped}|{lakhs})(?:[{decimal}][0-9]*)?|[{decimal}][0-9]+"
    sign = f"[-+{MINUS_SIGNS}]?"
    return f"{sign}(?:(?:{digits})(?:[eE]{sign}[0-9]+)?|(?i:inf|infinity))"


POINT_NUMBER = _number(".", ",")
COMMA_NUMBER = _number(",", ".")
NUMBER = f"{STORED}?(?:-?[{UNITS}] ?)?(?:{POINT_NUMBER}|{COMMA_NUMBER})(?:[{GROUP_MARKS}]?[{UNITS}])?"
#: A negative number as accountants write it, (1.5) or 1.5-. A group holds its size.
OWED = rf"\(([{UNITS}]?[0-9][0-9.,' ]*[{UNITS}]?)\)|([0-9][0-9.,' ]*)-"
#: Digits that a float would spoil: leading zeros, a telephone number, more than it can hold.
CODE = r"0[0-9]+|\+[0-9]{9,}|-?[0-9]{16,}"

_MONTH = r"(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_TIME = r"[0-9]{1,2}:[0-9]{2}(?::[0-9]{2}(?:[.,][0-9]+)?)? ?(?i:am|pm|z|utc|[-+][0-9:]{2,5})?"
_DAY = (
    r"[0-9]{4}[-/.][0-9]{1,2}[-/.][0-9]{1,2}|[0-9]{1,2}[-/.][0-9]{1,2}[-/.](?:[0-9]{4}|[0-9]{2})"
    r"|(?:19|20)[0-9]{2}[-/][01][0-9]"
    f"|(?:[0-9]{{1,2}}[-. ]+)?{_MONTH}[- ][0-9]{{2,4}}|{_MONTH} [0-9]{{1,2}},? [0-9]{{4}}"
)
DATE = f"(?:{_DAY})(?:[T ]{_TIME})?|{_TIME}"


def is_value(cell: str) -> bool:
    """Whether a cell is a number or a date, and so an unlikely name for a column."""
    return len(cell) < 100 and bool(re.fullmatch(NUMBER, cell) or re.fullmatch(DATE, cell))


def is_word(cell: str) -> bool:
    """Whether a cell is neither a value nor a way to say that one is missing."""
    return cell.lower() not in MISSING_NUMBER and not (is_value(cell) or re.fullmatch(OWED, cell))


def quote(cell: object) -> str:
    """A cell or a name, on one line and short enough for a message."""
    text = " ".join(str(cell)[:200].replace(STORED, "").split())
    return f"“{shortened(text, 40)}”"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(cells: Iterable[object]) -> str:
    """The first few, quoted."""
    items = list(cells)
    return ", ".join(map(quote, items[:4])) + (f" and {len(items) - 4:,} more" if len(items) > 4 else "")


def unused_name(name: str, taken: Iterable[object]) -> str:
    """``name``, numbered if it is taken in any letter case."""
    folded = {str(other).casefold() for other in taken}
    candidate, number = name, 1
    while candidate.casefold() in folded:
        number += 1
        candidate = f"{name}_{number}"
    return candidate
