"""Least-squares importance fitting (§3.4.7): a sparse sum of bumps with non-negative coefficients."""

import numpy as np

from lecture_core.cautions import Unstable
from lecture_core.checks import Array, check_number
from lecture_core.ratio.least_squares import OnBumps
from lecture_core.solvers.clarabel import solve_quietly
from lecture_core.solvers.gram import Indices
from lecture_core.solvers.least_squares_constrained import JITTER, constrained_path, cross_validate
from lecture_core.solvers.least_squares_left_out import LeftOut


class LSIF(OnBumps):
    """Least-squares importance fitting: w(x) = Σ αᵣ φᵣ(x), with the α that solves

        minimise    ½ αᵀHα − hᵀα + λ·Σαᵣ
        subject to  α ≥ 0.

    φᵣ is a Gaussian bump centred on a target point. H holds the means of φᵣφₛ over the source, and h
    the means of φᵣ over the target. H is positive semidefinite, so the programme is always convex.

    - ``bandwidth``: the bumps' σ, in standard deviations unless ``standardize=False``. None tunes it.
    - ``penalty`` is λ ≥ 0. None tunes it.
    - ``n_centres``: the most bumps to use. Time and memory are linear in the rows.
    - ``criterion``: what tuning minimises, as for ``ULSIF``. Here it uses five-fold cross-validation.
    - ``solver``: "cvxpy" runs ``solve_with_cvxpy`` below; "auto" reaches the same minimum sooner.
    - ``random_state``: picks the centres, the folds, and the 2,000 points a side that tuning uses.

    Beyond what every estimator learns, ``fit`` sets ``bandwidth_``, ``penalty_``, ``centres_`` (in the
    units that the bumps see), ``coefficients_`` and ``chi_squared_``, as ``ULSIF`` does.

    Most coefficients are exactly 0, even with no penalty. Bumps that can only add cannot build a ratio
    that keeps rising beyond their centres, so ``ULSIF`` is usually more accurate, as well as faster.

    >>> fit = LSIF(bandwidth=0.5, penalty=0).fit(source=[0, 0, 0, 1], target=[0, 1, 1, 1])
    >>> fit.ratio([0, 1]).round(2).tolist()
    [0.33, 3.0]

    Kanamori, Hido and Sugiyama (2009), A least-squares approach to direct importance estimation.
    """

    penalties = (1e-4, 1e-3, 0.01, 0.03, 0.1)

    def __init__(
        self,
        *,
        bandwidth: float | None = None,
        penalty: float | None = None,
        n_centres: int = 100,
        criterion: str = "bounded",
        solver: str = "auto",
        standardize: bool = True,
        random_state: int = 0,
    ) -> None:
        self.bandwidth = bandwidth
        self.penalty = penalty
        self.n_centres = n_centres
        self.criterion = criterion
        self.solver = solver
        self.standardize = standardize
        self.random_state = random_state

    def _coefficients(self, H: Array, h: Array) -> Array:
        if self.penalty is not None and self.penalty >= h.max():
            raise ValueError(
                f"penalty={self.penalty:g} makes every coefficient of LSIF zero. "
                f"At this bandwidth it must be below {h.max():.3g}, the largest target mean of a bump."
            )
        if self.solver == "cvxpy":
            alpha = solve_with_cvxpy(H + JITTER * np.eye(len(h)), h, self.penalty_)
        else:
            alpha = constrained_path(H, h, np.array([self.penalty_]))[:, 0]
        if JITTER * alpha.max() > 1e-3 * h.max():
            self.warnings_.append(
                Unstable(
                    "A bump covers target points and almost no source point, so LSIF's estimate is huge "
                    "there. Try a larger bandwidth or penalty."
                )
            )
        return alpha

    def _held_out_of_bumps(
        self, source: Array, target: Array, penalties: Array, own: tuple[Indices, Indices]
    ) -> LeftOut:
        return cross_validate(source, target, penalties, own)

    def _check_parameters(self) -> None:
        super()._check_parameters()
        if self.penalty is not None:
            check_number(self.penalty, "penalty", at_least=0)


def solve_with_cvxpy(H: Array, h: Array, penalty: float) -> Array:
    """The programme as the lecture states it, handed to a general solver."""
    import cvxpy as cp  # slow to import, and the default route does not need it

    alpha = cp.Variable(len(h))
    objective = cp.quad_form(alpha, cp.psd_wrap(H)) / 2 - h @ alpha + penalty * cp.sum(alpha)
    solve_quietly(cp.Problem(cp.Minimize(objective), [alpha >= 0]))
    if alpha.value is None:
        raise ValueError("cvxpy could not solve the programme: a bump may not overlap the source at all.")
    return np.maximum(alpha.value, 0)
