"""The target's mean of y from source labels: by weighting, by regression, and by both at once."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from lecture_core.checks import Array, as_vector, as_weights, in_row_order

__all__ = ["TargetMeans", "doubly_robust_mean", "target_means"]


def doubly_robust_mean(y: Array, weights: Array, fitted_source: Array, fitted_target: Array) -> float:
    """The regression's mean, corrected."""
    residuals = y - fitted_source
    correction = np.mean(weights * residuals)
    return float(np.mean(fitted_target) + correction)


class TargetMeans(NamedTuple):
    """Three estimates of one number."""

    weighting: float
    regression: float
    doubly_robust: float


def target_means(
    y: ArrayLike, weights: ArrayLike, *, fitted_source: ArrayLike, fitted_target: ArrayLike
) -> TargetMeans:
    """``doubly_robust_mean`` with its input checked, beside the estimate from each part alone.

    ``y``, ``weights`` and ``fitted_source`` have one value for each source point. The last, like
    ``fitted_target``, holds a regression's predictions. The weights are used as given, so they should
    average about 1.

    The combination tends to the target's mean if the weights tend to the density ratio or the regression
    to E[y | x], provided that the source covers the target. A regression that interpolates leaves no
    residuals to weight: give it out-of-fold predictions.

    >>> target_means([1, 3], [0.5, 1.5], fitted_source=[1, 2], fitted_target=[1, 2, 2, 2])
    TargetMeans(weighting=2.5, regression=1.75, doubly_robust=2.5)

    Li, Lam and Prusty (2020), Robust importance weighting for covariate shift, use KMM's weights.
    """
    y, weights, fitted_source = in_row_order(y=y, weights=weights, fitted_source=fitted_source)
    labels = as_vector(y, "y")
    w, fitted = (
        as_weights(weights, length=len(labels)),
        as_vector(fitted_source, "fitted_source", len(labels)),
    )
    predicted = as_vector(fitted_target, "fitted_target")
    combined = doubly_robust_mean(labels, w, fitted, predicted)
    return TargetMeans(float(np.mean(w * labels)), float(predicted.mean()), combined)
