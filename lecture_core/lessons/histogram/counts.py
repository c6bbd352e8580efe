"""The ratio of ball counts at many radii at once. ``BallRatio`` is the same at one radius."""

import numpy as np
from scipy.spatial.distance import cdist

from lecture_core.checks import Array


def count(x: Array, points: Array, radii: Array) -> Array:
    """The points in each ball: a row for each centre in x, and a column for each radius."""
    if points.shape[1] == 1:  # on a line, one sort serves every centre
        line = np.sort(points[:, 0])
        return 1.0 * (line.searchsorted(x + radii, "right") - line.searchsorted(x - radii))
    return np.array([np.sort(row).searchsorted(radii, "right") for row in cdist(x, points)])


def estimates(x: Array, source: Array, target: Array, radii: Array, threshold: float | None = None) -> Array:
    alpha = np.log(len(source)) / len(source) if threshold is None else threshold
    above, below = count(x, target, radii) / len(target), count(x, source, radii) / len(source)
    return np.divide(above, below, out=np.zeros(below.shape), where=(below >= alpha) & (below > 0))


def mean_errors(x: Array, truth: Array, source: Array, target: Array, radii: Array) -> Array:
    """E₁|ŵ − w| for each radius, averaged over fresh source points ``x`` whose ratio is ``truth``."""
    return np.abs(estimates(x, source, target, radii) - truth[:, None]).mean(axis=0)
