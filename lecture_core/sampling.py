"""Biased selection: covariate shift made from a real table, so that the true weights are known.

Each row gets a chance of being kept that depends on its inputs alone. The kept rows then have the
table's law of y given x, and another law of x. Both rules are from Gretton et al. (2008).

>>> selection = select([1.0, 1.0, 0.25, 0.25] * 100, pool=200, seed=0)
>>> sorted(set(selection.true_weights.tolist()))
[0.625, 2.5]
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lecture_core.checks import Array, as_points, as_vector, check_count, check_number
from lecture_core.summaries import Summarised
from lecture_core.weights import Scaling

__all__ = ["Selection", "along_first_component", "near_mean", "principal_components", "select", "z_scores"]

_FEWEST = 2
_LOWEST_LOG_CHANCE = -100.0  # a chance that rounded to 0 would have no weight to undo it


@dataclass(frozen=True, eq=False, repr=False)
class Selection(Summarised):
    """Row numbers, in random order. ``dropped`` are the rows of the pool that were not kept."""

    source: NDArray[np.intp]
    dropped: NDArray[np.intp]
    target: NDArray[np.intp]
    #: For each source row, the table's mean chance over that row's chance: the density ratio.
    true_weights: Array


def z_scores(x: ArrayLike) -> Array:
    """Each column with mean 0 and standard deviation 1. A constant column becomes 0."""
    points = as_points(x, "x")
    return Scaling.pooled(points)(points)


def principal_components(x: ArrayLike) -> Array:
    """The rows' coordinates along the directions of most spread, the widest first, as z-scores.

    Each direction's largest loading is positive. Directions with no spread are left out.
    """
    points = as_points(x, "x")
    if not np.ptp(points, axis=0).any():
        raise ValueError("x has no principal component, because all its rows are the same.")
    scores, spreads, loadings = np.linalg.svd(points - points.mean(axis=0), full_matrices=False)
    # Two standardised columns tie for the largest loading, and rounding error must not decide.
    largest = np.abs(loadings).round(10).argmax(axis=1)
    signs = np.sign(loadings[np.arange(len(loadings)), largest])
    return (np.sqrt(len(points)) * signs * scores)[:, spreads > 1e-10 * spreads[0]]


def near_mean(x: ArrayLike, strength: float = 0.05) -> Array:
    """The chances exp(−strength · ‖x − x̄‖²), which favour typical rows. They depend on x's units."""
    points = as_points(x, "x")
    squared_distances = np.sum((points - points.mean(axis=0)) ** 2, axis=1)
    return _chances(-check_number(strength, "strength", at_least=0) * squared_distances)


def along_first_component(x: ArrayLike, centre: float = -1.0, strength: float = 0.5) -> Array:
    """The chances exp(−strength · (t − centre)²), with t the first of ``principal_components``.

    This is a Gaussian bump of standard deviation 1/√(2 · strength).
    """
    offsets = principal_components(x)[:, 0] - check_number(centre, "centre")
    return _chances(-check_number(strength, "strength", at_least=0) * offsets**2)


def select(chances: ArrayLike, pool: int, seed: int = 0, draw: int = 0) -> Selection:
    """Put ``pool`` random rows aside, and keep each with its chance. All other rows are the target.

    Each ``draw`` of one seed is independent. With both fixed, a larger pool keeps the earlier source
    rows, and lower chances only remove rows. If luck keeps fewer than two, the two that came closest
    are kept; the true weights do not allow for that.
    """
    chances = as_vector(chances, "chances")
    if chances.min() <= 0 or chances.max() > 1:
        raise ValueError(
            f"chances must be above 0 and at most 1, but run from {chances.min():.3g} to "
            f"{chances.max():.3g}. No weight can stand in for a row that is never kept."
        )
    check_count(pool, "pool", at_least=_FEWEST, at_most=len(chances) - 1)
    stream = [check_count(seed, "seed", at_least=0), check_count(draw, "draw", at_least=0)]
    generator = np.random.default_rng(stream)
    candidates, target = np.split(generator.permutation(len(chances)), [pool])
    misses = np.log(1 - generator.random(pool)) - np.log(chances[candidates])
    kept = misses <= 0
    kept[np.argsort(misses)[:_FEWEST]] = True
    source = candidates[kept]
    return Selection(source, candidates[~kept], target, chances.mean() / chances[source])


def _chances(logs: Array) -> Array:
    return np.exp(np.maximum(logs, _LOWEST_LOG_CHANCE))
