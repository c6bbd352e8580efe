"""Kernel mean matching (§3.4.3): weight the source until its kernel mean meets the target's."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from lecture_core.cautions import NotConverged, Unstable
from lecture_core.checks import Array, check_choice, check_count, check_number
from lecture_core.kernels import Gaussian, Kernel, Laplace
from lecture_core.mmd import mean_embedding
from lecture_core.ratio.base import RatioEstimator
from lecture_core.ratio.tuning import Grid, bandwidth_grid
from lecture_core.solvers.kmm.programme import Programme
from lecture_core.solvers.kmm.routes import sharpen, solve_fast
from lecture_core.solvers.kmm.search import held_out_losses, ridge_grid
from lecture_core.solvers.shared.clarabel import Solution, solve
from lecture_core.solvers.shared.gram import gram_and_embedding


def kmm_weights(
    source: Array, target: Array, *, bandwidth: float, max_weight: float, epsilon: float, ridge: float = 0.0
) -> Array:
    """Weights at the source points that minimise the MMD. The lecture's programme has no ridge."""
    import cvxpy as cp

    n, bump = len(source), Gaussian(bandwidth)
    K = bump(source, source) + ridge * np.eye(n)
    kappa = bump(source, target).mean(axis=1)
    w = cp.Variable(n)
    objective = cp.quad_form(w, cp.psd_wrap(K)) / n**2 - 2 * kappa @ w / n
    constraints = [w >= 0, w <= max_weight, cp.abs(cp.sum(w) / n - 1) <= epsilon]
    # The factor n lifts the objective clear of the solver's tolerance.
    cp.Problem(cp.Minimize(n * objective), constraints).solve("CLARABEL")
    return np.maximum(np.array(w.value), 0)


_BANDWIDTHS = (0.125, 0.25, 0.5, 0.75, 1.25)  # in units of the median distance between points


