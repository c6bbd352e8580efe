"""A column of both tables as numbers. A matrix is built only for the rows that a step asks for."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from lecture_core.checks import Array
from lecture_core.diagnosis.rounding import reconcile
from lecture_core.tables.grid import Mask, labels

Rows = NDArray[np.intp]
SOURCE, TARGET = SIDES = (0, 1)
MOST_CLASSES = 20
_FEWEST_IN_CLASS = 5
#: Beyond this a number is a program's mark for a missing value, as infinity is.
_LARGEST = 1e300


@dataclass(frozen=True, eq=False)
class Feature:
    """``values`` are by side: numbers, or for categories places in ``levels``, with −1 for a gap."""

    name: str
    values: tuple[NDArray[Any], NDArray[Any]]
    #: The commonest first. None for a numeric feature.
    levels: tuple[str, ...] | None = None
    #: Whether values that differed only by rounding were made equal.
    reconciled: bool = False

    @classmethod
    def numeric(cls, name: str, source: pd.Series, target: pd.Series) -> "Feature":
        plain = _numbers(source), _numbers(target)
        reconciled = reconcile(*plain)
        if reconciled is None:
            return cls(name, plain)
        # A few neighbours merge by chance in any column. That is not worth a note.
        moved = max(np.mean(np.abs(new - old) > 0) for new, old in zip(reconciled, plain, strict=True))
        return cls(name, reconciled, reconciled=bool(moved > 0.1))

    @classmethod
    def categorical(cls, name: str, source: pd.Series, target: pd.Series) -> "Feature":
        coded = pa.concat_arrays([labels(source), labels(target)]).dictionary_encode()
        codes, levels = coded.indices.fill_null(-1).to_numpy(), coded.dictionary.to_pylist()
        counts = np.bincount(codes + 1, minlength=len(levels) + 1)[1:]
        # Ties go by name, so that the order of the rows does not matter.
        order = sorted(range(len(levels)), key=lambda code: (-counts[code], levels[code]))
        places = np.r_[np.argsort(order), -1].astype(np.min_scalar_type(-len(levels) - 1))[codes]
        return cls(name, (places[: len(source)], places[len(source) :]), tuple(levels[c] for c in order))

    def present(self, side: int) -> Mask:
        return np.isfinite(self.values[side]) if self.levels is None else self.values[side] >= 0

    @cached_property
    def has_gaps(self) -> bool:
        return not all(self.present(side).all() for side in SIDES)

    @cached_property
    def classes(self) -> tuple[str, ...]:
        """The common categories, and one class for all the others."""
        levels, codes = self.levels or (), np.concatenate(self.values)
        common = min(int(np.sum(np.bincount(codes[codes >= 0]) >= _FEWEST_IN_CLASS)), MOST_CLASSES - 1)
        return (
            levels if len(levels) <= common + 1 else (*levels[:common], f"({len(levels) - common:,} others)")
        )

    def known(self, side: int) -> NDArray[Any]:
        """The values that are present: numbers, or places in ``classes``."""
        values = self.values[side][self.present(side)]
        return values.astype(float) if self.levels is None else values.clip(max=len(self.classes) - 1)

    def column_names(self, most_classes: int) -> list[str]:
        names = (
            [self.name] if self.levels is None else [f"{self.name} = {c}" for c in self._coded(most_classes)]
        )
        return names + [f"{self.name} is missing"] * self.has_gaps

    def columns(self, side: int, rows: Rows, most_classes: int) -> list[Array | Mask]:
        """A gap is filled in, and marked in a column of its own, so that no row is lost."""
        values = self.values[side][rows]
        if self.levels is None:
            present = np.isfinite(values)
            columns = [np.where(present, values, self._filling) if self.has_gaps else values]
        else:
            present, places = values >= 0, values.clip(max=len(self.classes) - 1)
            columns = [places == place for place in range(len(self._coded(most_classes)))]
        return columns + [~present] * self.has_gaps

    def _coded(self, most_classes: int) -> tuple[str, ...]:
        return self.classes[: 1 if len(self.classes) == 2 else most_classes]

    @cached_property
    def _filling(self) -> float:
        return float(np.quantile(self.known(SOURCE), 0.5, method="lower"))


def _numbers(column: pd.Series) -> NDArray[Any]:
    """Without a copy where there need be none: the tables may be most of the memory there is."""
    is_plain = isinstance(column.dtype, np.dtype) and column.dtype.kind in "iuf"
    values = column.to_numpy() if is_plain else column.to_numpy(dtype=float, na_value=np.nan)
    is_absurd = np.abs(values) > np.float64(_LARGEST)
    return np.where(is_absurd, np.nan, values) if is_absurd.any() else values
