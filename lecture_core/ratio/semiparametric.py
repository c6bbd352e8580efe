"""The semi-parametric method (§3.4.6): a formula for the ratio, and none for the two laws."""

from functools import partial

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils.validation import check_is_fitted

from lecture_core.cautions import NotConverged, Unstable
from lecture_core.checks import Array, as_vector, check_choice, check_count, check_number
from lecture_core.learners import polynomial_features
from lecture_core.ratio.base import RatioEstimator
from lecture_core.ratio.tuning import CLEAR_EVIDENCE, Tuning
from lecture_core.solvers.semiparametric.likelihood import (
    LINKS,
    Profile,
    inverse_curvature,
    log_link,
    maximise,
    profile,
)
from lecture_core.solvers.semiparametric.terms import Design, build_design, in_original_units, polynomial
from lecture_core.solvers.shared.clarabel import Solution, solve
from lecture_core.solvers.shared.evidence import evidence_path
from lecture_core.solvers.shared.logistic import LogisticFit


def semiparametric_weights(source: Array, target: Array, *, degree: int) -> Array:
    """Weights at the source points, from the tilt g = exp(θᵀφ) of greatest empirical likelihood."""
    import cvxpy as cp

    n, phi = len(source), polynomial_features(np.vstack([source, target]), degree)
    theta, log_p = cp.Variable(phi.shape[1]), cp.Variable(len(phi))  # a mass p on each pooled point
    log_g = phi @ theta
    likelihood = cp.sum(log_p) + cp.sum(log_g[n:])
    # Σp ≤ 1 and Σpg ≤ 1 are convex, and the maximum meets both with equality.
    constraints = [cp.log_sum_exp(log_p) <= 0, cp.log_sum_exp(log_p + log_g) <= 0]
    cp.Problem(cp.Maximize(likelihood), constraints).solve("CLARABEL")
    return np.exp(phi[:n] @ np.array(theta.value))


_PENALTIES = np.logspace(-3, 4, 15)


