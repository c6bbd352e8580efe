"""Decide which columns can be features, and say why the others cannot."""

import re
from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from lecture_core.tables import spelling
from lecture_core.tables.grid import Cells, among, labels, matches
from lecture_core.tables.layout import ROW_NAMES
from lecture_core.tables.pairing import check_table
from lecture_core.tables.spelling import counted, quote

Kind: TypeAlias = Literal[
    "numeric", "categorical", "identifier", "date", "text", "constant", "empty", "unmatched", "mixed", "split"
]

#: In ``attrs``: the table's categories only save memory, and say nothing about what a column holds.
PACKED = "packed"
#: Up to this many different values are taken for categories, however few the rows.
_FEW = 12
_IDENTIFIER_NAME = rf"(?i:(.*[\W_])?(id|uuid|guid)|id[\W_].*|{ROW_NAMES}(_\d+)?)|.*[a-z](Id|ID)"


@dataclass(frozen=True)
class Column:
    """What a column holds. ``reason`` says why it is left out, or gives a caution, or is empty."""

    kind: Kind
    reason: str = ""

    @property
    def usable(self) -> bool:
        return self.kind in ("numeric", "categorical")


def sort_columns(source: pd.DataFrame, target: pd.DataFrame | None = None) -> dict[str, Column]:
    """Every column of either table, by name. Leave out the target to judge an outcome that it lacks."""
    tables = {"source": source} if target is None else {"source": source, "target": target}
    for role, table in tables.items():
        check_table(table, role)
    names = dict.fromkeys(name for table in tables.values() for name in table.columns)
    return {name: sort_column(name, tables) for name in names}


def sort_column(name: str, tables: dict[str, pd.DataFrame]) -> Column:
    present = {}
    for role, table in tables.items():
        if name not in table.columns:
            return Column("unmatched", f"It is missing from the {role}.")
        if table.attrs.get("split_by") == name:
            return Column("split", "It splits the table into source and target.")
        column = table[name].infer_objects()
        present[role] = column[
            np.isfinite(column).fillna(False) if column.dtype.kind == "f" else column.notna()
        ]
    if empty := [role for role, column in present.items() if column.empty]:
        return Column("empty", f"It has no values in the {' or the '.join(empty)}.")
    if any(column.dtype.kind in "mM" for column in present.values()):
        return _DATE
    if all(column.dtype.kind in "iuf" for column in present.values()):
        return _sort_numbers(name, [column.to_numpy(dtype=float) for column in present.values()])
    return _sort_text(name, present)


_DATE = Column("date", "It holds dates or times. To use it, turn it into a number, such as the month.")
_CONSTANT = Column("constant", "It has the same value in every row.")
_IDENTIFIER = Column("identifier", "It labels rows and does not describe them.")


def _sort_numbers(name: str, parts: list[np.ndarray]) -> Column:
    values = np.concatenate(parts)
    if values.min() == values.max():
        return _CONSTANT
    if (values == np.floor(values)).all():
        distinct = len(np.unique(values))
        if re.fullmatch(_IDENTIFIER_NAME, name):
            if distinct > _FEW or all(len(np.unique(part)) == len(part) for part in parts):
                return _IDENTIFIER
            return Column("categorical", "Its name suggests that the numbers are codes.")
        counts_up = values.min() in (0, 1) and values.max() - values.min() + 1 == distinct > _FEW
        if counts_up and all((np.diff(part) > 0).all() for part in parts):
            return Column("identifier", "It only numbers the rows.")
    return Column("numeric")


def _sort_text(name: str, present: dict[str, pd.Series]) -> Column:
    parts = {role: labels(column) for role, column in present.items()}
    cells = pa.concat_arrays(list(parts.values()))
    distinct = len(pc.unique(cells))
    if distinct == 1:
        return _CONSTANT
    if matches(cells, spelling.DATE).mean() > 0.8:
        return _DATE
    variety = min(len(pc.unique(part)) / len(part) for part in parts.values())
    if re.fullmatch(_IDENTIFIER_NAME, name) and (distinct > _FEW or variety == 1):
        return _IDENTIFIER
    declared = all(
        isinstance(column.dtype, pd.CategoricalDtype) and PACKED not in column.attrs
        for column in present.values()
    )
    if not declared and (mixed := _words_among_numbers(present, parts, distinct)):
        return mixed
    if (distinct > _FEW and variety > 0.9) or (distinct > 4 * _FEW and variety > 0.5):
        if pc.mean(pc.count_substring(cells, " ")).as_py() >= 1:
            return Column("text", f"It is free text, with {distinct:,} different values.")
        return Column("identifier", f"It has {distinct:,} different values, too many to be categories.")
    return Column("categorical")


def _words_among_numbers(
    present: dict[str, pd.Series], parts: dict[str, Cells], distinct: int
) -> Column | None:
    # Among words, a dash was kept as text; it is no evidence against a column of numbers.
    blank = {role: among(pc.ascii_lower(cells), spelling.MISSING_NUMBER) for role, cells in parts.items()}
    numbers = {role: matches(cells, spelling.NUMBER) for role, cells in parts.items()}
    if not any(2 * numbers[role].sum() > (~blank[role]).sum() for role in parts):
        return None
    strays = {role: ~numbers[role] & ~blank[role] for role in parts}
    has_words = any(mask.any() for mask in strays.values())
    if not has_words:
        if all((blank[role] | matches(cells, "[-+]?[0-9]+")).all() for role, cells in parts.items()):
            return None  # codes such as 007
        strays = {role: ~blank[role] & ~matches(cells, "[-+0-9.,eE]+") for role, cells in parts.items()}
    count = sum(int(mask.sum()) for mask in strays.values())
    if not count:
        return Column(
            "mixed", "Its numbers are stored as text, or as codes such as 007. Make them plain numbers."
        )
    role = next(role for role, mask in strays.items() if mask.any())
    position = int(strays[role].argmax())
    label = present[role].index[position]
    row = label + 1 if isinstance(label, int | np.integer) else quote(label)
    cell = quote(parts[role][position].as_py())
    found = (
        f"It is mostly numbers, but data row {row} of the {role} holds {cell} "
        f"({counted(count, 'such cell')} in all)."
    )
    # A scale like 0, 1, 2, 3+ has few values, and its odd one recurs in every table.
    recurs = all(mask.sum() >= max(3, len(mask) / 20) for mask in strays.values())
    if has_words and recurs and distinct <= _FEW:
        return Column("categorical", f"{found} Its {distinct} values are used as categories.")
    return Column("mixed", f"{found} Correct or empty those cells to use it as a feature.")
