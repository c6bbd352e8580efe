"""What the least-squares methods (§3.4.7) share: their loss, their tuning and the χ² estimate.

Half the mean squared error of a function g, under the source, is

    ½ E₁(g − w)² = ½ E₁g² − E₀g + ½ E₁w²,

with E₁ a mean over the source and E₀ over the target. The last term does not depend on g, and the
first two can be estimated from the samples. At g = w they add up to −(1 + χ²)/2.
"""

from collections.abc import Iterator
from functools import partial
from typing import ClassVar

import numpy as np

from lecture_core.cautions import NotTuned
from lecture_core.checks import Array, check_choice, check_count, check_number
from lecture_core.kernels import median_distance
from lecture_core.ratio.base import RatioEstimator, Tuning
from lecture_core.ratio.basis import bumps, choose_centres, in_blocks, squared_distances, sum_of_bumps
from lecture_core.ratio.survey import Survey
from lecture_core.solvers.gram import Indices
from lecture_core.solvers.least_squares_left_out import LeftOut
from lecture_core.solvers.logistic import weighted_gram

#: The bandwidths that tuning tries, in units of the median distance between points.
WIDTHS = (0.125, 0.18, 0.25, 0.35, 0.5, 0.7, 1.0, 1.4, 2.0, 2.8, 4.0)
_BOUNDED_SHARE = 0.25  # the bounded criterion scores a relative ratio that cannot pass 1/0.25
_CLEAR_GAIN = 0.02  # a difference in held-out loss that is worth a warning


def squared_loss(
    at_source: Array, at_target: Array, relative: float = 0.0, survey: Survey | None = None
) -> Array:
    """½ E₁g² − E₀g, from g's values with one row a point. ``relative`` mixes E₀ into that E₁."""
    over_source = partial(np.average, axis=0, weights=survey and survey.source)
    over_target = partial(np.average, axis=0, weights=survey and survey.target)
    squares = (1 - relative) * over_source(at_source**2) + relative * over_target(at_target**2)
    return squares / 2 - over_target(at_target)


def bounded_loss(at_source: Array, at_target: Array, relative: float = 0.0) -> Array:
    """The squared loss of the relative ratio that g ≥ 0 implies. It too is least at the true ratio.

    The plain loss pays without limit for a large g at a target point. A rough fit that blows up where
    the source has no data can therefore win by luck. Here no single point can decide.
    """
    share = max(relative, _BOUNDED_SHARE)
    further = (share - relative) / (1 - relative)
    at_source, at_target = (g / (further * g + 1 - further) for g in (at_source, at_target))
    return squared_loss(at_source, at_target, share)


