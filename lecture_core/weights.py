"""Tools for importance weights, and a check of whether two samples overlap enough to have any."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.distance import cdist

from lecture_core.checks import Array, as_samples, as_vector, as_weights, check_number, in_row_order
from lecture_core.kernels import thin

__all__ = ["Overlap", "clip", "effective_sample_size", "flatten", "normalise", "overlap", "ratio_error"]


def normalise(weights: ArrayLike) -> Array:
    """Rescale to mean 1."""
    values = as_weights(weights)
    values = values / values.max()  # so that the sum cannot overflow
    return values / values.mean()


def flatten(weights: ArrayLike, power: float) -> Array:
    """wᵞ with γ = ``power``: 0 gives equal weights, 1 leaves them alone (Shimodaira, 2000)."""
    return as_weights(weights) ** check_number(power, "power", at_least=0, at_most=1)


def clip(weights: ArrayLike, max_weight: float) -> Array:
    """min(w, ``max_weight``)."""
    return np.minimum(as_weights(weights), check_number(max_weight, "max_weight", above=0))


def effective_sample_size(weights: ArrayLike) -> float:
    """(Σw)² / Σw²: how many equally weighted points would give a mean of the same variance."""
    values = normalise(weights)
    return float(len(values) / np.mean(values**2))


def ratio_error(weights: ArrayLike, true_weights: ArrayLike) -> float:
    """Mean |ŵ/mean(ŵ) − w| over the source points. Rescaled, since learners ignore the scale."""
    weights, true_weights = in_row_order(weights=weights, true_weights=true_weights)
    estimate = normalise(weights)
    return float(np.mean(np.abs(estimate - as_vector(true_weights, "true_weights", len(estimate)))))


@dataclass(frozen=True)
class Overlap:
    """The share of target points that lie where the source has none, and whether that is serious."""

    uncovered: float
    poor: bool


def overlap(source: ArrayLike, target: ArrayLike) -> Overlap:
    """Estimate how much of the target the source fails to cover.

    It reports the largest of three shares: target points beyond the source's range in one column,
    beyond its range along the direction that best separates the samples, or far from every source
    point. Overlap is *poor* when that share passes a tenth, plus what small samples leave by chance.
    The last two shares use a subsample. This is a warning light, not a test with a stated level.
    """
    source, target = as_samples(source, target)
    scaling = Scaling.pooled(source, target)
    source, target = scaling(source), scaling(target)
    uncovered = max(
        _beyond_range(source, target),
        _beyond_separating_range(thin(source, 2000), thin(target, 2000)),
        _far_from_source(thin(source, 400), thin(target, 200)),
    )
    by_chance = 8 / len(source) + 2 / len(target)
    return Overlap(uncovered, poor=uncovered > min(0.1 + by_chance, 0.9))


def _beyond_range(source: Array, target: Array) -> float:
    outside = (target < source.min(axis=0) - 1e-9) | (target > source.max(axis=0) + 1e-9)
    return float(outside.mean(axis=0).max())


def _beyond_separating_range(source: Array, target: Array) -> float:
    dimension = source.shape[1]
    if dimension == 1 or min(len(source), len(target)) < 20:
        return 0.0
    # Fisher's direction is judged on target points that it has not seen, or it would fit noise.
    scatter = np.cov(source[::2].T) + np.cov(target[::2].T) + 1e-3 * np.eye(dimension)
    direction = np.linalg.solve(scatter, target[::2].mean(axis=0) - source[::2].mean(axis=0))[:, None]
    return _beyond_range(source @ direction, target[1::2] @ direction)


def _far_from_source(source: Array, target: Array) -> float:
    if len(source) < 2:
        return 0.0
    neighbour = min(3, len(source) - 1)
    spacing = np.partition(cdist(source, source, "sqeuclidean"), neighbour, axis=1)[:, neighbour]
    nearest = cdist(target, source, "sqeuclidean").min(axis=1)
    return float(np.mean(nearest > np.quantile(spacing, 0.99) + 1e-12))


@dataclass(frozen=True)
class Scaling:
    """A change of origin and unit, column by column."""

    centre: Array
    spread: Array

    @classmethod
    def pooled(cls, *samples: Array) -> "Scaling":
        """The scaling that gives the pooled samples mean 0 and standard deviation 1."""
        pooled = np.vstack(samples)
        low, high = pooled.min(axis=0), pooled.max(axis=0)
        # A column that varies by rounding alone is constant: blown up, it would look like data.
        constant = high - low <= 4 * np.spacing(np.abs(high))
        width = np.where(constant, 1.0, high - low)
        unit = (pooled - low) / width  # squares of this neither overflow nor underflow
        return cls(low + width * unit.mean(axis=0), np.where(constant, np.inf, width * unit.std(axis=0)))

    def __call__(self, points: Array) -> Array:
        return (points - self.centre) / self.spread
