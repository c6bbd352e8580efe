"""Choosing the penalty of kernel ridge regression by pseudo-labels (Wang, 2023)."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils.validation import check_is_fitted

from lecture_core.adaptation.path import RidgePath
from lecture_core.checks import (
    Array,
    as_points,
    as_vector,
    check_count,
    check_number,
    column_names,
    in_column_order,
    in_row_order,
)
from lecture_core.kernels import Kernel


class PseudoLabelRidge(RegressorMixin, BaseEstimator):
    """Unweighted kernel ridge regression, tuned for the target with no target label and no ratio.

    1. Split the n labelled source points into halves, at random.
    2. On the first half, fit a candidate for each of ``ridges``: by default (0.1/n)·2ʲ, up to about 1.
    3. On the second, fit the *imputer*, with the light penalty ``imputer_ridge``: by default 0.1/n.
    4. Label the target inputs with the imputer, and keep the candidate nearest to those labels.

    Keep the imputer's penalty light: its noise averages out in step 4, and its bias does not. The
    defaults suit a ``kernel`` with values of order 1 (default ``Gaussian(1)``). The gain over an ordinary
    hold-out set is real only when the two domains want different penalties, and n is large enough to tell.

    After ``fit``, ``scores_`` has the mean squared distance of step 4 for each of ``ridges_``, ``best_``
    is the index of the least, and ``ridge_`` is that penalty. ``candidates_`` and ``imputer_`` are
    ``RidgePath`` objects, and ``held_out_`` lists the rows of the second half.

    >>> x = np.linspace(0, 3, 40)
    >>> fit = PseudoLabelRidge().fit(x, np.sin(x), target=np.linspace(1, 2, 20))
    >>> fit.predict([np.pi / 2]).round(1).tolist()
    [1.0]

    Wang (2023), Pseudo-labeling for kernel ridge regression under covariate shift.
    """

    def __init__(
        self,
        kernel: Kernel | None = None,
        *,
        ridges: ArrayLike | None = None,
        imputer_ridge: float | None = None,
        random_state: int = 0,
    ) -> None:
        self.kernel = kernel
        self.ridges = ridges
        self.imputer_ridge = imputer_ridge
        self.random_state = random_state

    def fit(self, x: ArrayLike, y: ArrayLike, *, target: ArrayLike) -> Self:
        """``x`` and ``y`` are the source sample, and ``target`` holds inputs alone."""
        x, y = in_row_order(x=x, y=y)
        source, self._columns = as_points(x, "x"), column_names(x)
        n, self.n_features_in_ = source.shape
        if n < 2:
            raise ValueError("x must have at least two points, one for each half.")
        y = as_vector(y, "y", n)
        target = as_points(in_column_order(target, "target", self._columns), "target", self.n_features_in_)
        doubling = 0.1 / n * 2.0 ** np.arange(np.ceil(np.log2(10 * n)) + 1)
        self.ridges_ = doubling if self.ridges is None else as_vector(self.ridges, "ridges")
        light = 0.1 / n if self.imputer_ridge is None else self.imputer_ridge
        self.imputer_ridge_ = check_number(light, "imputer_ridge", above=0)

        order = np.random.default_rng(check_count(self.random_state, "random_state", at_least=0)).permutation(
            n
        )
        self.held_out_, training = order[: n // 2], order[n // 2 :]
        self.candidates_ = RidgePath(self.kernel, self.ridges_).fit(source[training], y[training])
        self.imputer_ = RidgePath(self.kernel, [light]).fit(source[self.held_out_], y[self.held_out_])
        self.scores_ = np.mean(
            (self.candidates_.predict(target) - self.imputer_.predict(target)) ** 2, axis=1
        )
        self.best_ = int(self.scores_.argmin())
        self.ridge_ = float(self.ridges_[self.best_])
        return self

    def predict(self, x: ArrayLike) -> Array:
        check_is_fitted(self)
        return self.candidates_.predict(in_column_order(x, "x", self._columns))[self.best_]
