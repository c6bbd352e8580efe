"""Write the source rows back, with their weights."""

import csv
import io

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import ArrayLike

from lecture_core.checks import as_weights, in_row_order
from lecture_core.progress import track
from lecture_core.tables.grid import Cells, labels, matches
from lecture_core.tables.pairing import check_table
from lecture_core.tables.spelling import unused_name

_CELLS_AT_ONCE = 1_000_000
_PADDING = r'[\s\pZ\pC"]*'
_FORMULA = "[-=+@＝＋－＠]"
#: A sign before a number alone starts no formula. Nor does a dash that stands for a missing value.
_SIGNED_NUMBER = (
    r"-|-[$€£]?(?:[0-9]+(?:[.,' ][0-9]+)*|[.,][0-9]+)(?:[eE][-+]?[0-9]+)? ?[%$€£]?"
    r"|\+[0-9]{1,8}(?:[.,][0-9]+)?%?"
)


def weighted_csv(source: pd.DataFrame, weights: ArrayLike, *, decimal_comma: bool = False) -> bytes:
    """Every row of ``source``, in order, and a last column ``weight`` (or ``weight_2`` if that is taken).

    Text that a spreadsheet would run as a formula gets a leading apostrophe. ``decimal_comma`` writes 1,5
    between semicolons, which Excel expects in much of Europe. To give a file's cells back as they were
    written, pass the table from ``read_table(..., as_text=True)``.
    """
    check_table(source, "source")
    _, weights = in_row_order(source=source.iloc[:, :0], weights=weights)
    weight = as_weights(weights, length=len(source))
    names = [*source.columns, unused_name("weight", source.columns)]
    step = _CELLS_AT_ONCE // len(names) + 1

    # Without the byte-order mark, Excel does not take the file for UTF-8.
    output = io.BytesIO()
    with io.TextIOWrapper(output, "utf-8-sig", newline="") as text:
        writer = csv.writer(text, delimiter=";" if decimal_comma else ",")
        writer.writerow(disarm(pa.array(names), decimal_comma).to_pylist())
        for start in track(range(0, len(source), step), "Writing the file"):
            rows = slice(start, start + step)
            columns = [*(column for _, column in source.iloc[rows].items()), pd.Series(weight[rows])]
            writer.writerows(zip(*(_cells(c, decimal_comma).to_pylist() for c in columns), strict=True))
        text.flush()
        return output.getvalue()


def _cells(column: pd.Series, decimal_comma: bool) -> Cells:
    cells = labels(column)
    if column.dtype.kind not in "iuf":
        return disarm(cells, decimal_comma)
    cells = pc.replace_substring(cells, "-inf", "'-inf")  # to Excel, a formula
    return pc.replace_substring(cells, ".", ",") if decimal_comma else cells


def disarm(cells: Cells, decimal_comma: bool) -> Cells:
    # A spreadsheet set to another separator ignores our quotes, and starts a new cell inside ours.
    other = "," if decimal_comma else ";"
    inner = pc.replace_substring_regex(cells, rf"([{other}\t\r\n]{_PADDING})({_FORMULA})", r"\1'\2")
    safe = pc.replace_substring_regex(inner, rf"^({_PADDING}{_FORMULA}|[\t\r]|(?i:sep=))", r"'\1")
    return pc.if_else(pa.array(matches(cells, _SIGNED_NUMBER)), cells, safe)
