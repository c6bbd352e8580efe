"""Find the table in a grid: its header, its rows and its columns."""

import re
from itertools import pairwise

import numpy as np
import pyarrow.compute as pc
from numpy.typing import NDArray

from lecture_core.tables.decisions import Decisions
from lecture_core.tables.grid import Cells, Grid, among, matches
from lecture_core.tables.limits import MARGIN, MAX_COLUMNS, MAX_ROWS, TOO_MANY_COLUMNS, TOO_MANY_ROWS
from lecture_core.tables.rows import check_rows_are_data, data_rows
from lecture_core.tables.spelling import STORED, counted, is_value, is_word, listed, quote, unused_name

ROW_NAMES = "row name"
_YEAR = "(19|20)[0-9]{2}"
Rows = NDArray[np.intp]


def find_table(grid: Grid, decisions: Decisions, *, keep_row_numbers: bool) -> tuple[Rows, dict[str, Cells]]:
    """The rows of data, and their cells under each column's name."""
    if not len(grid.lines):
        raise ValueError("it is empty. Export the table again, with a header and some rows.")
    head = grid.rows(0, 2 * MARGIN)
    numeric = [
        j
        for j, cells in enumerate(zip(*head[len(head) // 2 :], strict=True))
        if sum(map(is_value, cells)) >= max(sum(map(is_word, cells)), 1)
    ]
    if decisions.header is None and not numeric:
        _check_not_prose(grid, head)
    top, has_header = _top_row(grid, head, numeric, decisions)
    decisions.header = int(grid.lines[top]) if has_header else 0
    if top + has_header == len(grid.lines):
        raise ValueError(f"it has a header ({grid.place(top)}) but no rows. Export it again with its data.")
    rows = data_rows(grid, top + has_header, numeric, decisions)
    if len(rows) > MAX_ROWS:
        raise ValueError(TOO_MANY_ROWS)
    is_whole = rows[-1] - rows[0] + 1 == len(rows)
    columns = [cells[rows[0] : rows[-1] + 1] if is_whole else cells.take(rows) for cells in grid.columns]
    names = [" ".join(name.replace(STORED, "").split()) for name in grid.rows(top, 1)[0]]
    if not has_header:
        names = [f"column {j + 1}" if j < grid.lengths[top] else "" for j in range(len(names))]
    if has_header and _lacks_name_for_row_names(grid, top, rows, names, columns):
        names = ["", *names[:-1]]
    else:
        _check_lengths(grid, top, rows, names, columns, has_header)
    if has_header:
        check_rows_are_data(grid, top, numeric)
    if top:
        start = f"{'Header' if has_header else 'First row'}: {grid.place(top)}."
        decisions.notes.append(
            f"{start} Skipped {counted(top, 'row')} above it, from {quote(' '.join(head[0]))}."
        )
    if blank := grid.blanks[-1] - grid.blanks[top]:
        decisions.notes.append(f"Skipped {counted(blank, 'blank row')}.")
    table = _named(names, columns, decisions.notes, keep_row_numbers)
    if len(table) > MAX_COLUMNS:
        raise ValueError(TOO_MANY_COLUMNS)
    return rows, table


def _check_not_prose(grid: Grid, head: list[tuple[str, ...]]) -> None:
    lines = [" ".join(row).strip() for row in head]
    has_sentences = np.mean([len(line.split()) for line in lines]) >= 4 and len(set(lines)) == len(lines)
    if has_sentences and (
        len(grid.columns) == 1
        or len(set(grid.lengths)) > 1 < len(lines) < 2 * sum(line.endswith(".") for line in lines)
    ):
        raise ValueError(
            f"it holds sentences ({quote(lines[0])}), not a table. Choose the file with the data."
        )


def _top_row(
    grid: Grid, head: list[tuple[str, ...]], numeric: list[int], decisions: Decisions
) -> tuple[int, bool]:
    """Where the table starts, and whether that row is a header."""
    if decisions.header:
        if decisions.header not in grid.lines:
            raise ValueError(
                f"the header cannot be at number {decisions.header}, which is blank or past the end."
            )
        return int(np.searchsorted(grid.lines, decisions.header)), True
    if decisions.header == 0:
        return int(np.argmax(grid.lengths[: len(head)] >= np.median(grid.lengths))), False
    top, has_header = _header_row(grid, head, numeric)
    if not has_header:
        decisions.doubt(
            f"It seems to have no header: {grid.place(top)} holds data ({listed(filter(None, head[top]))}). "
            "The columns are numbered. If those are their names, choose it as the header row."
        )
    return top, has_header


def _header_row(grid: Grid, head: list[tuple[str, ...]], numeric: list[int]) -> tuple[int, bool]:
    """The widest row of names above the data, or else the first of the data.

    Titles are narrower, or have a blank line below them.
    """
    widths = [sum(map(bool, row)) for row in head]
    usual = int(np.median(widths[len(head) // 2 :]))
    best = None
    for i, row in enumerate(head[:MARGIN]):
        words, values = sum(is_word(row[j]) for j in numeric), sum(is_value(row[j]) for j in numeric)
        if not numeric:
            if widths[i] >= max(usual - 1, min(usual, 2)):
                return i, True
        elif best is None:
            # Years name the columns, unless the data have years there too.
            if words or not values or (_numbered_names(row) and not _has_years_below(head, i)):
                best = i
            elif widths[i] >= usual:
                break
        else:
            wider = widths[i] - widths[best] + int(grid.blanks[i] > grid.blanks[best]) > 0
            is_title = 2 * widths[best] <= usual
            if wider and ((words and not values) or (is_title and _numbered_names(row))):
                best = i
            elif values and widths[i] >= usual:
                break
    if best is None or 2 * widths[best] < usual:
        return 0 if best is None else min(best + 1, len(head) - 1), False
    return best, True


def _numbered_names(row: tuple[str, ...]) -> bool:
    """Columns named by years, or 0, 1, 2, … as pandas names them."""
    cells = [cell for cell in row if cell]
    if cells == [str(j) for j in range(len(cells))]:
        return len(cells) > 2 or not row[0]
    years = [cell for cell in cells if is_value(cell)]
    if len(years) < 2 or not all(re.fullmatch(_YEAR, year) for year in years):
        return False
    return all(earlier < later for earlier, later in pairwise(years))


def _has_years_below(head: list[tuple[str, ...]], row: int) -> bool:
    below = [cell for name, cell in zip(head[row], head[-1], strict=True) if re.fullmatch(_YEAR, name)]
    return bool(below) and all(re.fullmatch(_YEAR, cell) for cell in below)


def _is_unique(cells: Cells) -> bool:
    return len(pc.unique(cells)) == len(cells)


def _lacks_name_for_row_names(
    grid: Grid, header: int, rows: Rows, names: list[str], columns: list[Cells]
) -> bool:
    """R's write.table leaves the header one cell short."""
    length = grid.lengths[header]
    if length >= len(columns) or not names[length - 1] or (grid.lengths[rows] != length + 1).any():
        return False
    if among(columns[length], [""]).all() or not _is_unique(columns[0]):
        return False
    # Between commas, an extra cell after a whole number may as well be that number's decimals.
    in_doubt = grid.separator == "," and matches(columns[0], "-?[0-9]+").all()
    return not in_doubt or (length > 1 and _counts_rows(columns[0]))


def _counts_rows(cells: Cells) -> bool:
    start = cells[0].as_py()
    return start in ("0", "1") and cells.to_pylist() == [str(int(start) + i) for i in range(len(cells))]


def _check_lengths(
    grid: Grid, header: int, rows: Rows, names: list[str], columns: list[Cells], has_header: bool
) -> None:
    """A row with a cell too many or too few has its values under the wrong names."""
    named = max(j for j, name in enumerate(names) if name) + 1
    lengths = grid.lengths[rows]
    wrong = lengths < named
    for cells in columns[named:]:
        wrong |= (lengths > grid.lengths[header]) & ~among(cells, [""])
    if wrong.any():
        row = int(wrong.argmax())
        fix = (
            "Add the missing separators, or delete the line if it is not data."
            if lengths[row] < named
            else "Name every column, and put quotes round any cell that contains the separator."
        )
        raise ValueError(
            f"{grid.place(rows[row])} has {counted(lengths[row], 'cell')}, but the "
            f"{'header' if has_header else 'first row'} ({grid.place(header)}) has {grid.lengths[header]}. "
            f"{fix}"
        )


def _named(
    names: list[str], columns: list[Cells], notes: list[str], keep_row_numbers: bool
) -> dict[str, Cells]:
    used = [
        (name, cells)
        for name, cells in zip(names, columns, strict=True)
        if name or not among(cells, [""]).all()
    ]
    table: dict[str, Cells] = {}
    for position, (name, cells) in enumerate(used, 1):
        unnamed = not name or (position == 1 and name == "Unnamed: 0")
        if unnamed and position == 1 and _counts_rows(cells):
            notes.append("Left out the unnamed first column, which only numbers the rows.")
            table |= {name: cells} if keep_row_numbers else {}
            continue
        if unnamed:
            labels_rows = position == 1 and (_is_unique(cells) or matches(cells, "[0-9]+").all())
            name = unused_name(ROW_NAMES if labels_rows else f"column {position}", [*names, *table])
            notes.append(f"Column {position} has no name, so it is called {quote(name)}.")
        elif name in table:
            name = unused_name(name, [*names, *table])
            notes.append(f"Column {position} repeats a name, so it is called {quote(name)}.")
        table[name] = cells
    return table
