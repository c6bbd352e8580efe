"""The default classifier of ``ClassifierRatio``: penalised logistic regression, tuned by its evidence."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import expit, logit
from sklearn.base import BaseEstimator, ClassifierMixin

from lecture_core.checks import Array
from lecture_core.solvers.shared.bumps import bumps, in_blocks, squared_distances, whitening
from lecture_core.solvers.shared.clarabel import Solution, solve
from lecture_core.solvers.shared.evidence import evidence_path
from lecture_core.solvers.shared.logistic import fit_logistic

FEATURES = ("linear", "squares", "quadratic", "kernel")

_MAX_QUADRATIC_COLUMNS = 20  # 230 terms; beyond, products are tried only if asked for
_HOPELESS = 8.0  # a fall in log evidence after which no smaller penalty is tried


@dataclass(frozen=True, eq=False)
class Basis:
    """The features φ(x). ``whitening`` turns bumps into features whose ‖v‖ is the RKHS norm (Nyström)."""

    features: str
    bandwidth: float = 1.0
    centres: Array | None = None
    whitening: Array | None = None

    @classmethod
    def of_bumps(cls, centres: Array, bandwidth: float) -> Self:
        return cls("kernel", bandwidth, centres, whitening(centres, bandwidth, 1e-8))

    def design(self, x: Array) -> Array:
        """A column of ones, then φ(x). It is filled a block at a time, so it is held only once."""
        design, row = np.ones((len(x), 1 + self._phi(x[:1]).shape[1])), 0
        for block in in_blocks(x):
            design[row : row + len(block), 1:] = self._phi(block)
            row += len(block)
        return design

    def _phi(self, x: Array) -> Array:
        if self.centres is not None and self.whitening is not None:
            return bumps(squared_distances(x, self.centres), self.bandwidth) @ self.whitening
        x = x.clip(-1e100, 1e100)  # so that a far query's square stays finite
        if self.features == "linear":
            return x
        if self.features == "squares":
            return np.c_[x, x**2]
        # Products far outnumber the other terms. Scaled down, they do not dictate the shared penalty.
        first, second = np.triu_indices(x.shape[1], 1)
        return np.c_[x, x**2, x[:, first] * x[:, second] / np.sqrt(x.shape[1])]


class PenalisedLogistic(ClassifierMixin, BaseEstimator):
    """Minimise Σ log-loss + (λ/2)‖v‖², with log-odds v₀ + vᵀφ(x) for z = 1 and λ = ``penalty``."""

    def __init__(self, basis: Basis, penalty: float, solver: str = "auto") -> None:
        self.basis = basis
        self.penalty = penalty
        self.solver = solver

    def fit(self, x: Array, z: Array, sample_weight: Array | None = None) -> Self:
        design, masses = self.basis.design(x), 1.0 if sample_weight is None else sample_weight
        self.classes_ = np.array([0, 1])
        if self.solver == "cvxpy":
            self.coefficients_, self.status_ = solve_with_cvxpy(design, z, self.penalty, masses)
            self.converged_ = self.status_ == "optimal"
        else:
            # The intercept is free, so that a large penalty gives weights of 1 for any sample sizes.
            penalties = np.where(np.arange(design.shape[1]) > 0, self.penalty, 0.0)
            fit = fit_logistic(design, z, penalties, masses=masses)
            self.coefficients_, self.converged_ = fit.coefficients, fit.converged
        return self

    def predict_proba(self, x: Array) -> Array:
        log_odds = np.concatenate([self.basis.design(block) @ self.coefficients_ for block in in_blocks(x)])
        return np.c_[expit(-log_odds), expit(log_odds)]


def solve_with_cvxpy(design: Array, z: Array, penalty: float, masses: float | Array = 1.0) -> Solution:
    """The same convex programme, handed to a general solver."""
    import cvxpy as cp  # slow to import, and the default route does not need it

    v = cp.Variable(design.shape[1])
    log_loss = cp.sum(cp.multiply(masses, cp.logistic(cp.multiply(1 - 2 * z, design @ v))))
    problem = cp.Problem(cp.Minimize(log_loss + penalty / 2 * cp.sum_squares(v[1:])))
    return solve(problem, v, 'Try a larger penalty, or solver="auto".')


def worth_trying(columns: int) -> tuple[str, ...]:
    """With one column there are no products, and with many there are too many."""
    if columns == 1:
        return ("linear", "quadratic", "kernel")
    return FEATURES if columns <= _MAX_QUADRATIC_COLUMNS else ("linear", "squares", "kernel")


def evidence_losses(options: Sequence[Basis], penalties: Array, x: Array, z: Array) -> Array:
    """−log evidence, with v drawn from N(0, I/λ): one row a basis and one column a penalty."""
    rows = []
    for basis in options:
        design = basis.design(x)
        start = np.r_[logit(z.mean()), np.zeros(design.shape[1] - 1)]
        rows.append(evidence_path(fit_logistic, design, z, penalties, start, _HOPELESS)[0])
    return np.array(rows)
