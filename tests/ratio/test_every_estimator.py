"""What every estimator promises. A line in the registry is all it takes to be tested here."""

import pickle
from functools import cache

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from sklearn.base import clone
from sklearn.exceptions import NotFittedError

from lecture_core import scenarios
from lecture_core.learners import PolynomialRidge
from lecture_core.ratio import ESTIMATORS
from lecture_core.weights import ratio_error

pytestmark = pytest.mark.parametrize("method", ESTIMATORS.values(), ids=list(ESTIMATORS))

TOY = scenarios.shimodaira()
PLANE = scenarios.classification().draw(80, 120)
SOURCE, TARGET = PLANE.x_source, PLANE.x_target


@cache
def plane_fit(method):
    return method().fit(source=SOURCE, target=TARGET)


def same_weights(fit, method, tolerance=1e-4):
    return fit.weights_ == pytest.approx(plane_fit(method).weights_, abs=tolerance)


def test_it_recovers_shimodairas_ratio_and_repairs_the_fit(method):
    errors, means, risks = [], [], []
    for sample in TOY.draw_many(10):
        weights = method().fit(source=sample.x_source, target=sample.x_target).weights_
        errors.append(ratio_error(weights, TOY.ratio(sample.x_source)))
        means.append(weights.mean())
        risks.append(TOY.risk(PolynomialRidge().fit(sample.x_source, sample.y_source, weights)))
    assert np.mean(errors) < 0.3  # no weights: 1.0
    assert np.mean(means) == pytest.approx(1, abs=0.15)
    assert np.median(risks) < 0.11  # no weights: 0.293; the best line: 0.094


def test_the_direction_is_target_over_source(method):
    fit = method().fit(source=[0, 0, 0, 1] * 50, target=[0, 1, 1, 1] * 50)
    assert fit.ratio([0, 1]) == pytest.approx([1 / 3, 3], rel=0.2)


@pytest.mark.parametrize(("n_source", "n_target"), [(200, 800), (800, 200)])
def test_without_a_shift_weights_stay_near_one(method, n_source, n_target):
    samples = scenarios.no_shift().draw_many(4, n_source, n_target)
    fits = [method().fit(source=sample.x_source, target=sample.x_target) for sample in samples]
    assert np.mean([fit.weights_.mean() for fit in fits]) == pytest.approx(1, abs=0.06)
    assert np.mean([np.abs(fit.weights_ - 1).mean() for fit in fits]) < 0.15
    assert not any("overlap" in warning for fit in fits for warning in fit.warnings_)


def test_it_follows_scikit_learns_conventions(method):
    fit = plane_fit(method)
    assert fit.weights_.shape == (80,)
    assert np.array_equal(fit.weights_, fit.raw_weights_.clip(0))
    assert all(isinstance(warning, str) for warning in fit.warnings_)
    assert fit.get_params() == method().get_params()
    assert np.array_equal(clone(fit).fit(source=SOURCE, target=TARGET).weights_, fit.weights_)
    assert np.array_equal(pickle.loads(pickle.dumps(fit)).ratio(TARGET), fit.ratio(TARGET))
    with pytest.raises(NotFittedError):
        method().ratio(TARGET)
    with pytest.raises(TypeError):
        method().fit(SOURCE, TARGET)


def test_each_query_point_gets_its_own_answer(method):
    fit = method().fit(source=np.linspace(-2, 3, 20), target=np.linspace(0, 2, 20))
    values = fit.ratio([0, 1, 2])
    assert values.shape == (3,)
    assert fit.ratio([2, 1, 0]) == pytest.approx(values[::-1])
    assert fit.ratio([1]) == pytest.approx(values[1:2])
    far = fit.ratio([-1e9, -50, 50, 1e9])
    assert np.isfinite(far).all()
    assert far.min() >= 0


@pytest.mark.parametrize(("scale", "offset"), [(1000, 0), ([1e-6, 1e6], 0), (1, 1e9), (1e150, 0)])
def test_units_and_origin_do_not_matter(method, scale, offset):
    assert same_weights(
        method().fit(source=SOURCE * scale + offset, target=TARGET * scale + offset), method, 1e-3
    )


