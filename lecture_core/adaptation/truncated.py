"""Kernel ridge regression with truncated weights (Ma, Pathak and Wainwright, 2023)."""

import math
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from lecture_core.checks import Array, as_points, as_weights, check_count, check_number, in_row_order
from lecture_core.kernels import Kernel
from lecture_core.learners import KernelRidge
from lecture_core.weights import clip


def truncated_ridge(gram: Array, y: Array, ratio: Array, ridge: float, level: float) -> Array:
    """The a in f(x) = Σ aᵢ k(x, xᵢ) that minimises (1/n) Σ min(wᵢ, τ) (f(xᵢ) − yᵢ)² + λ‖f‖².

    ``gram`` holds k(xᵢ, xⱼ), ``ratio`` is w, ``ridge`` is λ and ``level`` is τ.
    """
    n, weights = len(y), np.minimum(ratio, level)
    return np.linalg.solve(weights[:, None] * gram + n * ridge * np.eye(n), weights * y).astype(float)


def truncation_level(n: int, second_moment: float) -> float:
    """τ = √(nV²), where V² bounds E w² under the source. On average at most one of n weights exceeds it."""
    return math.sqrt(check_count(n, "n") * check_number(second_moment, "second_moment", at_least=1))


class TruncatedKernelRidge(KernelRidge):
    """Minimise (1/n) Σ min(wᵢ, τ) (h(xᵢ) − yᵢ)² + λ‖h‖² over the RKHS of ``kernel``.

    ``sample_weight`` is the density ratio w at the source points, not rescaled. λ is ``ridge`` and τ is
    ``max_weight``. If that is None, τ is the ``truncation_level`` for ``second_moment``, whose default
    is the least that any ratio has. It must come from knowledge of the laws: the sample's own mean of
    w² would put τ above every weight. After ``fit``, τ is ``max_weight_``.

    Like every learner here, it rescales the truncated weights to mean 1. So it is ``truncated_ridge``,
    the paper's form, with λ multiplied by their mean.

    >>> TruncatedKernelRidge(second_moment=4).fit([0, 1, 2, 3], [0, 1, 0, 1], [0.1, 0.2, 1, 9]).max_weight_
    4.0

    Ma, Pathak and Wainwright (2023), Optimally tackling covariate shift in RKHS-based nonparametric
    regression.
    """

    def __init__(
        self,
        kernel: Kernel | None = None,
        ridge: float = 1e-3,
        *,
        max_weight: float | None = None,
        second_moment: float = 1.0,
    ) -> None:
        super().__init__(kernel, ridge)
        self.max_weight = max_weight
        self.second_moment = second_moment

    def fit(self, x: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        x, y, sample_weight = in_row_order(x=x, y=y, sample_weight=sample_weight)
        n = len(as_points(x, "x"))
        if self.max_weight is None:
            self.max_weight_ = truncation_level(n, self.second_moment)
        else:
            self.max_weight_ = check_number(self.max_weight, "max_weight", above=0)
        if sample_weight is not None:
            sample_weight = clip(as_weights(sample_weight, "sample_weight", n), self.max_weight_)
        return super().fit(x, y, sample_weight)
