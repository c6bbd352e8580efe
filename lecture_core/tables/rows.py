"""Tell the rows of data from what else lies under a header: footers, totals, units and repeated headers."""

import re

import numpy as np
from numpy.typing import NDArray

from lecture_core.tables.decisions import Decisions
from lecture_core.tables.grid import Grid, among
from lecture_core.tables.spelling import counted, is_value, is_word, listed, quote
from lecture_core.tables.totals import total_rows
from lecture_core.tables.values import numbers_in

_TOTAL = re.compile(r"(?i)(grand |sub-?)?(totals?|totaal|totale|sum|summe|gesamt|average|mean):?")
_FOOTER = re.compile(r"(?i)\(?[\d,. ]+ rows?\b|(sources?|notes?) ?:|copyright|generated|exported|[#*©]")
_LONGEST_FOOTER, _COLUMNS_SUMMED = 20, 10


def data_rows(grid: Grid, first: int, numeric: list[int], decisions: Decisions) -> NDArray[np.intp]:
    """From ``first`` down. ``numeric`` lists the columns that mostly hold numbers or dates."""
    if first + 1 < len(grid.lines) and not "".join(grid.rows(first, 1)[0]).strip("-–—= "):
        decisions.notes.append(f"Skipped {grid.place(first)}, which holds only dashes.")
        first += 1
    end = _start_of_footer(grid, first, numeric)
    if end < len(grid.lines):
        count, text = counted(len(grid.lines) - end, "row"), quote(" ".join(grid.rows(end, 1)[0]))
        decisions.doubt(f"Skipped a footer of {count} from {grid.place(end)}: {text}.")
    if not numeric:
        return np.arange(first, end)
    numbers = np.column_stack([numbers_in(grid.columns[j][first:end]) for j in numeric[:_COLUMNS_SUMMED]])
    usual = np.mean([[*map(bool, row)] for row in grid.rows(first, min(50, end - first))], axis=0) > 0.7

    def label(row: int) -> str | None:
        return next(filter(_TOTAL.fullmatch, grid.rows(first + row, 1)[0]), None)

    def looks(row: int) -> float:
        has_hole = any(
            is_usual and not cell for cell, is_usual in zip(grid.rows(first + row, 1)[0], usual, strict=True)
        )
        return (1e-4 if label(row) else 1.0) * (0.05 if has_hole else 1.0)

    totals = total_rows(numbers, looks)
    if totals:
        places = ", ".join(grid.place(first + row) for row in totals[:4]) + " and more" * (len(totals) > 4)
        decisions.doubt(f"Left out {places}: the numbers there are the totals or means of other rows.")
    last = end - first - 1
    if last not in totals and (word := label(last)) and not any(map(label, range(min(last, 200)))):
        decisions.doubt(
            f"{grid.place(end - 1).capitalize()} says {quote(word)}, but sums up nothing. It is kept."
        )
    return np.delete(np.arange(first, end), totals)


def _start_of_footer(grid: Grid, first: int, numeric: list[int]) -> int:
    """A footer is a line of words where a row of cells should be."""
    end = start = len(grid.lines)
    width = sum(map(bool, grid.rows(first, 1)[0]))
    for row in range(end - 1, max(first, end - 1 - _LONGEST_FOOTER), -1):
        filled = [(j, cell) for j, cell in enumerate(grid.rows(row, 1)[0]) if cell]
        column, text = filled[0]
        is_ragged, is_marked = grid.lengths[row] != grid.lengths[first], bool(_FOOTER.match(text))
        is_sentence = text.count(" ") >= (1 if is_ragged else 2) and (is_ragged or width > 2)
        if not is_word(text):
            break
        if is_marked and (len(filled) < width or is_ragged or column in numeric):
            start = row
        elif len(filled) > 1 or width == 1:
            break
        elif column in numeric or grid.blanks[row] > grid.blanks[row - 1] or is_sentence:
            start = row
    return start


def check_rows_are_data(grid: Grid, header: int, numeric: list[int]) -> None:
    """Refuse a row of units and a repeated header, which would pass for observations."""
    first, (names, below) = header + 1, grid.rows(header, 2)
    words = [below[j] for j in numeric if is_word(below[j])]
    if len(words) > 1 and not any(is_value(below[j]) for j in numeric):
        raise ValueError(
            f"{grid.place(first)} has words ({listed(words)}) above numbers, like units or "
            "a second header. Keep one row of column names and delete the other."
        )
    repeats = np.ones(len(grid.lines) - first, dtype=bool)
    for name, cells in zip(names, grid.columns, strict=True):
        repeats &= among(cells[first:], [name])
    if repeats.any() and any(map(is_word, names)):
        raise ValueError(
            f"{grid.place(first + int(repeats.argmax()))} repeats {grid.place(header)}. If it is the header, "
            "delete the repeat. If it is data, put a row of column names at the very top."
        )