class LeastSquares(RatioEstimator):
    """A method implements ``_solve``, ``_ratio`` and ``_held_out``."""

    #: The penalties that tuning tries, and the most points a side that it uses.
    penalties: ClassVar[tuple[float, ...]]
    tuning_points: ClassVar[int] = 2000

    bandwidth: float | None
    penalty: float | None
    criterion: str
    solver: str
    random_state: int
    relative: float = 0.0

    def _fit(self, source: Array, target: Array) -> Array:
        self._check_parameters()
        self.bandwidth_, self.penalty_ = self._tune(*self._survey.drawn(source, target))
        at_source, at_target = self._solve(source, target)
        # Beyond the source sample nothing holds the estimate down, so cap it at the largest weight.
        weights = np.maximum(at_source, 0)
        loss = squared_loss(weights, np.clip(at_target, 0, weights.max()), self.relative, self._survey)
        self.chi_squared_ = float(-2 * loss - 1)
        return at_source

    def _solve(self, source: Array, target: Array) -> tuple[Array, Array]:
        """Fit with ``bandwidth_`` and ``penalty_``, and return the unclipped estimate at each sample."""
        raise NotImplementedError

    def _held_out(
        self, source: Array, target: Array, bandwidths: Array, penalties: Array
    ) -> Iterator[LeftOut]:
        """For each bandwidth, the estimate at each point when fitted without it."""
        raise NotImplementedError

    def _tune(self, source: Array, target: Array) -> tuple[float, float]:
        """The bandwidth and the penalty: as given, or else the best on a grid."""
        if self.bandwidth is not None and self.penalty is not None:
            return float(self.bandwidth), float(self.penalty)
        values = {
            "bandwidth": median_distance(np.vstack([source, target])) * np.array(WIDTHS)
            if self.bandwidth is None
            else np.array([float(self.bandwidth)]),
            "penalty": np.array(self.penalties if self.penalty is None else [float(self.penalty)]),
        }
        if min(len(source), len(target)) < 2:
            self.warnings_.append(NotTuned("Nothing was tuned: a sample of one point has none to leave out."))
            return float(np.median(values["bandwidth"])), float(np.median(values["penalty"]))

        generator = np.random.default_rng(self.random_state)
        source, target = (x[generator.permutation(len(x))[: self.tuning_points]] for x in (source, target))
        losses = list(
            map(self._score, self._held_out(source, target, values["bandwidth"], values["penalty"]))
        )
        grids = {name: grid for name, grid in values.items() if len(grid) > 1}
        self.tuning_ = Tuning(grids, np.squeeze(losses))
        self.warnings_ += self.tuning_.edge_warnings(_CLEAR_GAIN)
        best = {name: float(grid[0]) for name, grid in values.items()} | self.tuning_.best
        return best["bandwidth"], best["penalty"]

    def _score(self, left_out: LeftOut) -> Array:
        at_source, at_target = np.maximum(left_out.source, 0), np.maximum(left_out.target, 0)
        if self.criterion == "squared":
            return squared_loss(at_source, at_target, self.relative)
        # The best of many flexible fits is partly lucky. A small charge keeps w near 1 if nothing shifted.
        freedom = np.maximum(left_out.degrees_of_freedom, 1)  # a constant needs one
        charge = 2 * np.log1p(freedom) * (1 / len(at_source) + 1 / len(at_target))
        return bounded_loss(at_source, at_target, self.relative) + charge

    def _check_parameters(self) -> None:
        check_choice(self.criterion, "criterion", ("bounded", "squared"))
        check_choice(self.solver, "solver", ("auto", "cvxpy"))
        check_count(self.random_state, "random_state", at_least=0)
        if self.bandwidth is not None:
            check_number(self.bandwidth, "bandwidth", at_least=1e-150, at_most=1e150)  # it gets squared


class OnBumps(LeastSquares):
    """w(x) = Σ αᵣ φᵣ(x). A method implements ``_coefficients`` and ``_held_out_of_bumps``."""

    takes_survey_weights = True
    n_centres: int

    def _fit(self, source: Array, target: Array) -> Array:
        count = check_count(self.n_centres, "n_centres")
        seed = check_count(self.random_state, "random_state", at_least=0)
        self.centres_ = choose_centres(self._survey.drawn(source, target)[1], count, seed)
        return super()._fit(source, target)

    def _solve(self, source: Array, target: Array) -> tuple[Array, Array]:
        H, h = np.zeros((len(self.centres_),) * 2), np.zeros(len(self.centres_))
        for phi, masses in zip(self._bumps(source), in_blocks(self._survey.source), strict=True):
            H += (1 - self.relative) / len(source) * weighted_gram(phi, masses)
        for phi, masses in zip(self._bumps(target), in_blocks(self._survey.target), strict=True):
            h += masses @ phi / len(target)
            if self.relative:
                H += self.relative / len(target) * weighted_gram(phi, masses)
        self.coefficients_ = self._coefficients(H, h)
        return self._ratio(source), self._ratio(target)

    def _ratio(self, x: Array) -> Array:
        return sum_of_bumps(x, self.centres_, self.bandwidth_, self.coefficients_)

    def _bumps(self, x: Array) -> Iterator[Array]:
        return (bumps(squared_distances(block, self.centres_), self.bandwidth_) for block in in_blocks(x))

    def _held_out(
        self, source: Array, target: Array, bandwidths: Array, penalties: Array
    ) -> Iterator[LeftOut]:
        to_source, to_target = (squared_distances(x, self.centres_) for x in (source, target))
        # No new point has a bump centred on it, so a point that is left out takes its own bump along.
        on_centre = to_target == 0
        rows, columns = np.nonzero(on_centre & (on_centre.sum(axis=0) == 1))
        for bandwidth in bandwidths:
            at_source, at_target = bumps(to_source, bandwidth), bumps(to_target, bandwidth)
            yield self._held_out_of_bumps(at_source, at_target, penalties, (rows, columns))

    def _coefficients(self, H: Array, h: Array) -> Array:
        raise NotImplementedError

    def _held_out_of_bumps(
        self, source: Array, target: Array, penalties: Array, own: tuple[Indices, Indices]
    ) -> LeftOut:
        raise NotImplementedError