def test_a_constant_column_changes_nothing(method):
    source, target = (np.c_[x, np.full(len(x), 0.1)] for x in (SOURCE, TARGET))
    assert same_weights(method().fit(source=source, target=target), method)


def test_lists_and_frames_are_taken_and_left_unchanged(method):
    source, target = pd.DataFrame(SOURCE, columns=["a", "b"]), pd.DataFrame(TARGET, columns=["a", "b"])
    fit = method().fit(source=source, target=target[["b", "a"]])
    assert same_weights(fit, method)
    assert fit.ratio(target[["b", "a"]]) == pytest.approx(fit.ratio(TARGET.tolist()))
    assert np.array_equal(SOURCE, scenarios.classification().draw(80).x_source)


@pytest.mark.parametrize(
    ("source", "target", "cause"),
    [
        ([0, np.nan, 1], [0, 1], "source contains NaN"),
        ([0, 1], [0, None], "target contains NaN"),
        ([0, 1], [0, -np.inf], "target contains infinity"),
        ([], [0, 1], "source is empty"),
        ([0, 1], np.zeros((3, 0)), "target is empty"),
        (None, [0, 1], "source must be a list"),
        (SOURCE, [0, 1], "target has 1 column"),
        (np.zeros((2, 2, 2)), [0, 1], "source must have one or two dimensions"),
        ([[0, 1], [2]], [0, 1], "source must hold real numbers"),
        (["a", "b"], [0, 1], "source must hold real numbers"),
        ([1j, 2], [0, 1], "source must hold real numbers"),
        (pd.DataFrame({"a": [0, 1]}), pd.DataFrame({"b": [0, 1]}), r"Missing: \['a'\]"),
        (pd.DataFrame({"town": ["x", "y"]}), [0, 1], "column 'town'"),
        (pd.DataFrame({"a": pd.array([1, None], "Int64")}), [0, 1], "source contains NaN"),
    ],
)
def test_bad_samples_name_their_cause(method, source, target, cause):
    with pytest.raises(ValueError, match=cause):
        method().fit(source=source, target=target)


def test_bad_queries_name_their_cause(method):
    with pytest.raises(ValueError, match="x has 3 column"):
        plane_fit(method).ratio([[0, 1, 2]])
    with pytest.raises(ValueError, match="x contains NaN"):
        plane_fit(method).ratio([[0, np.nan]])


@pytest.mark.parametrize("value", [-1, np.nan, "nonsense"])
def test_every_impossible_parameter_is_named(method, value):
    for name in method().get_params(deep=False):
        with pytest.raises(ValueError, match=name):
            method(**{name: value}).fit(source=SOURCE, target=TARGET)


@pytest.mark.parametrize(("dimension", "shift"), [(1, 8), (1, 1e6), (5, 10)])
def test_missing_overlap_is_said_plainly(method, dimension, shift):
    sample = scenarios.one_shifted(dimension, shift).draw(60, 60)
    try:
        said = " ".join(method().fit(source=sample.x_source, target=sample.x_target).warnings_)
    except ValueError as refusal:
        said = str(refusal)
    assert "overlap" in said


def test_identical_points_get_weight_one(method):
    assert method().fit(source=[3] * 20, target=[3] * 30).weights_ == pytest.approx(np.ones(20), abs=0.1)


def test_a_method_with_a_limit_refuses_beyond_it(method):
    if method.max_points is not None:
        with pytest.raises(ValueError, match=f"limited to {method.max_points:,} rows"):
            method().fit(source=np.arange(method.max_points + 1), target=[0, 1])


@settings(max_examples=15)
@given(data=st.data())
def test_awkward_little_samples_give_usable_weights_or_a_reason(method, data):
    columns = data.draw(st.integers(1, 3))
    values = st.sampled_from([0.0, 1.0, -2.5]) | st.floats(-1e6, 1e6, width=32)
    source, target = (
        data.draw(arrays(float, (data.draw(st.integers(1, 12)), columns), elements=values)) for _ in "st"
    )
    try:
        weights, refusal = method().fit(source=source, target=target).weights_, ""
    except ValueError as error:
        weights, refusal = None, str(error)
    if refusal:
        assert "found no usable weights: " in refusal or "overlap" in refusal or "at least" in refusal
    else:
        assert np.isfinite(weights).all()
        assert weights.min() >= 0
        assert weights.max() > 0
