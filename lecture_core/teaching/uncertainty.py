"""The course's two conventions: a 95% interval for an estimate, and the middle 90% for spread."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import stdtrit

from lecture_core.checks import Array


def margin(draws: ArrayLike, axis: int = 0) -> Array:
    """Half the width of Student's 95% interval for the mean of independent draws."""
    count = np.shape(draws)[axis]
    return stdtrit(count - 1, 0.975) * np.std(np.asarray(draws), axis=axis, ddof=1) / np.sqrt(count)


def middle(draws: ArrayLike, axis: int = 0) -> Array:
    """The two ends of the middle 90% of the draws."""
    return np.quantile(np.asarray(draws), [0.05, 0.95], axis=axis)
