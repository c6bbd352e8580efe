"""LSIF's programme as non-negative least squares, and its cross-validation."""

import numpy as np
from scipy.linalg import cholesky, solve_triangular
from scipy.optimize import nnls

from lecture_core.checks import Array
from lecture_core.solvers.shared.gram import Indices
from lecture_core.solvers.shared.least_squares import LeftOut

#: Added to H's diagonal. Neighbouring bumps are so alike that H is singular up to rounding.
JITTER = 1e-10
_FOLDS = 5


def constrained_path(H: Array, h: Array, penalties: Array) -> Array:
    """The α ≥ 0 that minimises ½αᵀHα − hᵀα + λ·Σα, with one column for each λ.

    With H = RᵀR the objective is ½‖Rα − R⁻ᵀ(h − λ)‖² less a constant.
    """
    root = cholesky(H + JITTER * np.eye(len(h)), check_finite=False)
    goals = solve_triangular(root, h[:, None] - penalties, trans="T", check_finite=False)
    return np.column_stack([nnls(root, goal, maxiter=50 * len(h))[0] for goal in goals.T])


def cross_validate(source: Array, target: Array, penalties: Array, own: tuple[Indices, Indices]) -> LeftOut:
    """From the bumps' values at each sample, with the rows shuffled.

    ``own`` lists target rows and the bumps centred on them. Such a bump leaves with its point.
    """
    folds, products, sums = min(_FOLDS, len(source), len(target)), source.T @ source, target.sum(axis=0)
    at_source, at_target = np.empty((len(source), len(penalties))), np.empty((len(target), len(penalties)))
    bumps_used = np.zeros(len(penalties))
    for fold in range(folds):
        held_source, held_target = source[fold::folds], target[fold::folds]
        H = (products - held_source.T @ held_source) / (len(source) - len(held_source))
        h = (sums - held_target.sum(axis=0)) / (len(target) - len(held_target))
        h[own[1][own[0] % folds == fold]] = 0  # a bump that earns nothing gets the coefficient 0
        path = constrained_path(H, h, penalties)
        at_source[fold::folds], at_target[fold::folds] = held_source @ path, held_target @ path
        bumps_used += np.count_nonzero(path, axis=0) / folds
    return LeftOut(at_source, at_target, bumps_used)
