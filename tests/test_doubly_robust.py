"""The doubly robust mean, on samples that are exact copies of two laws on three points."""

import numpy as np
import pandas as pd
import pytest

from lecture_core.doubly_robust import doubly_robust_mean, target_means

SOURCE, TARGET = np.repeat([0, 1, 2], [6, 2, 2]), np.repeat([0, 1, 2], [1, 1, 3])
RATIO, CURVE = np.array([1 / 3, 1, 3]), np.array([1.0, -2.0, 5.0])
Y = CURVE[SOURCE] + np.tile([-1, 1], 5)
TRUTH = 2.8
WRONG_RATIO, WRONG_CURVE = np.array([0.5, 2.0, 1.0]), np.array([4.0, 0.0, 1.0])


@pytest.mark.parametrize("ratio", [RATIO, WRONG_RATIO])
@pytest.mark.parametrize("curve", [CURVE, WRONG_CURVE])
def test_the_bias_is_the_mean_product_of_the_two_errors(ratio, curve):
    bias = np.mean(((ratio - RATIO) * (CURVE - curve))[SOURCE])
    plain = doubly_robust_mean(Y, ratio[SOURCE], curve[SOURCE], curve[TARGET])
    assert plain == pytest.approx(TRUTH + bias)
    means = target_means(Y, ratio[SOURCE], fitted_source=curve[SOURCE], fitted_target=curve[TARGET])
    assert means.doubly_robust == pytest.approx(plain)
    right = [ratio is RATIO, curve is CURVE, ratio is RATIO or curve is CURVE]
    assert np.isclose(means, TRUTH).tolist() == right


def test_pandas_rows_are_matched_by_their_labels():
    y, weights = pd.Series([1, 3], ["a", "b"]), pd.Series([1.5, 0.5], ["b", "a"])
    assert target_means(y, weights, fitted_source=[[1], [2]], fitted_target=[2]) == (2.5, 2, 2.75)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"y": [1, np.nan]}, "y contains NaN"),
        ({"weights": [1, -1]}, "weights must not be negative"),
        ({"weights": [1]}, "weights has 1"),
        ({"fitted_source": [1]}, "fitted_source has 1"),
        ({"fitted_target": []}, "fitted_target is empty"),
    ],
)
def test_bad_input_names_its_cause(change, cause):
    given = {"y": [1, 2], "weights": [1, 1], "fitted_source": [1, 2], "fitted_target": [3]}
    with pytest.raises(ValueError, match=cause):
        target_means(**given | change)
