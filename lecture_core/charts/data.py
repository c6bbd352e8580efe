"""A chart's data, kept apart from the marks that draw it. Downloads are written from these."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, TypedDict

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lecture_core.checks import Array

_POWERS = 10.0 ** np.arange(309)


class Series(TypedDict):
    """One column for each heading. The columns are equally long, except that an unused one is empty."""

    name: str
    columns: list[list[float | str | None]]


class ChartData(TypedDict):
    """Infinities are the strings "inf" and "-inf", since JSON has none."""

    headings: list[str]
    series: list[Series]


class Record(NamedTuple):
    """A series as it was computed: numbers or names, by heading."""

    name: str
    columns: Mapping[str, NDArray[Any]]

    @classmethod
    def of(cls, name: str, columns: Mapping[str, ArrayLike]) -> "Record":
        """A single value is repeated down its column."""
        arrays = np.broadcast_arrays(*(np.asarray(column).flatten() for column in columns.values()))
        return cls(name, dict(zip(columns, arrays, strict=True)))

    def agrees_with(self, other: "Record") -> bool:
        """Whether both describe the same rows, as a curve and the band around it do."""
        shared = self.columns.keys() & other.columns.keys()
        if self.name != other.name or not shared:
            return False
        return all(np.array_equal(self.columns[heading], other.columns[heading]) for heading in shared)


def with_record(records: Sequence[Record], new: Record) -> tuple[Record, ...]:
    """A series that is drawn twice, say as a line and as markers, is kept once."""
    for place, old in enumerate(records):
        if old.agrees_with(new):
            return (*records[:place], Record(old.name, {**old.columns, **new.columns}), *records[place + 1 :])
    return (*records, new)


def tabulate(records: Sequence[Record], first: Sequence[str]) -> ChartData:
    """The headings in ``first`` lead, where a series uses them."""
    filled = [record for record in records if all(column.size for column in record.columns.values())]
    used = [heading for record in filled for heading in record.columns]
    headings = [heading for heading in dict.fromkeys([*first, *used]) if heading in used]
    series = [
        Series(name=name, columns=[_cells(columns[each]) if each in columns else [] for each in headings])
        for name, columns in filled
    ]
    return {"headings": headings, "series": series}


def _cells(column: NDArray[Any]) -> list[float | str | None]:
    if column.dtype.kind != "f":
        return column.tolist()
    finite = np.isfinite(column)
    cells = rounded(np.where(finite, column, 0), 6).tolist()
    for place in np.flatnonzero(~finite):
        cells[place] = None if np.isnan(column[place]) else str(column[place])
    return cells


def rounded(values: Array, digits: int) -> Array:
    """Finite values, to so many significant digits."""
    sizes = np.abs(values, dtype=float)
    is_zero = sizes < 1e-300
    values = np.where(is_zero, 0.0, values.astype(float, copy=False))
    # Only whole powers of ten are exact, so each value is scaled by one of those.
    places = digits - 1 - np.floor(np.log10(np.where(is_zero, 1.0, sizes))).astype(int)
    up, down = _POWERS[np.maximum(places, 0)], _POWERS[np.maximum(-places, 0)]
    return np.round(values * up / down) * down / up
