"""Turn columns into features, and features into the matrices that the estimators take. No row is lost."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from lecture_core.checks import Array, check_count
from lecture_core.progress import track
from lecture_core.summaries import Summarised, brief
from lecture_core.tables.columns import Column, categories, sort_columns
from lecture_core.tables.grid import Mask
from lecture_core.tables.quantities import as_days, as_numbers
from lecture_core.tables.spelling import quote

Rows = NDArray[np.intp]
SOURCE, TARGET = SIDES = (0, 1)
MOST_CLASSES = 20
_FEWEST_IN_CLASS = 5
_WIDTH = 300  # of a matrix, beyond which categories get fewer columns each


@dataclass(frozen=True, eq=False)
class Feature:
    """``values`` are by side: numbers, or for categories places in ``levels``, with −1 for a gap."""

    name: str
    values: tuple[NDArray[Any], NDArray[Any]]
    #: The commonest first. None for a numeric feature.
    levels: tuple[str, ...] | None = None
    most_classes: int = MOST_CLASSES

    @classmethod
    def of(
        cls, name: str, kind: str, source: pd.Series, target: pd.Series, most_classes: int = MOST_CLASSES
    ) -> "Feature":
        if kind in ("numeric", "date"):
            read = as_days if kind == "date" else as_numbers
            return cls(name, (read(source), read(target)))
        coded = pa.concat_arrays(categories(source, target)).dictionary_encode()
        codes, levels = coded.indices.fill_null(-1).to_numpy(), coded.dictionary.to_pylist()
        counts = np.bincount(codes + 1, minlength=len(levels) + 1)[1:]
        # Ties go by name, so that the order of the rows does not matter.
        order = sorted(range(len(levels)), key=lambda code: (-counts[code], levels[code]))
        places = np.r_[np.argsort(order), -1].astype(np.min_scalar_type(-len(levels) - 1))[codes]
        return cls(
            name,
            (places[: len(source)], places[len(source) :]),
            tuple(levels[c] for c in order),
            most_classes,
        )

    def present(self, side: int) -> Mask:
        return np.isfinite(self.values[side]) if self.levels is None else self.values[side] >= 0

    @cached_property
    def has_gaps(self) -> bool:
        return not all(self.present(side).all() for side in SIDES)

    @cached_property
    def classes(self) -> tuple[str, ...]:
        """The common categories, and one class for all the others."""
        levels, codes = self.levels or (), np.concatenate(self.values)
        fewest = min(_FEWEST_IN_CLASS, len(codes) / 50)  # in a tiny table nothing is rare
        common = min(int(np.sum(np.bincount(codes[codes >= 0]) >= fewest)), self.most_classes - 1)
        return (
            levels if len(levels) <= common + 1 else (*levels[:common], f"({len(levels) - common:,} others)")
        )

    def known(self, side: int) -> NDArray[Any]:
        """The values that are present: numbers, or places in ``classes``."""
        values = self.values[side][self.present(side)]
        return values.astype(float) if self.levels is None else values.clip(max=len(self.classes) - 1)

    def column_names(self, room: int) -> list[str]:
        names = [self.name] if self.levels is None else [f"{self.name} = {c}" for c in self._coded(room)]
        return [*names, f"{self.name} is missing"] if self.has_gaps else names

    def columns(self, side: int, rows: Rows | slice, room: int) -> list[Array | Mask]:
        """A gap is filled in, and marked in a column of its own. Categories get up to ``room`` columns."""
        values = self.values[side][rows]
        if self.levels is None:
            present = np.isfinite(values)
            columns = [np.where(present, values, self._filling) if self.has_gaps else values]
        else:
            present, places = values >= 0, values.clip(max=len(self.classes) - 1)
            columns = [places == self.classes.index(each) for each in self._coded(room)]
        return [*columns, ~present] if self.has_gaps else columns

    def _coded(self, room: int) -> tuple[str, ...]:
        """Two classes share a column: yes and not no, TRUE and not FALSE."""
        return (max(self.classes),) if len(self.classes) == 2 else self.classes[:room]

    @cached_property
    def _filling(self) -> float:
        known = self.known(SOURCE)
        return float(np.quantile(known, 0.5, method="lower")) if len(known) else 0.0


@dataclass(frozen=True, eq=False, repr=False)
class Encoded(Summarised):
    """Every row of both tables as floats, in their original order and units."""

    features: tuple[Feature, ...]

    def _summary(self) -> tuple[str, dict[str, str]]:
        return "Encoded tables", {"features": brief([feature.name for feature in self.features])}

    def matrix(self, side: int, rows: Rows | slice) -> Array:
        """Some rows of one table, for when all of them would take too much memory."""
        columns = [column for feature in self.features for column in feature.columns(side, rows, self._room)]
        return np.stack(columns, axis=1, dtype=float)

    @cached_property
    def source(self) -> Array:
        return self.matrix(SOURCE, slice(None))

    @cached_property
    def target(self) -> Array:
        return self.matrix(TARGET, slice(None))

    @cached_property
    def names(self) -> tuple[str, ...]:
        """Those of the matrices' columns."""
        return tuple(name for feature in self.features for name in feature.column_names(self._room))

    @property
    def source_incomplete(self) -> Mask:
        """For each row, whether a feature was missing or infinite, and so was filled in."""
        return ~np.all([feature.present(SOURCE) for feature in self.features], axis=0)

    @cached_property
    def _room(self) -> int:
        categorical = sum(feature.levels is not None for feature in self.features)
        others = len(self.features) - categorical + sum(feature.has_gaps for feature in self.features)
        return max((_WIDTH - others) // max(categorical, 1), 1)


def encode(
    source: pd.DataFrame,
    target: pd.DataFrame,
    features: Sequence[str] | None = None,
    *,
    max_levels: int = MOST_CLASSES,
    columns: dict[str, Column] | None = None,
) -> Encoded:
    """Encode ``features``: by default, every column that ``sort_columns`` finds usable.

    A category becomes a column of zeros and ones; two categories share one. A feature takes at most
    ``max_levels`` columns, and its rarest categories share the last. Where the matrices would have over 300
    columns, it takes fewer. Pass the ``columns`` of ``sort_columns`` if you have them already.
    """
    check_count(max_levels, "max_levels", at_least=2)
    if isinstance(features, str):
        raise ValueError(f"features must be a list of names, such as [{features!r}].")
    columns = sort_columns(source, target) if columns is None else columns
    names = [name for name, column in columns.items() if column.usable] if features is None else features
    for name in names:
        if not (column := columns.get(name, Column("unmatched", "Neither table has it."))).testable:
            raise ValueError(f"features cannot include {quote(name)}. {column.reason}")
    if not len(names):
        raise ValueError(
            "features must include at least one feature: a numeric or categorical column that both "
            "tables have."
        )
    return Encoded(
        tuple(
            Feature.of(name, columns[name].kind, source[name], target[name], max_levels)
            for name in track(dict.fromkeys(names), "Encoding the features")
        )
    )
