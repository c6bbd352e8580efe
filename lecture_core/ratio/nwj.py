"""Nguyen, Wainwright and Jordan's estimator (§3.4.5): the function that makes a bound on the KL tightest."""

from functools import partial

import numpy as np

from lecture_core.cautions import NotConverged
from lecture_core.checks import Array, check_choice, check_count, check_number
from lecture_core.kernels import Gaussian, thin
from lecture_core.ratio.base import RatioEstimator
from lecture_core.ratio.tuning import Grid, bandwidth_grid
from lecture_core.solvers.nwj import left_out_bounds, log_mean_exp, maximise_bound
from lecture_core.solvers.shared.bumps import (
    bumps,
    choose_centres,
    in_blocks,
    squared_distances,
    sum_of_bumps,
    whitening,
)
from lecture_core.solvers.shared.clarabel import Solution, solve


def nwj_weights(source: Array, target: Array, *, bandwidth: float, penalty: float) -> Array:
    """Weights at the source points, from the h = exp(g + c) that maximises a lower bound on the KL."""
    import cvxpy as cp

    # In these features of the pooled points, g = θᵀφ has the kernel's norm ‖θ‖.
    values, vectors = np.linalg.eigh(Gaussian(bandwidth)(np.vstack([source, target])))
    on_source, on_target = np.split(vectors * np.sqrt(values.clip(0)), [len(source)])
    theta, c = cp.Variable(len(values)), cp.Variable()
    h = cp.exp(on_source @ theta + c)
    bound = cp.mean(on_target @ theta + c) - cp.mean(h) + 1
    cp.Problem(cp.Maximize(bound - penalty / 2 * cp.sum_squares(theta))).solve("CLARABEL")
    return np.array(h.value)


_BANDWIDTHS = 2.0 ** np.arange(-3, 3)  # in units of the median distance between points
_PENALTIES = 10.0 ** np.arange(-5, 1.1, 0.5)
_TUNING_ROWS = 2000


