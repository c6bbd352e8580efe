"""Two tables may hold the same value to different precision. That is no shift."""

import numpy as np

from lecture_core.checks import Array

_MOST_DECIMALS = 12


def reconcile(source: Array, target: Array) -> tuple[Array, Array] | None:
    """The columns with values that differ only by rounding made equal, or None if there are none."""
    known = [np.unique(side[np.isfinite(side)]).astype(float) for side in (source, target)]
    pooled = np.concatenate(known)
    # Rounding shows only where values recur, and whole numbers have none.
    has_ties = any(len(values) < len(side) / 2 for values, side in zip(known, (source, target), strict=True))
    if not has_ties or (pooled == np.round(pooled)).all() or np.abs(pooled).max() > 1e30:
        return None
    places = [_decimals(values) for values in known]
    # Sums such as 0.1 + 0.2 first, which differ from 0.3 within one table too.
    sides = [side.astype(float) for side in (source, target)]
    sides = [side if d > _MOST_DECIMALS else side.round(d) for side, d in zip(sides, places, strict=True)]
    coarse = int(np.argmin(places))
    anchors, values = np.unique(sides[coarse][np.isfinite(sides[coarse])]), sides[1 - coarse]
    nearest = anchors[np.searchsorted((anchors[1:] + anchors[:-1]) / 2, values)]

    step, spread, size = 10.0 ** -places[coarse], float(pooled.std()), np.abs(nearest)
    slack = np.minimum(1e-5 * size, spread / 100)  # six significant digits
    if step <= spread / 100:
        slack = np.maximum(slack, 1.01 * step)  # a last digit
    elif step <= spread / 2 and places[0] != places[1]:
        slack = np.maximum(slack, 0.501 * step)  # fewer decimals
    if any((side.astype(np.float32) == side).all() for side in known):
        slack = np.maximum(slack, np.finfo(np.float32).eps * size)
    sides[1 - coarse] = np.where(np.abs(values - nearest) <= slack, nearest, values)
    unchanged = (np.array_equal(a, b, equal_nan=True) for a, b in zip(sides, (source, target), strict=True))
    return None if all(unchanged) else (sides[0], sides[1])


def _decimals(values: Array) -> int:
    """How many decimals the values were written with; one more than the most if they use all they have."""
    for places in range(_MOST_DECIMALS + 1):
        if np.allclose(values.round(places), values, rtol=1e-14, atol=0):
            return places
    return _MOST_DECIMALS + 1
