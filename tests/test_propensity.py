"""Scores, calibration and inverse propensity weighting, against exact enumeration and known truths."""

from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit, logit
from sklearn.linear_model import LogisticRegression

from lecture_core import propensity
from lecture_core.cautions import OverlapWarning


@given(st.floats(1e-3, 1e3), st.floats(1e-3, 1e3), st.integers(1, 999), st.integers(1, 999))
def test_bayes_rule_links_score_and_ratio(source_density, target_density, n1, n0):
    score = n1 * source_density / (n1 * source_density + n0 * target_density)
    ratio, sizes = target_density / source_density, {"n_source": n1, "n_target": n0}
    assert propensity.ratio_from_scores([score], **sizes) == pytest.approx([ratio], rel=1e-5)
    assert propensity.scores_from_ratio([ratio], **sizes) == pytest.approx([score])


def test_weights_explode_at_zero_and_vanish_at_one():
    ends = propensity.ratio_from_scores([0, 0.001, 0.01, 1], n_source=5, n_target=5)
    assert ends == pytest.approx([np.inf, 999, 99, 0])


def test_horvitz_thompson_is_unbiased_over_every_assignment():
    p, untreated, treated = np.array([0.2, 0.5, 0.6, 0.9]), np.array([1, 0, 4, 2]), np.array([3, 5, 4, 9])
    # A study needs both arms. The two assignments with an empty arm are added by hand.
    mean = p.prod() * np.mean(treated / p) - (1 - p).prod() * np.mean(untreated / (1 - p))
    for z in map(np.array, list(product((0, 1), repeat=4))[1:-1]):
        estimate = propensity.horvitz_thompson_effect(np.where(z, treated, untreated), z, p)
        mean += np.where(z, p, 1 - p).prod() * estimate
    assert mean == pytest.approx(np.mean(treated - untreated))


def test_weighting_undoes_simpsons_paradox():
    x, z = np.repeat([0, 1], 4), np.array([1, 0, 0, 0, 1, 1, 1, 0])
    y, p = z - 10 * x, np.where(x, 0.75, 0.25)
    assert propensity.naive_effect(y, z) == pytest.approx(-4)
    assert propensity.horvitz_thompson_effect(y, z, p) == pytest.approx(1)
    assert propensity.normalised_effect(y + 100, z, p) == pytest.approx(1)


def test_logistic_scores_match_scikit_learn():
    generator = np.random.default_rng(0)
    x = generator.normal(size=(300, 2))
    z = generator.random(300) < expit(1 + x[:, 0])
    expected = LogisticRegression(C=1e9, tol=1e-10).fit(x, z).predict_proba(x)[:, 1]
    assert propensity.logistic_scores(x * [1e6, 1], z) == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("method", ["sigmoid", "isotonic"])
def test_calibration_recovers_the_true_chances(method):
    generator = np.random.default_rng(0)
    truth = expit(generator.normal(size=20_000))
    z, distorted = generator.random(20_000) < truth, expit(3 * logit(truth) + 1)
    calibrate = propensity.calibrator(distorted, z, method)
    assert np.abs(calibrate(distorted) - truth).mean() < 0.025  # before: 0.2
    two_valued = propensity.calibrator([0] * 4 + [1] * 4, [0, 0, 0, 1, 0, 1, 1, 1], method)
    assert two_valued(np.array([0.0, 1.0])) == pytest.approx([0.25, 0.75], abs=1e-3)


@pytest.mark.parametrize(
    ("y", "z", "scores", "cause"),
    [
        ([1, 2], [1, 1], [0.5, 0.5], "z must hold"),
        ([1, 2], [0, 2], [0.5, 0.5], "z must hold"),
        ([1, 2], [0, 1], [0.5, 1.5], "scores must be probabilities"),
        ([1, 2], [0, 1], [0.5], "scores has 1"),
        ([1, 2], [0, 1], [0.5, 0], "row 1 no chance"),
        ([1, 2], [0, 1], [1, 0.5], "row 0 no chance"),
        ([1, np.nan], [0, 1], [0.5, 0.5], "y contains NaN"),
    ],
)
def test_bad_input_names_its_cause(y, z, scores, cause):
    for estimator in (propensity.horvitz_thompson_effect, propensity.normalised_effect):
        with pytest.raises(ValueError, match=cause):
            estimator(y, z, scores)


@pytest.mark.parametrize("effect", [propensity.normalised_effect, propensity.horvitz_thompson_effect])
def test_arms_that_do_not_overlap_give_a_warning(effect, recwarn):
    generator = np.random.default_rng(0)
    x = generator.normal(size=400)
    mixed = x + generator.logistic(size=400) > 0
    effect(x, mixed, propensity.logistic_scores(x, mixed))
    assert not recwarn
    with pytest.warns(OverlapWarning, match="lack overlap"):
        effect(x, x > 0, propensity.logistic_scores(x, x > 0))
