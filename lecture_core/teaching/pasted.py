"""Reads weights as Python, R or a spreadsheet prints them. Knowing their count settles most doubts."""

import csv
import re

import numpy as np

from lecture_core.checks import Array

_NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)(e[-+]?\d+)?", re.IGNORECASE)
_AROUND = re.compile(
    r"""
      ^[ ]*(>|In[ ]\[\d+\]:).*                        # a prompt, and the command after it
    | ^[ ]*\[\d+,?\](?=[ ]+[-\d]) | \[,\d+\]          # R's row and column numbers
    | ^[ ]*[A-Za-z_][\w.]*[ ]*(=|<-)                  # an assignment
    | ^(Name|Length|dtype):.* | ,?\s*dtype=[\w.]+ | ,?\s*shape=\([\d, ]*\)
    | \b((np|numpy)\.)?(float\d*|array|c|list|tensor)\(
    """,
    re.VERBOSE | re.MULTILINE,
)
_BEFORE_OUTPUT = re.compile(r"^ *(##|#>|Out\[\d+\]:)", re.MULTILINE)  # in a notebook
_WEIGHTS = re.compile(r"w|w_?hat|.*weights?", re.IGNORECASE)


def read_weights(text: str, source: Array) -> Array:
    """The numbers, which should be one for each of the ``source`` points. Raises with the cause."""
    if re.search(r"\.\.\.|…|max\.print", text):
        raise ValueError("The printout was cut short with “...”. Print every weight, or save them to a file.")
    text = _BEFORE_OUTPUT.sub("", text.replace("−", "-").replace("\r", "\n"))
    text = re.sub(r"[][(){}]", " ", _AROUND.sub("", text))
    lines = [line for line in text.split("\n") if re.search(r"[^\s,;\"]", line)]
    headings = []
    while lines and _is_heading(lines[0]):
        headings.append(lines.pop(0))
    if broken := re.search(
        r"(?<![\w.])-?(nan|na|inf(inity)?)\b|#[A-Z/0]+[!?]?", "\n".join(lines), re.IGNORECASE
    ):
        raise ValueError(f"One weight is “{broken[0]}”, not a number. Look for a division by zero.")
    if not lines:
        raise ValueError(
            f"There are no numbers here. Paste {len(source)} weights, one for each source point."
        )
    if len(lines) == len(source):
        return _column(lines, headings[-1] if headings else "", source)
    return _run(lines, len(source))


def _is_heading(line: str) -> bool:
    """A title or the columns' names. pandas calls an unnamed column 0, after an empty cell for its index."""
    first = re.split(r"[\s,;]+", line.replace('"', "").strip(" \t,;"))[0]
    is_value = _NUMBER.fullmatch(first) or re.fullmatch(r"(?i)-?(nan?|inf)|#[A-Z].*", first)
    return line.strip() == ",0" or not is_value


def _number(cell: str) -> float:
    if not _NUMBER.fullmatch(cell):
        raise ValueError(f"“{cell[:20]}” is not a number. Paste the weights alone.")
    return float(cell.replace(",", "."))


def _counts(values: Array) -> bool:
    return any(np.array_equal(values, first + np.arange(len(values))) for first in (0, 1))


def _column(lines: list[str], heading: str, source: Array) -> Array:
    """One row a point. Beside the weights there may be row numbers, and the sample's own columns."""
    bare = [line.strip().strip('",').strip() for line in lines]
    if all(map(_NUMBER.fullmatch, bare)):
        wholes = np.array([float(re.match(r"\d*", cell)[0] or 0) for cell in bare])  # type: ignore[index]
        if not (
            all("," in cell for cell in bare) and _counts(wholes)
        ):  # else a row's number and a whole weight
            return np.array([_number(cell) for cell in bare])
    separator = next((mark for mark in "\t;," if all(mark in line for line in lines)), " ")
    names, *rows = (
        line.replace('"', "").split() if separator == " " else next(csv.reader([line], delimiter=separator))
        for line in (heading or separator, *lines)
    )
    columns = {}
    for place in range(-min(map(len, rows)), 0):  # from the right, since an index may have no name
        cells = [row[place].strip() for row in rows]
        name = names[place].strip() if len(names) >= -place else ""
        if _WEIGHTS.fullmatch(name) and "" in cells:
            raise ValueError(f"The weight in row {cells.index('') + 1} is empty.")
        if _WEIGHTS.fullmatch(name) or all(map(_NUMBER.fullmatch, cells)):
            columns[name, place] = np.array([_number(cell) for cell in cells])
    named = [values for (name, _), values in columns.items() if _WEIGHTS.fullmatch(name)]
    found = named or [
        v for v in columns.values() if not _counts(v) and not np.allclose(v, source, atol=0.006)
    ]
    if not found:
        odd = next((row[-1].strip() for row in rows if not _NUMBER.fullmatch(row[-1].strip())), "")
        raise ValueError(f"“{odd[:20]}” is not a number." if odd else "No column here holds weights.")
    if len(found) > 1:
        raise ValueError(
            f"{len(found)} columns could be the weights. Paste that one alone, or head it “weight”."
        )
    return found[0]


def _run(lines: list[str], count: int) -> Array:
    """Numbers one after another. A comma is a decimal mark only if no number has a point."""
    text = "\n".join(lines).replace('"', " ")
    spaced = [cell for cell in re.split(r",?[\s;]+|,$", text) if cell]
    commas_part = "." in text or not all(map(_NUMBER.fullmatch, spaced))
    values = np.array([_number(c) for c in (re.findall(r"[^\s,;]+", text) if commas_part else spaced)])
    if len(values) == 2 * count and len(lines) % 2 == 0:  # R prints a row of names above each row of values
        names, named = (np.array([_number(c) for c in " ".join(lines[k::2]).split()]) for k in (0, 1))
        return named if _counts(names) else values
    return values
