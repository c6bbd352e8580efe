"""Rows go by their index and columns by their name. Where that is in doubt, the call is refused."""

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LinearRegression

from lecture_core import adaptation, kernels, learners, mmd, propensity, selection, tables, weights
from lecture_core.integrated import IntegratedModel

GENERATOR = np.random.default_rng(0)
X = pd.DataFrame(GENERATOR.normal(size=(30, 2)), columns=["a", "b"])
Y, W = 1.0 * (X.a + GENERATOR.normal(size=30) > 0), pd.Series(GENERATOR.uniform(0.2, 0.8, 30))
LEARNERS = [learners.PolynomialRidge, learners.KernelRidge, learners.Logistic, learners.SVM]
LEARNERS += [adaptation.RidgePath, lambda: adaptation.TruncatedKernelRidge(max_weight=0.5)]
CALLS = [
    *(lambda x, y, w, make=make: make().fit(x, y, w).predict(X) for make in LEARNERS),
    lambda x, y, w: selection.fit_weighted(LinearRegression(), x, y, w).predict(X),
    lambda x, y, w: (
        selection.cross_validate(LinearRegression(), x, y, score_weights=w, train_weights=w).estimate
    ),
    lambda x, y, w: propensity.normalised_effect(x.b, y, w),
    lambda x, y, w: propensity.logistic_scores(x, y),
    lambda x, y, w: mmd.mmd(x, X + 1, kernels.Gaussian(), weights=w),
    lambda x, y, w: weights.ratio_error(x.a**2, w),
    lambda x, y, w: IntegratedModel().fit(source=x, y=y, target=X + 0.3).weights_,
    lambda x, y, w: list(tables.weighted_csv(x, w)),
]


@pytest.mark.parametrize("call", CALLS)
def test_a_series_is_matched_by_its_index(call):
    right = call(X, Y, W)
    assert call(X, Y.sort_values(), W.sort_values()) == pytest.approx(right)
    # Other labels altogether say nothing about the order.
    assert call(X.set_axis(X.index + 100), Y, W) == pytest.approx(right)
    with pytest.raises(ValueError, match="index"):
        call(X.sort_values("a"), Y, W)


@pytest.mark.parametrize("make", LEARNERS)
def test_columns_are_matched_by_name(make):
    fit = make().fit(X, Y)
    for same in (X[["b", "a"]], X.to_numpy(), X.set_axis([0, 1], axis=1)):
        assert fit.predict(same) == pytest.approx(fit.predict(X))
    with pytest.raises(ValueError, match=r"Missing: \['a'\]"):
        fit.predict(X.set_axis(["b", "c"], axis=1))
