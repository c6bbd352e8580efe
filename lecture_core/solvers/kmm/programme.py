"""The quadratic programme behind kernel mean matching, and the test that an answer solves it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lecture_core.checks import Array
from lecture_core.solvers.shared.gram import Gram, typical_size

_GAP = 1e-9  # an accepted answer's squared MMD is this close to the least, for a kernel of size 1


@dataclass(frozen=True, eq=False)
class Programme:
    """Minimise ½ wᵀ(K + ridge·I)w − n κᵀw over 0 ≤ w ≤ ``max_weight`` and |mean w − 1| ≤ ``epsilon``."""

    gram: Gram
    kappa: Array
    ridge: float
    max_weight: float
    epsilon: float

    @property
    def size(self) -> int:
        return len(self.kappa)

    @cached_property
    def totals(self) -> tuple[float, float]:
        """The least and the greatest Σw that the constraints allow."""
        return self.size * max(1 - self.epsilon, 0), self.size * min(1 + self.epsilon, self.max_weight)

    @cached_property
    def ceiling(self) -> float:
        """``max_weight``, or the most that one weight can reach if that is less."""
        return min(self.max_weight, self.totals[1])

    @cached_property
    def scale(self) -> float:
        """The size of a kernel value, which makes tolerances relative."""
        return typical_size(self.gram.diagonal()) + self.ridge / self.size

    @property
    def tolerance(self) -> float:
        return _GAP * self.scale * self.size**2 / 2

    def gradient(self, weights: Array) -> Array:
        return self.gram.times(weights) + self.ridge * weights - self.size * self.kappa

    def gap(self, weights: Array) -> float:
        """A bound on how far the objective at feasible ``weights`` lies above its minimum.

        A convex function lies above its tangent, and the tangent is least where the whole
        weight goes to the smallest gradients.
        """
        gradient = self.gradient(weights)
        total = np.clip(self.ceiling * np.count_nonzero(gradient < 0), *self.totals)
        filled = np.clip(total - self.ceiling * np.arange(self.size), 0, self.ceiling)
        return float(gradient @ weights - np.sort(gradient) @ filled)

    def is_solved_by(self, weights: Array) -> bool:
        return self.gap(weights) <= self.tolerance

    def project(self, values: Array) -> Array:
        """The feasible weights nearest to ``values``."""
        return np.clip(values + self.offset(values), 0, self.ceiling)

    def offset(self, values: Array) -> float:
        """The smallest move of all ``values`` together after which clipping makes them feasible."""
        total = np.clip(values, 0, self.ceiling).sum()
        wanted = np.clip(total, *self.totals)
        if abs(total - wanted) <= 1e-14 * wanted:
            return 0.0
        # The clipped sum is piecewise linear in the move. It bends where a value meets a bound.
        bends = np.concatenate([-values, self.ceiling - values])
        order = np.argsort(bends)
        bends, slopes = bends[order], np.cumsum(np.where(order < self.size, 1, -1))
        sums = np.concatenate([[0], np.cumsum(slopes[:-1] * np.diff(bends))])
        return float(np.interp(wanted, sums, bends))
