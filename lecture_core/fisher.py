"""What a shift costs a well-specified model: Fisher information and the trace formula.

Fit θ by maximum likelihood to n source points, without weights. With I₀ and I₁ the Fisher
information under the target's and the source's inputs, the excess risk on the target is of order
Tr(I₀I₁⁻¹)/n (Ge, Tang, Fan, Ma and Jin, 2024).

A law of x is given as ``points`` of shape (m, d) with their ``masses``: the result of ``normal_rule``
or ``Scenario.quadrature``, or a sample with no masses. Models add the intercept, which comes first in θ.

>>> model = LogisticModel(theta=(0, 1, -1))
>>> source, target = (model.information(*normal_rule(mean)) for mean in ([0, 0], [2, 2]))
>>> round(trace(source=source, target=target), 3)
11.0
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.polynomial.hermite_e import hermegauss
from numpy.typing import ArrayLike
from scipy.special import expit

from lecture_core.checks import Array, as_numbers, as_points, as_vector, as_weights, check_count, check_number
from lecture_core.learners import fit_polynomials
from lecture_core.solvers.shared import stacked

__all__ = ["LinearModel", "LogisticModel", "normal_rule", "trace"]


def trace(*, source: ArrayLike, target: ArrayLike) -> float:
    """Tr(I₀I₁⁻¹), from the two information matrices. With no shift it is the number of parameters."""
    lower, upper = as_points(source, "source"), as_points(target, "target")
    for name, matrix in (("source", lower), ("target", upper)):
        if matrix.shape != (len(lower),) * 2 or not np.allclose(matrix, matrix.T):
            raise ValueError(f"{name} must be a symmetric matrix with {len(lower)} rows.")
    scale = np.sqrt(np.diag(lower).clip(1e-150))  # so that units are not mistaken for flatness
    lower, upper = lower / np.outer(scale, scale), upper / np.outer(scale, scale)
    if np.linalg.eigvalsh(lower)[0] < 1e-13:
        raise ValueError("source is not positive definite: the source risk is flat in some direction of θ.")
    return float(np.trace(np.linalg.solve(lower, upper)))


def normal_rule(mean: ArrayLike, sd: ArrayLike = 1.0, nodes: int = 16) -> tuple[Array, Array]:
    """Gauss–Hermite points and masses for independent normal inputs, ``nodes`` of them along each.

    Two nodes are exact for a linear model. A logistic one needs more than 16 once some θⱼ·sdⱼ passes 1.
    """
    centre, spread = as_vector(mean, "mean"), as_vector(sd, "sd")
    if len(spread) not in (1, len(centre)) or spread.min() < 0:
        raise ValueError("sd must be one number, or one for each entry of mean, and not negative.")
    if check_count(nodes, "nodes", at_least=2, at_most=200) ** len(centre) > 10**6:
        raise ValueError(f"nodes={nodes} gives over a million points in {len(centre)} dimensions. Use fewer.")
    roots, weights = hermegauss(nodes)
    grid = np.indices((nodes,) * len(centre)).reshape(len(centre), -1).T
    return centre + spread * roots[grid], (weights / weights.sum())[grid].prod(axis=1)


@dataclass(frozen=True)
class _Model(ABC):
    theta: Sequence[float]

    def __post_init__(self) -> None:
        if len(as_vector(self.theta, "theta")) < 2:
            raise ValueError("theta must hold an intercept and at least one slope.")

    def information(self, points: ArrayLike, masses: ArrayLike | None = None) -> Array:
        """The expected Hessian of the negative log-likelihood at the true θ."""
        design, shares = self._law(points, masses)
        return (design.T * shares * self._curvature(design @ self.theta)) @ design

    def excess_risk(self, estimates: ArrayLike, points: ArrayLike, masses: ArrayLike | None = None) -> Array:
        """The risk of each row of ``estimates``, less the risk of the true θ."""
        design, shares = self._law(points, masses)
        rows = as_points(np.atleast_2d(as_numbers(estimates, "estimates")), "estimates", len(self.theta))
        return self._excess_loss(rows @ design.T, design @ self.theta) @ shares

    def _law(self, points: ArrayLike, masses: ArrayLike | None) -> tuple[Array, Array]:
        design = _with_intercept(as_points(points, "points", len(self.theta) - 1))
        shares = np.ones(len(design)) if masses is None else as_weights(masses, "masses", len(design))
        return design, shares / shares.sum()

    def _score(self, x: Array) -> Array:
        return self.theta[0] + x @ np.asarray(self.theta[1:])

    @abstractmethod
    def _curvature(self, scores: Array) -> Array: ...

    @abstractmethod
    def _excess_loss(self, scores: Array, true_scores: Array) -> Array: ...


@dataclass(frozen=True)
class LinearModel(_Model):
    """y = θ·(1, x) + N(0, σ²), with σ = ``noise``. Its risk is the mean squared error."""

    noise: float = 1.0

    def __post_init__(self) -> None:
        super().__post_init__()
        check_number(self.noise, "noise", above=0)

    def mean(self, x: Array) -> Array:
        """E[y | x] for points of shape (..., d): the ``mean_function`` of a ``Scenario``."""
        return self._score(x)

    def predicted_excess(self, trace: float, n: int) -> float:
        """σ²·Tr/n: the mean excess risk for large n."""
        return self.noise**2 * check_number(trace, "trace", at_least=0) / check_count(n, "n")

    @staticmethod
    def estimate(x: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Array:
        """Least-squares θ, for one sample of shape (n, d) or a stack of shape (draws, n, d)."""
        points, outcomes = _samples(x, y)
        weights = (
            np.ones_like(outcomes) if sample_weight is None else as_numbers(sample_weight, "sample_weight")
        )
        if weights.shape != outcomes.shape or weights.min() < 0:
            raise ValueError(
                f"sample_weight must have the shape of y, {outcomes.shape}, and not be negative."
            )
        return fit_polynomials(points, outcomes, 1, weights)

    def _curvature(self, scores: Array) -> Array:
        return np.full_like(scores, self.noise**-2)

    def _excess_loss(self, scores: Array, true_scores: Array) -> Array:
        return (scores - true_scores) ** 2


@dataclass(frozen=True)
class LogisticModel(_Model):
    """A label that is 1 with log-odds θ·(1, x). Its risk is the mean log-loss."""

    @property
    def noise(self) -> None:
        """None, which is how a ``Scenario`` is told to draw labels."""

    def mean(self, x: Array) -> Array:
        """P(y = 1 | x) for points of shape (..., d): the ``mean_function`` of a ``Scenario``."""
        return expit(self._score(x))

    def predicted_excess(self, trace: float, n: int) -> float:
        """Tr/2n: the mean excess risk for large n."""
        return check_number(trace, "trace", at_least=0) / (2 * check_count(n, "n"))

    @staticmethod
    def estimate(x: ArrayLike, y: ArrayLike) -> Array:
        """Maximum-likelihood θ, for one sample of shape (n, d) or a stack of shape (draws, n, d).

        If a plane separates the labels there is no maximum, and the result is merely a large θ that does so.
        """
        points, labels = _samples(x, y)
        if not ((labels == 0) | (labels == 1)).all():
            raise ValueError("y must hold the labels 0 and 1 only.")
        return stacked.logistic_regression(_with_intercept(points), labels)

    def _curvature(self, scores: Array) -> Array:
        return expit(scores) * expit(-scores)

    def _excess_loss(self, scores: Array, true_scores: Array) -> Array:
        gap = np.logaddexp(0, scores) - np.logaddexp(0, true_scores)
        return gap - expit(true_scores) * (scores - true_scores)


def _samples(x: ArrayLike, y: ArrayLike) -> tuple[Array, Array]:
    points, outcomes = as_numbers(x, "x"), as_numbers(y, "y")
    points = points.reshape(-1, 1) if points.ndim < 2 else points
    if outcomes.shape != points.shape[:-1]:
        raise ValueError(f"y must have shape {points.shape[:-1]}, to match x, not {outcomes.shape}.")
    return points, outcomes


def _with_intercept(points: Array) -> Array:
    return np.concatenate([np.ones_like(points[..., :1]), points], axis=-1)
