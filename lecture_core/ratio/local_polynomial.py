"""Local polynomials (§3.4.2) on a line: fit the ratio by least squares inside a ball around x."""

import numpy as np
from numpy.typing import ArrayLike

from lecture_core.checks import Array, as_vector, check_count


def local_polynomial_at(x: float, source: Array, target: Array, radius: float, degree: int) -> float:
    """p(0) for the polynomial p that minimises ½ E₁p(X − x)² − E₀p(X − x) over the ball."""

    def powers(points: Array) -> Array:
        near = points[abs(points - x) <= radius]
        return np.vander(near - x, degree + 1, increasing=True)

    gram = powers(source).T @ powers(source) / len(source)
    means = powers(target).sum(axis=0) / len(target)
    return float(np.linalg.solve(gram, means)[0])


def local_polynomial_curves(
    x: ArrayLike, *, source: ArrayLike, target: ArrayLike, radii: ArrayLike, degree: int
) -> Array:
    """``local_polynomial_at`` with a row for each of ``x`` and a column for each of the rising ``radii``.

    ``radii`` are in the units of x. Degree 0 is the ratio of ball counts, without a threshold; higher
    degrees can be negative. Where the ball's source points cannot fix the polynomial, the estimate is 0.

    >>> samples = {"source": [0, 1, 2] * 2, "target": [0, 1, 1, 2, 2, 2]}  # w is 0.5, 1 and 1.5
    >>> [local_polynomial_curves(0, **samples, radii=2, degree=k).round(2).item() for k in (0, 1)]
    [1.0, 0.5]
    """
    centres, radii = as_vector(x, "x"), as_vector(radii, "radii")
    if np.diff(radii, prepend=0).min() <= 0:
        raise ValueError("radii must be above 0, and each larger than the last.")
    terms = np.arange(check_count(degree, "degree", at_least=0, at_most=5) + 1)
    gram = _moments(centres, as_vector(source, "source"), radii, 2 * degree)[..., terms[:, None] + terms]
    means = _moments(centres, as_vector(target, "target"), radii, degree)

    # With a unit diagonal, the rank depends neither on the radius nor on the units of x.
    norms = np.sqrt(gram[..., terms, terms]).clip(1e-150)
    gram, means = gram / norms[..., None] / norms[..., None, :], means / norms
    fixed = np.linalg.eigvalsh(gram)[..., 0] > 1e-12
    estimates = np.zeros(fixed.shape)
    estimates[fixed] = np.linalg.solve(gram[fixed], means[fixed][..., None])[:, 0, 0] / norms[fixed][:, 0]
    return estimates


def _moments(centres: Array, points: Array, radii: Array, highest: int) -> Array:
    """The sample's mean of (X − x)ᵏ · 1(X in the ball), by centre, radius and k; lengths are relative."""
    reach = radii * (1 + 1e-9)  # a point exactly r away, as on a lattice, must not fall out by rounding
    line, shells = np.sort(points), np.zeros((len(centres), len(radii), highest + 1))
    for centre, sums in zip(centres, shells, strict=True):
        # Powers are taken about each centre: running sums about one origin would cancel in small balls.
        offsets = line - centre
        offsets = offsets[abs(offsets) <= reach[-1]]
        shell, power, unit = reach.searchsorted(abs(offsets)), np.ones(len(offsets)), offsets / radii[-1]
        for k in range(highest + 1):
            sums[:, k] = np.bincount(shell, power, len(radii))
            power *= unit
    return shells.cumsum(axis=1) / len(line)
