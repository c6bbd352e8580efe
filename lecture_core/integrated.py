"""Bickel, Brückner and Scheffer's integrated model (§3.4.4): the weights and the classifier in one fit."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import minimize
from scipy.special import expit
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted

from lecture_core.cautions import Caution, NotConverged, PoorOverlap
from lecture_core.checks import (
    Array,
    as_points,
    as_samples,
    as_vector,
    check_choice,
    check_count,
    check_number,
    column_names,
    in_column_order,
    in_row_order,
)
from lecture_core.learners import polynomial_features
from lecture_core.solvers.shared.logistic import fit_logistic, weighted_gram
from lecture_core.weights import Scaling, overlap

__all__ = ["IntegratedModel"]

_MAX_LOG_WEIGHT = 100.0  # far beyond any minimum; it keeps a trial step or a far query finite


class IntegratedModel(BaseEstimator):
    """A logistic model for y, and one for the domain that weights it, fitted together by MAP.

    The label y = 1 has log-odds θᵀψ(x). The source has log-odds log(n₁/n₀) + vᵀφ(x) against the
    target, so a source point has weight ω(x) = exp(−vᵀφ(x)). Over θ and v, minimise

        Σ_source ω(xᵢ) · log-loss of yᵢ  +  Σ_both log-loss of the domain  +  ‖θ‖²/2σ_θ²  +  ‖v‖²/2σ_v².

    - ``degree`` and ``shift_degree``: ψ and φ hold the monomials of the standardised x up to these.
    - ``prior_sd`` is σ_θ, and ``shift_prior_sd`` is σ_v.
    - ``joint``: False gives the two-step method, in which v ignores the first sum.

    ``fit`` sets ``coefficients_`` (θ), ``shift_coefficients_`` (v), ``weights_`` (ω at the source
    points), ``objective_`` and ``warnings_``. The objective is not convex in θ and v together; the
    search starts at the two-step fit, and finds a local minimum.

    The joint weights do not estimate the density ratio. The first sum rewards small weights, most of
    all where y is hard to predict, and more data does not change that.

    >>> x, y = [0, 0, 1, 1] * 50, [0, 1] * 100  # no shift, and labels that are coin tosses
    >>> [IntegratedModel(joint=joint).fit(source=x, y=y, target=x).weights_.mean().round(2).item()
    ...  for joint in (False, True)]
    [1.0, 0.49]

    Bickel, Brückner and Scheffer (2009), Discriminative learning under covariate shift. The objective
    is our reading of the factorisation on the slides.
    """

    def __init__(
        self,
        *,
        degree: int = 1,
        shift_degree: int = 2,
        prior_sd: float = 10.0,
        shift_prior_sd: float = 10.0,
        joint: bool = True,
    ) -> None:
        self.degree = degree
        self.shift_degree = shift_degree
        self.prior_sd = prior_sd
        self.shift_prior_sd = shift_prior_sd
        self.joint = joint

    def fit(self, *, source: ArrayLike, y: ArrayLike, target: ArrayLike) -> Self:
        """``y`` holds the label, 0 or 1, of each source point."""
        self.__dict__.pop("weights_", None)  # a failed refit must not leave the old answer standing
        check_choice(self.joint, "joint", (True, False))
        source, y = in_row_order(source=source, y=y)
        self.columns_ = column_names(source)
        source, target = as_samples(source, target)
        labels = as_vector(y, "y", len(source))
        if not np.isin(labels, (0, 1)).all():
            raise ValueError("y must hold the labels 0 and 1 only.")
        self.n_features_in_, self.scaling_ = source.shape[1], Scaling.pooled(source, target)
        pooled = self.scaling_(np.vstack([source, target]))
        objective = _Objective(
            polynomial_features(pooled[: len(source)], check_count(self.degree, "degree")),
            labels,
            polynomial_features(pooled, check_count(self.shift_degree, "shift_degree")),
            check_number(self.prior_sd, "prior_sd", above=0),
            check_number(self.shift_prior_sd, "shift_prior_sd", above=0),
        )

        uncovered = PoorOverlap("Poor overlap: no weights can cover the target.")
        self.warnings_: list[Caution] = [uncovered] if overlap(source, target).poor else []
        k, v = objective.psi.shape[1], objective.first_step()
        both = self._minimise(objective, np.r_[np.zeros(k), v], free=k)
        if self.joint:
            both = self._minimise(objective, both, free=len(both))
        self.coefficients_, self.shift_coefficients_ = both[:k], both[k:]
        self.objective_ = objective(both)[0]
        self.weights_ = _omega(objective.phi[: len(source)] @ both[k:])
        return self

    def predict_proba(self, x: ArrayLike) -> Array:
        """The chances of y = 0 and y = 1, as two columns."""
        log_odds = polynomial_features(self._query(x), self.degree) @ self.coefficients_
        return np.c_[expit(-log_odds), expit(log_odds)]

    def weight(self, x: ArrayLike) -> Array:
        """ω at new points."""
        return _omega(polynomial_features(self._query(x), self.shift_degree) @ self.shift_coefficients_)

    def _query(self, x: ArrayLike) -> Array:
        check_is_fitted(self, "weights_")
        return self.scaling_(as_points(in_column_order(x, "x", self.columns_), "x", self.n_features_in_))

    def _minimise(self, objective: "_Objective", start: Array, free: int) -> Array:
        """Move the first ``free`` coefficients, by a trust-region method that needs no convexity."""

        def value_and_gradient(moved: Array) -> tuple[float, Array]:
            value, gradient = objective(np.r_[moved, start[free:]])
            return value, gradient[:free]

        def hessian(moved: Array) -> Array:
            return objective.hessian(np.r_[moved, start[free:]])[:free, :free]

        found = minimize(value_and_gradient, start[:free], jac=True, hess=hessian, method="trust-exact")
        if np.abs(found.jac).max() > 1e-4 * len(objective.phi):
            self.warnings_.append(
                NotConverged("The search did not converge. Try smaller degrees or narrower priors.")
            )
        return np.r_[found.x, start[free:]]


def _omega(shift: Array) -> Array:
    return np.exp(np.minimum(-shift, _MAX_LOG_WEIGHT))


class _Objective:
    """A function of θ and v, joined in one vector. The source's rows come first in ``phi``."""

    def __init__(self, psi: Array, y: Array, phi: Array, prior_sd: float, shift_prior_sd: float) -> None:
        self.psi, self.y, self.phi = psi, y, phi
        self.n, self.k = psi.shape
        self.z = (np.arange(len(phi)) < self.n).astype(float)
        self.offset = np.log(self.n / (len(phi) - self.n))
        self.precisions = np.repeat([prior_sd**-2.0, shift_prior_sd**-2.0], [self.k, phi.shape[1]])

    def first_step(self) -> Array:
        return fit_logistic(self.phi, self.z, self.precisions[self.k :], offset=self.offset).coefficients

    def __call__(self, both: Array) -> tuple[float, Array]:
        """The value and the gradient."""
        label_odds, domain_odds, omega, losses = self._parts(both)
        domain_losses = np.logaddexp(0, (1 - 2 * self.z) * domain_odds)
        value = omega @ losses + domain_losses.sum() + self.precisions @ both**2 / 2
        in_theta = self.psi.T @ (omega * (expit(label_odds) - self.y))
        in_v = self.phi.T @ (expit(domain_odds) - self.z) - self.phi[: self.n].T @ (omega * losses)
        return float(value), np.r_[in_theta, in_v] + self.precisions * both

    def hessian(self, both: Array) -> Array:
        label_odds, domain_odds, omega, losses = self._parts(both)
        q, p, source_phi = expit(label_odds), expit(domain_odds), self.phi[: self.n]
        in_theta = weighted_gram(self.psi, omega * q * (1 - q))
        in_v = weighted_gram(self.phi, p * (1 - p)) + weighted_gram(source_phi, omega * losses)
        mixed = -(self.psi.T * (omega * (q - self.y))) @ source_phi
        return np.block([[in_theta, mixed], [mixed.T, in_v]]) + np.diag(self.precisions)

    def _parts(self, both: Array) -> tuple[Array, Array, Array, Array]:
        label_odds, shift = self.psi @ both[: self.k], self.phi @ both[self.k :]
        losses = np.logaddexp(0, (1 - 2 * self.y) * label_odds)
        return label_odds, shift + self.offset, _omega(shift[: self.n]), losses
