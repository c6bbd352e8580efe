"""Lepski's method (§3.4.2) on a line: at each x, grow the ball while its confidence intervals agree.

The principle is Lepski and Spokoiny's (1997). Applying it to Wilson's intervals for ball counts is ours.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lecture_core.checks import Array, as_vector, check_number
from lecture_core.summaries import summarised


def lepski_at(x: float, source: Array, target: Array, radii: Array, z: float) -> tuple[float, float]:
    """The estimate of w(x) and its radius, from two flat arrays of points and rising ``radii``."""
    floor, ceiling = 0.0, np.inf  # what all the intervals so far have in common
    for r in radii:
        in_target, in_source = np.sum(abs(target - x) <= r), np.sum(abs(source - x) <= r)
        low, high = wilson_odds(in_target, in_source, z)
        floor, ceiling = max(floor, float(low)), min(ceiling, float(high))
        if floor > ceiling:
            break
        odds, radius = in_target / in_source if in_source else 0, r
    return float(odds * len(source) / len(target)), float(radius)


def wilson_odds(in_target: ArrayLike, in_source: ArrayLike, z: float) -> tuple[Array, Array]:
    """Wilson's interval for the odds θ that a point in the ball is a target point.

    Its ends solve (N₀ − θN₁)² = z²(N₀ + N₁)θ. With no source point there is no upper end.
    """
    n0, n1 = np.asarray(in_target, dtype=float), np.asarray(in_source, dtype=float)
    total = n0 + n1
    root = 2 * n0 * n1 + z**2 * total + z * np.sqrt(total * (4 * n0 * n1 + z**2 * total))
    low = np.divide(2 * n0**2, root, out=np.zeros_like(root), where=n0 > 0)
    high = np.divide(root, 2 * n1**2, out=np.full_like(root, np.inf), where=n1 > 0)
    return low, high


class LepskiCurve(NamedTuple):
    """Each has a row for each x. The last three have a column for each radius."""

    ratio: Array
    radius: Array
    chosen: NDArray[np.intp]  # the column of that radius
    estimates: Array
    low: Array
    high: Array

    def __repr__(self) -> str:
        return repr(summarised(self))


def lepski_curve(
    x: ArrayLike, *, source: ArrayLike, target: ArrayLike, radii: ArrayLike, z: float
) -> LepskiCurve:
    """``lepski_at`` for many points at once, with the estimates and intervals that it chose among.

    ``radii`` are in the units of x. The intervals reach ``z`` standard errors to each side. There is no
    threshold: only a ball with no source point gives 0 by decree.

    >>> fit = lepski_curve([0, 1], source=[0, 1, 2] * 90, target=[0, 0, 0, 0, 1, 2] * 45, radii=[0.5, 1], z=2)
    >>> fit.ratio.tolist(), fit.radius.tolist()
    ([2.0, 0.5], [0.5, 0.5])
    """
    centres, radii = as_vector(x, "x")[:, None], as_vector(radii, "radii")
    source, target = np.sort(as_vector(source, "source")), np.sort(as_vector(target, "target"))
    if np.diff(radii, prepend=0).min() <= 0:
        raise ValueError("radii must be above 0, and each larger than the last.")
    reach = radii * (1 + 1e-9)  # a point exactly r away, as on a lattice, must not fall out by rounding
    in_target, in_source = (
        line.searchsorted(centres + reach, "right") - line.searchsorted(centres - reach)
        for line in (target, source)
    )
    low, high = wilson_odds(in_target, in_source, check_number(z, "z", above=0))
    agree = np.maximum.accumulate(low, axis=1) <= np.minimum.accumulate(high, axis=1)
    chosen, scale = agree[:, 1:].sum(axis=1), len(source) / len(target)
    estimates = scale * np.divide(in_target, in_source, out=np.zeros_like(low), where=in_source > 0)
    ratio = estimates[np.arange(len(centres)), chosen]
    return LepskiCurve(ratio, radii[chosen], chosen, estimates, scale * low, scale * high)
