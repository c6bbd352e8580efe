"""The propensity score p(x) = P(Z = 1 | X = x), and the weights that are made from it.

Under covariate shift Z = 1 marks the source and Z = 0 the target. In a study of a treatment,
Z = 1 marks the treated and Z = 0 the controls.
"""

import warnings
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit, logit
from sklearn.isotonic import IsotonicRegression

from lecture_core.cautions import NoOverlap, OverlapWarning
from lecture_core.checks import Array, as_points, as_vector, check_choice, check_count, in_row_order
from lecture_core.solvers.shared.logistic import fit_logistic
from lecture_core.weights import Scaling

__all__ = [
    "calibrator",
    "horvitz_thompson_effect",
    "logistic_scores",
    "naive_effect",
    "normalised_effect",
    "ratio_from_scores",
    "scores_from_ratio",
]

CALIBRATIONS = ("sigmoid", "isotonic")
_SLIGHT_PENALTY = 1e-3  # keeps a logistic fit finite when the groups can be separated
_MOST_UNMATCHED = 0.2


def ratio_from_scores(scores: ArrayLike, *, n_source: int, n_target: int) -> Array:
    """w = (n₁/n₀) · (1 − p)/p, by Bayes' rule. A score of 0 gives ∞.

    >>> ratio_from_scores([0.75, 0.5], n_source=300, n_target=100).tolist()
    [1.0, 3.0]
    """
    p = _as_scores(scores)
    with np.errstate(divide="ignore", over="ignore"):
        return _prior_odds(n_source, n_target) * (1 - p) / p


def scores_from_ratio(ratio: ArrayLike, *, n_source: int, n_target: int) -> Array:
    """p = n₁ / (n₁ + n₀w), the inverse of ``ratio_from_scores``."""
    w = as_vector(ratio, "ratio")
    if w.min() < 0:
        raise ValueError(f"ratio must not be negative, but its smallest value is {w.min():.3g}.")
    return 1 / (1 + w / _prior_odds(n_source, n_target))


def logistic_scores(x: ArrayLike, z: ArrayLike) -> Array:
    """The scores that a linear logistic regression of z on x gives to its own points."""
    x, z = in_row_order(x=x, z=z)
    points = as_points(x, "x")
    design = np.c_[np.ones(len(points)), Scaling.pooled(points)(points)]
    return expit(design @ _logistic(design, _as_groups(z, len(points))))


def calibrator(scores: ArrayLike, z: ArrayLike, method: str = "sigmoid") -> Callable[[Array], Array]:
    """A map from a classifier's scores to the observed frequency of Z = 1. Give it held-out scores.

    "sigmoid" refits the slope and intercept of the log-odds, which suits small samples. "isotonic"
    fits any rising map, as a staircase.
    """
    check_choice(method, "method", CALIBRATIONS)
    scores, z = in_row_order(scores=scores, z=z)
    p = _as_scores(scores)
    groups = _as_groups(z, len(p))
    if method == "isotonic":
        return IsotonicRegression(y_min=0, y_max=1, out_of_bounds="clip").fit(p, groups).predict
    log_odds = logit(p)
    limit = np.abs(log_odds[np.isfinite(log_odds)]).max(initial=0) + 1
    intercept, slope = _logistic(np.c_[np.ones(len(p)), log_odds.clip(-limit, limit)], groups)
    return _Sigmoid(intercept, slope, limit)


@dataclass(frozen=True)
class _Sigmoid:
    intercept: float
    slope: float
    #: Scores of exactly 0 and 1 count as these log-odds, just beyond all the others.
    limit: float

    def __call__(self, scores: Array) -> Array:
        return expit(self.intercept + self.slope * logit(scores).clip(-self.limit, self.limit))


def naive_effect(y: ArrayLike, z: ArrayLike) -> float:
    """The mean outcome of the treated less that of the controls. Confounding biases it."""
    y, z = in_row_order(y=y, z=z)
    outcomes = as_vector(y, "y")
    treated = _as_groups(z, len(outcomes)) == 1
    return float(outcomes[treated].mean() - outcomes[~treated].mean())


def horvitz_thompson_effect(y: ArrayLike, z: ArrayLike, scores: ArrayLike) -> float:
    """The average treatment effect as (1/n) Σ_treated y/p − (1/n) Σ_controls y/(1 − p).

    Both sums are divided by the size n of the whole study, because the weights of each arm add up
    to about n. With the true scores, all strictly between 0 and 1, it is unbiased. Where a fifth of the
    rows have no counterpart in the other arm, it gives an ``OverlapWarning``.

    >>> horvitz_thompson_effect(y=[3, 3, 1, 1], z=[1, 1, 0, 0], scores=[0.5] * 4)
    2.0

    Horvitz and Thompson (1952), A generalization of sampling without replacement from a finite universe.
    """
    outcomes, treated, controls = _arms(y, z, scores)
    return float(np.mean(treated * outcomes) - np.mean(controls * outcomes))


def normalised_effect(y: ArrayLike, z: ArrayLike, scores: ArrayLike) -> float:
    """The same, with each arm divided by the sum of its own weights (Hájek's estimator).

    It is biased in small samples, often varies less, and ignores a constant added to every y.
    """
    outcomes, treated, controls = _arms(y, z, scores)
    return float(np.average(outcomes, weights=treated) - np.average(outcomes, weights=controls))


def _arms(y: ArrayLike, z: ArrayLike, scores: ArrayLike) -> tuple[Array, Array, Array]:
    """The outcomes, and the weights z/p and (1 − z)/(1 − p)."""
    y, z, scores = in_row_order(y=y, z=z, scores=scores)
    outcomes = as_vector(y, "y")
    groups, p = _as_groups(z, len(outcomes)), _as_scores(scores, len(outcomes))
    own_arm = np.where(groups == 1, p, 1 - p)
    if own_arm.min() < 1e-100:
        raise NoOverlap(
            f"scores give row {own_arm.argmin()} no chance of being in its own arm, so its weight is "
            "infinite. The arms do not overlap there, or the scores are overconfident."
        )
    unmatched = np.where(groups == 1, p > p[groups == 0].max(), p < p[groups == 1].min()) & (own_arm > 0.95)
    if unmatched.mean() > _MOST_UNMATCHED:
        message = (
            f"The arms lack overlap: {unmatched.mean():.0%} of the rows have a score near 0 or 1, beyond all "
            "those of the other arm. No weights stand in for their other outcome, so the effect is biased."
        )
        warnings.warn(message, OverlapWarning, stacklevel=3)
    return outcomes, groups / own_arm, (1 - groups) / own_arm


def _logistic(design: Array, groups: Array) -> Array:
    penalties = np.r_[0, np.full(design.shape[1] - 1, _SLIGHT_PENALTY)]
    return fit_logistic(design, groups, penalties).coefficients


def _prior_odds(n_source: int, n_target: int) -> float:
    return check_count(n_source, "n_source") / check_count(n_target, "n_target")


def _as_scores(scores: ArrayLike, length: int | None = None) -> Array:
    p = as_vector(scores, "scores", length)
    if p.min() < 0 or p.max() > 1:
        raise ValueError(f"scores must be probabilities, but they run from {p.min():.3g} to {p.max():.3g}.")
    return p


def _as_groups(z: ArrayLike, length: int) -> Array:
    groups = as_vector(z, "z", length)
    if np.unique(groups).tolist() != [0, 1]:
        raise ValueError("z must hold at least one 0 and one 1, and no other value.")
    return groups