class SemiParametric(RatioEstimator):
    """Qin's estimator: the ratio g(x; θ) = link(θᵀφ(x)) with the greatest empirical likelihood.

    To ``semiparametric_weights`` it adds a second link, a penalty, tuning, standard errors and a fast solver.

    The source law is left free, as a mass pᵢ on each of the N = n₀ + n₁ pooled points. The target
    law then has masses pᵢ g(xᵢ; θ). Over p and θ,

        maximise    Σ_pooled log pᵢ + Σ_target log g(xᵢ; θ)
        subject to  Σ pᵢ = 1  and  Σ pᵢ g(xᵢ; θ) = 1.

    For a given θ the best masses are pᵢ = 1 / N[1 + λ(g(xᵢ; θ) − 1)], where the multiplier λ
    enforces the second constraint. Putting them back in leaves the profile likelihood l(θ).

    - ``link``: "exponential" is exponential tilting, eᵗ, for which λ = n₀/N and θ is found by logistic
      regression. "softplus" is log(1 + eᵗ), which grows only linearly; its maximum may be a local one.
    - ``degree``: φ holds 1 and each column's powers up to this, at most 8. From degree 2 it also holds
      the products of two columns, if there are at most 25 columns. None chooses 1 or 2.
    - ``penalty``: subtracts penalty/2 times the sum of the squared coefficients of the standardised
      terms, the intercept aside. 0 is the lecture's method. None tunes it.
    - ``solver``: "cvxpy" runs ``solve_with_cvxpy`` below, for tilting only. "auto" is much faster.

    ``fit`` also sets ``degree_``, ``penalty_``, ``multiplier_`` (λ), ``masses_`` (p, the source's points
    first) and ``log_likelihood_`` (l, measured from no shift). ``coefficients_``, ``standard_errors_``
    and ``covariance_`` are in the units of the data. They follow ``terms_``, which lists the columns
    that each term multiplies: () is 1, and (0, 0) is the square of the first column.

    The penalty and the tuning, by Laplace's approximation to the evidence, are our addition. They keep
    the estimate finite when the terms are many or the samples separate. For inference, give a
    ``degree`` and ``penalty=0``: the standard errors assume that the link is right, and allow neither
    for a penalty's bias nor for tuning. Where terms are collinear, the smallest coefficients are given.

    >>> fit = SemiParametric(degree=1, penalty=0).fit(source=[0, 0, 0, 1], target=[0, 1, 1, 1])
    >>> fit.weights_.round(2).tolist(), fit.multiplier_
    ([0.33, 0.33, 0.33, 3.0], 0.5)
    >>> fit.coefficients_.round(2).tolist(), fit.standard_errors_.round(2).tolist()
    ([-1.1, 2.2], [0.91, 1.63])

    Qin (1998), Inferences for case-control and semiparametric two-sample density ratio models.
    """

    off_scale_cause = "The fitted ratio all but separates the samples: thin overlap, or too many terms."

    def __init__(
        self,
        *,
        degree: int | None = None,
        penalty: float | None = None,
        link: str = "exponential",
        solver: str = "auto",
    ) -> None:
        self.degree = degree
        self.penalty = penalty
        self.link = link
        self.solver = solver

    def _fit(self, source: Array, target: Array) -> Array:
        self._check_parameters()
        self._points = np.vstack([source, target])
        self._labels = labels = np.repeat([0.0, 1.0], [len(source), len(target)])
        design, fit = self._likeliest_design()
        fit = maximise(self.link, design.matrix, labels, fit.penalties, start=fit.coefficients)
        self._check_maximum(design.matrix @ fit.coefficients, fit)
        theta = fit.coefficients
        if self.solver == "cvxpy":
            theta = self._accept(solve_with_cvxpy(design.matrix, labels, fit.penalties))

        known_multiplier = len(target) / len(labels) if self.link == "exponential" else None
        best = profile(log_link(self.link, design.matrix @ theta), labels, known_multiplier)
        assert best is not None
        self.multiplier_, self.masses_ = best.multiplier, best.masses
        self.log_likelihood_ = best.log_likelihood
        self.terms_ = [tuple(int(self.columns_used_[j]) for j in term) for term in design.terms]
        self._terms, self._basis, self._theta = design.terms, design.basis, theta
        self._covariance = inverse_curvature(self.link, design.matrix, labels, fit.penalties, theta, best)
        return best.ratios[: len(source)]

    def _ratio(self, x: Array) -> Array:
        index = polynomial(self._terms, self._basis @ self._theta, x.clip(-1e30, 1e30))
        return np.exp(log_link(self.link, index))

    @property
    def coefficients_(self) -> Array:
        return self._to_original_units() @ self._theta

    @property
    def covariance_(self) -> Array:
        """The inverse of the profile likelihood's curvature, for samples of fixed sizes."""
        change = self._to_original_units()
        return change @ self._covariance @ change.T

    @property
    def standard_errors_(self) -> Array:
        change = self._to_original_units()
        return np.sqrt((change @ self._covariance * change).sum(axis=1).clip(0))

    def profile(self, coefficients: ArrayLike) -> Profile:
        """l(θ) at any θ, with no penalty: its ``log_likelihood``, ``multiplier``, ``masses``, ``ratios``."""
        check_is_fitted(self, "weights_")
        theta = as_vector(coefficients, "coefficients")
        if len(theta) != len(self.terms_):
            raise ValueError(f"coefficients has {len(theta)} values, but there are {len(self.terms_)} terms.")
        used = self.columns_used_
        spread = np.nan_to_num(self.scaling_.spread[used], posinf=0)
        index = polynomial(self._terms, theta, self._points * spread + self.scaling_.centre[used])
        if (result := profile(log_link(self.link, index), self._labels)) is None:
            raise ValueError(
                "These coefficients have likelihood 0: the ratio lies on one side of 1 at every point, "
                "so no masses can make it average 1."
            )
        return result

    def _to_original_units(self) -> Array:
        check_is_fitted(self, "weights_")
        used = self.columns_used_
        return in_original_units(
            self._terms, self._basis, self.scaling_.centre[used], self.scaling_.spread[used]
        )

    def _likeliest_design(self) -> tuple[Design, LogisticFit]:
        """Sets the degree and the penalty: as given, or else those with the greatest evidence."""
        degrees = [1, 2] if self.degree is None else [int(self.degree)]
        penalties = _PENALTIES if self.penalty is None else np.array([float(self.penalty)])
        designs = [build_design(self._points, degree) for degree in degrees]
        paths = [
            evidence_path(partial(maximise, self.link), d.matrix, self._labels, penalties) for d in designs
        ]
        grids = {"degree": np.array(degrees, dtype=float), "penalty": penalties}
        tuning = Tuning(grids, np.array([losses for losses, _ in paths]))
        if tuning.losses.size > 1:
            self._choose(tuning, CLEAR_EVIDENCE, closed=["degree"])
        self.degree_, self.penalty_ = int(tuning.best["degree"]), tuning.best["penalty"]
        row = degrees.index(self.degree_)
        return designs[row], paths[row][1]

    def _check_maximum(self, index: Array, fit: LogisticFit) -> None:
        if self.penalty_ == 0 and index[self._labels == 0].max() < index[self._labels == 1].min() - 1e-6:
            raise ValueError(
                f"A polynomial of degree {self.degree_} separates source from target, so it sees no overlap "
                "and the likelihood has no maximum. Give a penalty above 0."
            )
        if not fit.converged and self.solver == "auto":
            self.warnings_.append(NotConverged("The solver did not converge, so a likelier ratio may exist."))
        elif self.penalty_ == 0 and np.linalg.eigvalsh(fit.curvature)[0] < 1e-7:
            self.warnings_.append(
                Unstable("The samples leave some coefficients undetermined. Give a penalty above 0.")
            )

    def _check_parameters(self) -> None:
        check_choice(self.link, "link", LINKS)
        check_choice(self.solver, "solver", ("auto", "cvxpy"))
        if self.degree is not None:
            check_count(self.degree, "degree", at_most=8)
        if self.penalty is not None:
            check_number(self.penalty, "penalty", at_least=0)
        if self.solver == "cvxpy" and self.link != "exponential":
            raise ValueError('solver="cvxpy" needs link="exponential": no other makes the problem convex.')


def solve_with_cvxpy(design: Array, labels: Array, penalties: Array) -> Solution:
    """The problem for tilting, masses and all. It is convex in θ and log p."""
    import cvxpy as cp  # slow to import, and the default route does not need it

    theta, log_p = cp.Variable(design.shape[1]), cp.Variable(len(labels))
    log_g = design @ theta
    objective = cp.sum(log_p) + labels @ log_g - penalties @ cp.square(theta) / 2
    # "At most 1" keeps the constraints convex. The maximum meets both, as the intercept is free.
    constraints = [cp.log_sum_exp(log_p) <= 0, cp.log_sum_exp(log_p + log_g) <= 0]
    return solve(
        cp.Problem(cp.Maximize(objective), constraints), theta, 'Try solver="auto", or a larger penalty.'
    )