class KMM(RatioEstimator):
    """Kernel mean matching: the weights that bring the source nearest to the target in MMD.

    To ``kmm_weights`` it adds other kernels, tuning, a function of x and a fast solver. The programme is

        minimise    wᵀ(K + ridge·I)w / n₁² − 2 κᵀw / n₁
        subject to  0 ≤ wᵢ ≤ B  and  |mean(w) − 1| ≤ ε,

    whose objective, with no ridge, is the squared MMD between the weighted source and the target,
    less a constant. K holds k(xᵢ, xⱼ) for the n₁ source points, and κᵢ is the mean of k(xᵢ, ·) over
    the target points.

    - ``bandwidth``: the kernel's σ, in standard deviations unless ``standardize=False``. None tunes it.
    - ``ridge``: 0 is the lecture's method. None tunes it.
    - ``max_weight`` is B, and ``epsilon`` is ε.
    - ``kernel``: "gaussian", "laplace", or a ``Kernel`` object, which is used as given.
    - ``solver``: "cvxpy" gives cvxpy's own answer to it, exact only to that solver's tolerance. "auto"
      reaches the same objective much sooner, checks that it has, and otherwise refines cvxpy's answer.
    - ``random_state``: picks the subset on which a large sample is tuned.

    Beyond what every estimator learns, ``fit`` sets ``bandwidth_`` (None for a ``Kernel`` object),
    ``ridge_``, ``kernel_``, ``objective_`` (the minimum above) and ``solver_`` (the route that found it).

    With no ridge, a few spikes match the means as well as the true ratio does: the weights can
    repair a fit, but they do not resemble the ratio and are barely unique. A ridge spreads them
    out, and pulls them down until their mean meets 1 − ε; from there it pulls them together. With
    ε = 0 that leaves a little weight on points far from the target, which can spoil a fit, so the
    default is a little larger.

    ``ratio`` and the tuning are our addition; the authors give weights only, and leave σ open.
    With a ridge, the optimality conditions say that wᵢ = w(xᵢ) for the function

        w(x) = (n₁ / ridge) · (target's kernel mean − weighted source's kernel mean)(x) + offset,

    clipped to [0, B]. It serves as ``ratio``, and tuning scores it on points left out one at a time.
    With ``ridge=0`` there is no such function, so the bandwidth defaults to the median distance.

    >>> fit = KMM(ridge=1e-6).fit(source=[0, 0, 0, 1], target=[0, 1, 1, 1])
    >>> fit.weights_.round(2).tolist()
    [0.33, 0.33, 0.33, 3.0]

    Huang, Smola, Gretton, Borgwardt and Schölkopf (2006), Correcting sample selection bias by
    unlabeled data.
    """

    max_points = 5_000  # K and its Cholesky factor then take 400 MB

    def __init__(
        self,
        *,
        bandwidth: float | None = None,
        ridge: float | None = None,
        max_weight: float = 1000.0,
        epsilon: float = 0.03,
        kernel: str | Kernel = "gaussian",
        solver: str = "auto",
        standardize: bool = True,
        random_state: int = 0,
    ) -> None:
        self.bandwidth = bandwidth
        self.ridge = ridge
        self.max_weight = max_weight
        self.epsilon = epsilon
        self.kernel = kernel
        self.solver = solver
        self.standardize = standardize
        self.random_state = random_state

    def _fit(self, source: Array, target: Array) -> Array:
        self._check_parameters()
        # The inputs arrive centred. A kernel such as the polynomial one notices, so undo that if asked.
        as_given = isinstance(self.kernel, Kernel) and not self.standardize
        self._origin = self.scaling_.centre if as_given else np.zeros(source.shape[1])
        source, target = source + self._origin, target + self._origin
        self.bandwidth_, self.ridge_ = self._settings(source, target)
        self.kernel_ = self._kernel(self.bandwidth_)

        gram, kappa = gram_and_embedding(self.kernel_, source, target)
        programme = Programme(gram, kappa, self.ridge_, float(self.max_weight), float(self.epsilon))
        weights, self.solver_ = self._solve(programme, source)

        n, pushed = len(source), gram.times(weights)
        self.objective_ = float(weights @ (pushed + self.ridge_ * weights) / n**2 - 2 * kappa @ weights / n)
        if self.ridge_ > 0:
            self._source, self._target, self._bound = source, target, programme.ceiling
            shortfall = (n * kappa - pushed) / self.ridge_
            self._offset = programme.offset(shortfall)
            if np.abs(np.clip(shortfall + self._offset, 0, self._bound) - weights).max() > 1e-3:
                rough = "The ridge is so small that it magnifies the solver's error in the curve ratio(x)."
                self.warnings_.append(Unstable(f"{rough} The weights themselves are sound."))
        return weights

    def _ratio(self, x: Array) -> Array:
        if self.ridge_ == 0:
            raise ValueError(
                "With ridge=0, KMM gives one weight for each source point and no function of x. "
                "Use weights_, or fit with a positive ridge."
            )
        x = x + self._origin
        wanted = mean_embedding(x, self._target, self.kernel_)
        matched = mean_embedding(x, self._source, self.kernel_, self.weights_)
        return np.clip(len(self._source) / self.ridge_ * (wanted - matched) + self._offset, 0, self._bound)

    def _solve(self, programme: Programme, source: Array) -> tuple[Array, str]:
        if self.solver == "auto" and (solution := solve_fast(programme)):
            return solution
        gram, kappa, bound = self.kernel_(source), programme.kappa, programme.max_weight
        if self.solver == "cvxpy":
            return self._accept(solve_with_cvxpy(gram, kappa, self.ridge_, bound, self.epsilon)), "cvxpy"
        rough = solve_with_cvxpy(gram, kappa, self.ridge_, programme.ceiling, self.epsilon).value
        weights = sharpen(programme, programme.project(rough))
        if programme.gap(weights) > 1000 * programme.tolerance:
            self.warnings_.append(NotConverged("The solver did not converge, so better weights may exist."))
        return weights, "cvxpy"

    def _settings(self, source: Array, target: Array) -> tuple[float | None, float]:
        """The bandwidth, which a ``Kernel`` object does without, and the ridge."""

        def losses(bandwidths: Sequence[float | None], ridges: Array) -> Array:
            kernels = [self._kernel(bandwidth) for bandwidth in bandwidths]
            return held_out_losses(kernels, ridges, source, target, self.random_state)

        smallest = min(len(source), len(target))
        if isinstance(self.kernel, Kernel):
            ridges = Grid(ridge_grid(self.kernel, source), 1.0)
            return None, self._tune(partial(losses, [None]), smallest, ridge=ridges)[0]
        widths = bandwidth_grid(_BANDWIDTHS, self.bandwidth, source, target)
        if self.ridge == 0:  # there is no function to score
            return widths.untuned, 0.0
        ridges = Grid(ridge_grid(self._kernel(widths.untuned), source), 1.0)
        bandwidth, ridge = self._tune(losses, smallest, bandwidth=widths, ridge=ridges)
        return bandwidth, ridge

    def _kernel(self, bandwidth: float | None) -> Kernel:
        if isinstance(self.kernel, Kernel):
            return self.kernel
        assert bandwidth is not None
        return Gaussian(bandwidth) if self.kernel == "gaussian" else Laplace(bandwidth)

    def _check_parameters(self) -> None:
        check_choice(self.solver, "solver", ("auto", "cvxpy"))
        check_count(self.random_state, "random_state", at_least=0)
        if not isinstance(self.kernel, Kernel):
            check_choice(self.kernel, "kernel", ("gaussian", "laplace"))
        elif self.bandwidth is not None:
            raise ValueError("bandwidth must be None when kernel is a Kernel object, which is used as given.")
        if self.bandwidth is not None:
            check_number(self.bandwidth, "bandwidth", above=0)
        if self.ridge is not None:
            check_number(self.ridge, "ridge", at_least=0)
        bound = check_number(self.max_weight, "max_weight", above=0)
        epsilon = check_number(self.epsilon, "epsilon", at_least=0)
        if bound + epsilon < 1:
            raise ValueError(
                f"No weights are feasible: max_weight={bound:g} keeps their mean below the {1 - epsilon:g} "
                f"that epsilon={epsilon:g} asks for. Raise max_weight or epsilon."
            )


def solve_with_cvxpy(gram: Array, kappa: Array, ridge: float, max_weight: float, epsilon: float) -> Solution:
    """The programme of ``kmm_weights``, for any kernel."""
    import cvxpy as cp  # slow to import, and the default route does not need it

    n = len(kappa)
    w = cp.Variable(n)
    # psd_wrap vouches for the matrix, whose smallest eigenvalues rounding can push below zero.
    objective = cp.quad_form(w, cp.psd_wrap(gram + ridge * np.eye(n))) / n**2 - 2 * kappa @ w / n
    constraints = [w >= 0, w <= max_weight, cp.abs(cp.sum(w) / n - 1) <= epsilon]
    # The factor n changes no weight. It lifts the objective clear of the solver's tolerance.
    return solve(
        cp.Problem(cp.Minimize(n * objective), constraints), w, "Try a larger ridge, or standardize=True."
    )
