"""Find rows that sum up other rows. A row is a total because its numbers are; a label only adds evidence."""

from collections.abc import Callable

import numpy as np

from lecture_core.checks import Array

#: How unlikely a match must be to have come by chance: at either end of the table, and anywhere else.
_AT_AN_END, _ANYWHERE = 1e-4, 1e-6
_MOST_AT_THE_END, _MOST_TRIED, _MOST_SUBTOTALS = 3, 20, 2_000


def total_rows(numbers: Array, looks: Callable[[int], float]) -> list[int]:
    """``numbers`` has NaN for a gap. ``looks`` gives the chance that a row of data looks as one does."""
    numbers = np.where(np.abs(numbers) < 1e100, numbers, np.nan)
    found = _subtotals(numbers, looks)
    rows = np.delete(np.arange(len(numbers)), found)
    ends = [(rows[-count:], rows[:-count]) for count in range(_MOST_AT_THE_END, 0, -1)] + [
        (rows[:1], rows[1:])
    ]
    for candidates, others in ends:
        if len(others) > (1 if looks(candidates[0]) < 1 else 2) and all(
            _chance(numbers[r], numbers[others]) * looks(r) < _AT_AN_END for r in candidates
        ):
            return sorted([*found, *candidates.tolist()])
    return found


def _subtotals(numbers: Array, looks: Callable[[int], float]) -> list[int]:
    """Rows that add up those since the last such row."""
    sizes = np.nan_to_num(numbers)
    key = sizes[:, np.abs(sizes).sum(axis=0).argmax()]
    found: list[int] = []
    while len(found) < _MOST_SUBTOTALS:
        start = found[-1] + 1 if found else 0
        rest = key[start:]
        is_sum = np.isclose(rest[2:], rest.cumsum()[1:-1], rtol=1e-3, atol=0) & (rest[2:] != 0)
        tried = (start + 2 + np.flatnonzero(is_sum)[:_MOST_TRIED]).tolist()
        row = next((r for r in tried if _chance(numbers[r], numbers[start:r]) * looks(r) < _ANYWHERE), None)
        if row is None:
            break
        found.append(row)
    return found


def _chance(row: Array, others: Array) -> float:
    """Roughly, that a row of data would agree so well with the others' sums or means. ∞ if it does not."""
    chances = [
        _chance_of_cell(value, known)
        for value, column in zip(row, others.T, strict=True)
        if not np.isnan(value) and len(known := column[~np.isnan(column)]) > 1
    ]
    agreeing = [chance for chance in chances if chance <= 1]
    if not agreeing or 2 * len(agreeing) < len(chances):
        return np.inf
    # A column may hold something else, such as a rate. Then the others must be that much surer.
    return float(np.prod(agreeing)) * 100.0 ** (len(chances) - len(agreeing))


def _chance_of_cell(value: float, column: Array) -> float:
    own, theirs, n = _last_place(np.array([value])), _last_place(column), len(column)
    # The rows may have been rounded after they were added up, unless they are counts.
    drift = theirs * np.sqrt(n) if theirs < 1 else 0.0
    own = own if theirs == 1 else min(own, 100 * theirs)  # 12.30 is written 12.3
    spread = max(float(column.std()), 1e-300)
    # Round numbers, and numbers that recur, hit a sum or a mean far more easily.
    grain = spread if value in column else _shared_grain(np.r_[value, column[:200]])
    if abs(value - column.sum()) <= (slack := own / 2 + drift + 1e-12 * abs(value)):
        is_apart = not column.min() <= value <= column.max()
        return min(1.0, max(2 * slack, grain) / (n * max(abs(value), spread) if is_apart else spread))
    if abs(value - column.mean()) <= (slack := own / 2 + drift / n + 1e-12 * abs(value)):
        return min(1.0, max(2 * slack, grain) / spread)
    return np.inf


def _shared_grain(values: Array) -> float:
    is_whole = (values == values.round()).all() and np.abs(values).max() < 2**53
    return float(np.gcd.reduce(values.astype(np.int64))) if is_whole else 0.0


def _last_place(values: Array) -> float:
    some = values[:200]
    return 10.0 ** -next((k for k in range(12) if np.allclose(some.round(k), some, rtol=1e-13, atol=0)), 12)
