"""Turn what a caller passed into clean arrays and numbers, or say what is wrong with it."""

from collections.abc import Collection, Hashable, Sequence
from numbers import Integral, Real
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import issparse

Array: TypeAlias = NDArray[np.float64]


class Underdetermined(ValueError):
    """Too few points count to fix a model's coefficients."""


def as_numbers(values: ArrayLike, name: str) -> Array:
    """A non-empty array of finite floats, of any shape."""
    if values is None or issparse(values):
        raise ValueError(f"{name} must be a list, a dense array or a DataFrame, not {type(values).__name__}.")
    if isinstance(values, pd.Series | pd.DataFrame):
        values = _table_values(values, name)
    if np.ma.is_masked(values):
        raise ValueError(f"{name} has masked (missing) values. Drop or fill them first.")
    try:
        raw = np.asarray(values)
        if raw.dtype.kind in "cmM":
            raise TypeError(f"its type is {raw.dtype}")
        array = np.asarray(raw, dtype=float, order="C")
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} must hold real numbers, in rows of equal length ({error}).") from None
    if array.size == 0:
        raise ValueError(f"{name} is empty: its shape is {array.shape}.")
    if not np.isfinite(array).all():
        bad, kind = (np.isnan(array), "NaN") if np.isnan(array).any() else (np.isinf(array), "infinity")
        row = np.argwhere(np.atleast_1d(bad))[0, 0]
        raise ValueError(f"{name} contains {kind}, first in row {row}. Drop or fill those rows first.")
    return array


def _table_values(table: Any, name: str) -> Array:
    frame = pd.DataFrame(table).infer_objects()
    for column, kind in frame.dtypes.items():
        if len(frame) and kind.kind not in "biuf":
            raise ValueError(f"{name} must hold real numbers, but column {column!r} has type {kind}.")
    return frame.to_numpy(dtype=float, na_value=np.nan).reshape(table.shape)


def as_points(values: ArrayLike, name: str, columns: int | None = None) -> Array:
    """One point a row. A flat list is read as points on a line."""
    array = as_numbers(values, name)
    if array.ndim > 2:
        raise ValueError(f"{name} must have one or two dimensions, but its shape is {array.shape}.")
    points = array.reshape(-1, 1) if array.ndim < 2 else array
    if columns is not None and points.shape[1] != columns:
        raise ValueError(f"{name} has {points.shape[1]} column(s), but {columns} are expected.")
    return points


def column_names(values: object) -> list[Hashable] | None:
    """The column names of a DataFrame; None for anything else."""
    return list(values.columns) if isinstance(values, pd.DataFrame) else None


def in_column_order(values: Any, name: str, expected: Sequence[Hashable] | None) -> Any:
    """Reorder a DataFrame's columns to the expected names. Anything else passes through."""
    found = column_names(values)
    if found is None or expected is None:
        return values
    if len(set(found)) < len(found) or len(set(expected)) < len(expected):
        raise ValueError(f"{name} cannot be matched by column name, because a name is repeated.")
    if set(found) != set(expected):
        missing = [column for column in expected if column not in found]
        extra = [column for column in found if column not in expected]
        raise ValueError(f"{name} must have the source's columns. Missing: {missing}. Unexpected: {extra}.")
    return values[list(expected)]


def by_shared_names(values: Any, name: str, expected: Sequence[Hashable] | None) -> Any:
    """``in_column_order``, unless no name is out of its place: other names then go by position."""
    found = column_names(values) or []
    moved = any(
        column in (expected or ()) and [column] != list(expected or ())[j : j + 1]
        for j, column in enumerate(found)
    )
    return in_column_order(values, name, expected) if moved else values


def in_row_order(**given: Any) -> list[Any]:
    """The arguments, with pandas objects put in the order of the first one's index.

    One whose labels are not the first one's goes by position, as arrays and lists do.
    """
    labelled = {name: part for name, part in given.items() if isinstance(part, pd.Series | pd.DataFrame)}
    if not labelled:
        return list(given.values())
    (first, wanted), *others = ((name, part.index) for name, part in labelled.items())
    for name, index in others:
        if len(index) != len(wanted) or index.equals(wanted) or not index.isin(wanted).all():
            continue
        # An index of 0, 1, 2, … may be labels, or just what pandas gave to values in the other's order.
        if not index.is_unique or index.equals(pd.RangeIndex(len(index))):
            raise ValueError(
                f"The index of {name} has the labels of {first} in another order, so it is unclear which "
                f"rows belong together. Give both the same index, or pass {name}.to_numpy() to match by "
                "position."
            )
        given[name] = given[name].loc[wanted]
    return list(given.values())


def as_samples(source: ArrayLike, target: ArrayLike) -> tuple[Array, Array]:
    """Two samples with the same columns, matched by name where both have names."""
    source_points = as_points(source, "source")
    target = in_column_order(target, "target", column_names(source))
    return source_points, as_points(target, "target", source_points.shape[1])


def as_vector(values: ArrayLike, name: str, length: int | None = None) -> Array:
    """One number a row."""
    vector = as_points(values, name, columns=1)[:, 0]
    if length is not None and len(vector) != length:
        raise ValueError(f"{name} has {len(vector)} values, but there are {length} points.")
    return vector


def as_weights(values: ArrayLike, name: str = "weights", length: int | None = None) -> Array:
    """Non-negative numbers, not all zero."""
    weights = as_vector(values, name, length)
    if weights.min() < 0:
        raise ValueError(f"{name} must not be negative, but the smallest is {weights.min():.3g}.")
    if weights.max() == 0:
        raise ValueError(f"{name} are all zero, so no point counts. The samples may not overlap.")
    return weights


def check_number(
    value: object,
    name: str,
    *,
    above: float | None = None,
    at_least: float | None = None,
    below: float | None = None,
    at_most: float | None = None,
) -> float:
    """A finite number within the given limits."""
    if isinstance(value, bool) or not isinstance(value, Real) or not np.isfinite(float(value)):
        raise ValueError(f"{name} must be a finite number, not {value!r}.")
    number = float(value)
    for phrase, limit, holds in (
        ("above", above, np.greater),
        ("at least", at_least, np.greater_equal),
        ("below", below, np.less),
        ("at most", at_most, np.less_equal),
    ):
        if limit is not None and not holds(number, limit):
            raise ValueError(f"{name} must be {phrase} {limit:g}, not {number:g}.")
    return number


def check_count(value: object, name: str, *, at_least: int = 1, at_most: int | None = None) -> int:
    """A whole number within the given limits."""
    if isinstance(value, bool) or not isinstance(value, Integral):
        raise ValueError(f"{name} must be a whole number, not {value!r}.")
    check_number(value, name, at_least=at_least, at_most=at_most)
    return int(value)


def check_choice(value: object, name: str, options: Collection[object]) -> None:
    """One of a few named options."""
    if not isinstance(value, Hashable) or value not in options:
        raise ValueError(f"{name} must be one of {', '.join(map(repr, options))}, not {value!r}.")
