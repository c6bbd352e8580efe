"""The default classifier of ``ClassifierRatio``: penalised logistic regression, tuned by its evidence."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from scipy.special import expit, logit
from sklearn.base import BaseEstimator, ClassifierMixin

from lecture_core.checks import Array
from lecture_core.kernels import median_distance
from lecture_core.ratio.base import Tuning
from lecture_core.ratio.basis import bumps, choose_centres, in_blocks, squared_distances
from lecture_core.solvers.clarabel import solve_quietly
from lecture_core.solvers.logistic import fit_logistic

FEATURES = ("linear", "squares", "quadratic", "kernel")

_PENALTIES = 10.0 ** np.arange(-4, 4.1, 0.5)
_BANDWIDTHS = (0.25, 0.5, 1.0)  # in units of the median distance between points
_CENTRES = 100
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
        values, vectors = np.linalg.eigh(bumps(squared_distances(centres, centres), bandwidth))
        kept = values > 1e-8 * values[-1]
        return cls("kernel", bandwidth, centres, vectors[:, kept] / np.sqrt(values[kept]))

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
            self.coefficients_, self.converged_ = solve_with_cvxpy(design, z, self.penalty, masses), True
        else:
            fit = fit_logistic(design, z, _penalties(design, self.penalty), masses=masses)
            self.coefficients_, self.converged_ = fit.coefficients, fit.converged
        return self

    def predict_proba(self, x: Array) -> Array:
        log_odds = np.concatenate([self.basis.design(block) @ self.coefficients_ for block in in_blocks(x)])
        return np.c_[expit(-log_odds), expit(log_odds)]


def solve_with_cvxpy(design: Array, z: Array, penalty: float, masses: float | Array = 1.0) -> Array:
    """The same convex programme, handed to a general solver."""
    import cvxpy as cp  # slow to import, and the default route does not need it

    v = cp.Variable(design.shape[1])
    log_loss = cp.sum(cp.multiply(masses, cp.logistic(cp.multiply(1 - 2 * z, design @ v))))
    solve_quietly(cp.Problem(cp.Minimize(log_loss + penalty / 2 * cp.sum_squares(v[1:]))))
    if v.value is None:
        raise ValueError('cvxpy could not solve the programme. Try a larger penalty, or solver="auto".')
    return np.asarray(v.value, dtype=float)


class Candidate(NamedTuple):
    """The best model with one kind of features. The losses in ``tuning`` are −log evidence."""

    basis: Basis
    penalty: float
    tuning: Tuning


def worth_trying(columns: int) -> tuple[str, ...]:
    """With one column there are no products, and with many there are too many."""
    if columns == 1:
        return ("linear", "quadratic", "kernel")
    return FEATURES if columns <= _MAX_QUADRATIC_COLUMNS else ("linear", "squares", "kernel")


def bases(features: str, x: Array, bandwidth: float | None, seed: int) -> list[Basis]:
    """One basis, or one for each bandwidth on a grid. None of them depends on the labels."""
    if features != "kernel":
        return [Basis(features)]
    widths = median_distance(x) * np.array(_BANDWIDTHS) if bandwidth is None else [bandwidth]
    centres = choose_centres(x, _CENTRES, seed)
    return [Basis.of_bumps(centres, float(width)) for width in widths]


def most_evident(options: Sequence[Basis], penalty: float | None, x: Array, z: Array) -> Candidate:
    """The basis and penalty under which the labels are likeliest, with v drawn from N(0, I/λ)."""
    penalties = _PENALTIES if penalty is None else np.array([float(penalty)])
    losses = np.array([_evidence_path(basis.design(x), z, penalties) for basis in options])
    row, column = np.unravel_index(losses.argmin(), losses.shape)
    if len(options) == 1:
        tuning = Tuning({"penalty": penalties}, losses[0])
    else:
        tuning = Tuning({"bandwidth": np.array([b.bandwidth for b in options]), "penalty": penalties}, losses)
    return Candidate(options[int(row)], float(penalties[column]), tuning)


def _evidence_path(design: Array, z: Array, penalties: Array) -> Array:
    """−log evidence, from the largest penalty down, each fit starting at the last. ∞ where not tried."""
    losses = np.full(len(penalties), np.inf)
    start = np.r_[logit(z.mean()), np.zeros(design.shape[1] - 1)]
    for place in reversed(range(len(penalties))):
        fit = fit_logistic(design, z, _penalties(design, penalties[place]), start=start, tolerance=1e-3)
        losses[place], start = -fit.log_evidence, fit.coefficients
        if losses[place] > losses.min() + _HOPELESS:
            break
    return losses


def _penalties(design: Array, penalty: float) -> Array:
    """The intercept is free, so that a large penalty gives weights of 1 for any sample sizes."""
    return np.r_[0, np.full(design.shape[1] - 1, penalty)]
