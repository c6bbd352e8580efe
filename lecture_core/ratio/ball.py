"""The ratio of ball counts (§3.4.2): compare the shares of the two samples that lie near x."""

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import gaussian_filter1d
from scipy.spatial.distance import cdist, pdist

from lecture_core.cautions import Unstable
from lecture_core.checks import Array, check_number
from lecture_core.kernels import thin
from lecture_core.ratio.base import RatioEstimator
from lecture_core.ratio.tuning import Grid
from lecture_core.solvers.ball import count_within


def ball_weights(source: Array, target: Array, *, radius: float, threshold: float) -> Array:
    """Weights at the source points: the target's share of the ball around each, over the source's share."""
    target_share = np.mean(cdist(source, target) <= radius, axis=1)
    source_share = np.mean(cdist(source, source) <= radius, axis=1)
    return np.where(source_share >= threshold, target_share / source_share, 0)


_GRID_SIZE = 48
_HELD_OUT = 1000  # the most points of each sample that take a turn at being left out


class BallRatio(RatioEstimator):
    """Kpotufe's estimator. To ``ball_weights`` it adds tuning, new points, and counts in little memory.

        ŵ(x) = (N₀ / n₀) / (N₁ / n₁)   if N₁ / n₁ ≥ α,   and 0 otherwise.

    N₀ of the n₀ target points, and N₁ of the n₁ source points, lie within Euclidean distance r of x.
    One ball serves both samples, so its volume cancels and neither density is estimated.

    - ``radius``: r, in standard deviations unless ``standardize=False``. None tunes it.
    - ``threshold``: α, the least share of the source that is trusted as a denominator. None means
      log(n₁) / n₁. The slides have n₀ there, but it is a share of the source that is tested.
      A ball with no source point gives 0 whatever the threshold.

    Beyond what every estimator learns, ``fit`` sets ``radius_`` and ``threshold_``.

    A small ball holds few points and is noisy; a large one averages the ratio away. The error depends
    on the smoothness of the ratio, not of the densities, and on the dimension that the data fill, not
    on the number of columns. Data that fill more than a few dimensions are better served by a model.
    On discrete data, a radius below the gap between values gives the ratio of frequencies.

    Tuning minimises ½ E₁ŵ² − E₀ŵ, which is ½ E₁(ŵ − w)² less a constant; E₁ averages over the source
    and E₀ over the target. Kpotufe also chooses r from the data, with a guarantee. This leave-one-out
    rule is ours, and claims none.

    >>> fit = BallRatio(radius=0.5).fit(source=[0, 0, 0, 1] * 5, target=[0, 1, 1, 1] * 5)
    >>> fit.ratio([0, 1]).round(2).tolist()
    [0.33, 3.0]

    Kpotufe (2017), Lipschitz density-ratios, structured data, and data-driven tuning.
    """

    max_points = 50_000  # memory grows only with the rows, but time with their square

    def __init__(
        self, *, radius: float | None = None, threshold: float | None = None, standardize: bool = True
    ) -> None:
        self.radius = radius
        self.threshold = threshold
        self.standardize = standardize

    def _fit(self, source: Array, target: Array) -> Array:
        self._source, self._target = source, target
        if self.threshold is None:
            self.threshold_ = default_threshold(len(source))
        else:
            self.threshold_ = check_number(self.threshold, "threshold", at_least=0, at_most=1)
        if self.radius is None:
            radii = _radius_grid(source, target)
            (self.radius_,) = self._tune(
                self._losses, min(len(source), len(target)), radius=Grid(radii, radii[-1])
            )
        else:
            self.radius_ = check_number(self.radius, "radius", above=0)
        weights = self._ratio(source)
        self._warn_of_lost_target()
        return weights

    def _ratio(self, x: Array) -> Array:
        return ball_estimates(x, self._source, self._target, np.array([self.radius_]), self.threshold_)[:, 0]

    def _losses(self, radii: Array) -> Array:
        # The loss jumps whenever a point enters a ball. Averaging over nearby radii evens out lucky dips.
        losses = held_out_losses(self._source, self._target, radii, self.threshold_)
        return gaussian_filter1d(losses, 1.5, mode="nearest")

    def _why_no_weights(self) -> str:
        largest = count_within(self._source, self._source, self.radius_).max() / len(self._source)
        if largest < self.threshold_:
            return (
                f"no ball reaches the threshold of {self.threshold_:.3g}; the fullest holds {largest:.3g} of "
                "the source. Try a lower threshold or a larger radius."
            )
        return "no ball that holds enough source points holds a target point. Try a larger radius."

    def _warn_of_lost_target(self) -> None:
        counts = count_within(thin(self._target, _HELD_OUT), self._source, self.radius_)
        lost = np.mean(~_trusted(counts / len(self._source), self.threshold_))
        if lost > 0.25 and not self.overlap_.poor:
            self.warnings_.append(
                Unstable(
                    f"The estimate is 0 at {lost:.0%} of the target points, because their balls hold too few "
                    "source points. Try a larger radius or a lower threshold."
                )
            )


def default_threshold(n_source: int) -> float:
    """α = log(n₁) / n₁: a ball must hold at least log n₁ source points."""
    return float(np.log(n_source) / n_source)


def ball_estimates(x: Array, source: Array, target: Array, radii: Array, threshold: float) -> Array:
    """ŵ, with one row for each point of ``x`` and one column for each radius."""
    target_share = count_within(x, target, radii) / len(target)
    source_share = count_within(x, source, radii) / len(source)
    return _divide(target_share, source_share, threshold)


def held_out_losses(source: Array, target: Array, radii: Array, threshold: float) -> Array:
    """½ mean ŵ² over the source − mean ŵ over the target, for each radius.

    Each point is scored by the estimate made without it, which only takes 1 from its own sample's count.
    """
    n1, n0 = len(source), len(target)
    x1, x0 = thin(source, _HELD_OUT), thin(target, _HELD_OUT)
    at_source = _divide(
        count_within(x1, target, radii) / n0, (count_within(x1, source, radii) - 1) / (n1 - 1), threshold
    )
    at_target = _divide(
        (count_within(x0, target, radii) - 1) / (n0 - 1), count_within(x0, source, radii) / n1, threshold
    )
    return np.mean(at_source**2, axis=0) / 2 - np.mean(at_target, axis=0)


def _divide(target_share: Array, source_share: Array, threshold: float) -> Array:
    zeros = np.zeros_like(target_share)
    return np.divide(target_share, source_share, out=zeros, where=_trusted(source_share, threshold))


def _trusted(source_share: Array, threshold: float) -> NDArray[np.bool_]:
    return (source_share >= threshold) & (source_share > 0)


def _radius_grid(source: Array, target: Array) -> Array:
    """From balls that hold about one source point to a ball that holds everything, where ŵ = 1."""
    pooled = np.vstack([source, target])
    distances = pdist(thin(pooled, 400))
    widest = 2 * np.linalg.norm(pooled - pooled.mean(axis=0), axis=1).max() or 1.0
    apart = distances[distances > 1e-9 * widest]
    narrowest = 0.7 * np.quantile(apart, 1 / len(source)) if len(apart) else widest / 100
    return np.geomspace(narrowest, widest, _GRID_SIZE)