class NWJ(RatioEstimator):
    """The ratio as the maximiser of a lower bound on KL(target ‖ source).

    To ``nwj_weights`` it adds tuning, a limit on the bumps, new points and a fast solver.

    For every h > 0, the KL divergence is at least E₀ log h − E₁ h + 1, where E₀ averages over the target
    and E₁ over the source, with equality when h is the ratio. With sample means in their place, it solves

        maximise  E₀ log h − E₁ h + 1 − (penalty / 2)‖g‖²   over  h = exp(g + c),

    with g in the Gaussian kernel's RKHS and c a free constant, which makes the weights average 1. On
    KLIEP's non-negative basis, and with no penalty, the same objective would give KLIEP.

    - ``bandwidth``: the kernel's σ, in standard deviations unless ``standardize=False``. None tunes it.
    - ``penalty``: λ, at least 1e-9; with none there is no maximum. None tunes it.
    - ``n_centres``: g is a sum of bumps on this many points from both samples. With one on every point,
      that is the maximiser over the whole RKHS; with fewer, time grows only linearly with the rows.
    - ``solver``: "cvxpy" runs ``solve_with_cvxpy`` below. "auto" reaches the same maximum much sooner.
    - ``random_state``: picks the centres.

    ``fit`` also sets ``bandwidth_``, ``penalty_`` and ``kl_divergence_``: the bound at the fitted h, on the
    training points and without the penalty. A small penalty inflates it.

    The lecture leaves the class open. Putting log h in the RKHS keeps h positive, and suits a ratio that
    grows exponentially, as after a shift of the mean. The constant c and the tuning are our additions.
    Tuning maximises the bound on points left out one at a time, by a one-step approximation, on at most
    2,000 rows a side; the losses in ``tuning_`` are those bounds, negated.

    >>> fit = NWJ(bandwidth=1, penalty=1e-6).fit(source=[0, 0, 0, 1], target=[0, 1, 1, 1])
    >>> fit.weights_.round(2).tolist(), round(fit.kl_divergence_, 3)  # the KL is ½ log 3
    ([0.33, 0.33, 0.33, 3.0], 0.549)

    Nguyen, Wainwright and Jordan (2010), Estimating divergence functionals and the likelihood ratio by
    convex risk minimization.
    """

    takes_survey_weights = True

    def __init__(
        self,
        *,
        bandwidth: float | None = None,
        penalty: float | None = None,
        n_centres: int = 100,
        solver: str = "auto",
        standardize: bool = True,
        random_state: int = 0,
    ) -> None:
        self.bandwidth = bandwidth
        self.penalty = penalty
        self.n_centres = n_centres
        self.solver = solver
        self.standardize = standardize
        self.random_state = random_state

    def _fit(self, source: Array, target: Array) -> Array:
        self._check_parameters()
        drawn, masses = self._survey.drawn(source, target), self._survey
        log_masses = np.log(masses.source.clip(1e-300))
        self._centres = choose_centres(np.vstack(drawn), self.n_centres, self.random_state)
        smallest = min(map(len, drawn))
        self.bandwidth_, self.penalty_ = self._tune(
            partial(self._losses, *drawn),
            smallest,
            bandwidth=bandwidth_grid(_BANDWIDTHS, self.bandwidth, *drawn),
            penalty=Grid(_PENALTIES, 1 / smallest),
        )

        change, (at_source, at_target) = self._features(self.bandwidth_, source, target)
        target_mean = masses.target @ at_target / len(target)
        if self.solver == "cvxpy":
            both = self._accept(solve_with_cvxpy(at_source, target_mean, self.penalty_, masses.source))
            theta, self._constant = both[:-1], float(both[-1])
        else:
            theta, converged = maximise_bound(at_source, target_mean, self.penalty_, log_masses=log_masses)
            self._constant = -log_mean_exp(at_source @ theta + log_masses)
            if not converged:
                self.warnings_.append(NotConverged("The solver did not converge. Try a larger penalty."))

        self._coefficients = change @ theta
        weights = self._ratio(source)
        self.kl_divergence_ = float(
            np.mean(masses.target * self._log_ratio(target)) - np.mean(masses.source * weights) + 1
        )
        return weights

    def _ratio(self, x: Array) -> Array:
        return np.exp(self._log_ratio(x).clip(max=300))  # far from the source, h can overflow

    def _log_ratio(self, x: Array) -> Array:
        return self._constant + sum_of_bumps(x, self._centres, self.bandwidth_, self._coefficients)

    def _features(self, bandwidth: float, *samples: Array) -> tuple[Array, list[Array]]:
        """Combinations φ of the bumps in which g = θᵀφ has the norm ‖θ‖, and their values on each sample."""
        change = whitening(self._centres, bandwidth, 1e-10)
        blocks = ((squared_distances(block, self._centres) for block in in_blocks(x)) for x in samples)
        return change, [np.vstack([bumps(block, bandwidth) @ change for block in rows]) for rows in blocks]

    def _losses(self, source: Array, target: Array, bandwidths: Array, penalties: Array) -> Array:
        samples = thin(source, _TUNING_ROWS), thin(target, _TUNING_ROWS)
        features = (self._features(bandwidth, *samples)[1] for bandwidth in bandwidths)
        return -np.array([left_out_bounds(one, other, penalties) for one, other in features])

    def _check_parameters(self) -> None:
        check_count(self.n_centres, "n_centres")
        check_choice(self.solver, "solver", ("auto", "cvxpy"))
        check_count(self.random_state, "random_state", at_least=0)
        if self.bandwidth is not None:
            check_number(self.bandwidth, "bandwidth", above=1e-100, below=1e100)
        if self.penalty is not None:
            check_number(self.penalty, "penalty", at_least=1e-9)


def solve_with_cvxpy(
    at_source: Array, target_mean: Array, penalty: float, masses: float | Array = 1.0
) -> Solution:
    """θ and then c of h = exp(θᵀφ + c), given φ at the source points and its mean over the target."""
    import cvxpy as cp  # slow to import, and the default route does not need it

    theta, c = cp.Variable(len(target_mean)), cp.Variable()
    bound = (
        target_mean @ theta
        + c
        - cp.sum(cp.multiply(masses, cp.exp(at_source @ theta + c))) / len(at_source)
        + 1
    )
    problem = cp.Problem(cp.Maximize(bound - penalty / 2 * cp.sum_squares(theta)))
    return solve(problem, cp.hstack([theta, c]), 'Try solver="auto", or a larger penalty.')
