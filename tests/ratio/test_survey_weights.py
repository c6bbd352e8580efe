"""Survey weights, against repeated rows and against a known population."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import norm

from lecture_core import cautions
from lecture_core.ratio import ESTIMATORS, KLIEP, KMM, LSIF, NWJ, ULSIF, AutoRatio, ClassifierRatio
from lecture_core.weights import ratio_error

TAKERS = [method for method in ESTIMATORS.values() if method.takes_survey_weights]
GENERATOR = np.random.default_rng(0)
PAIR = {"source": GENERATOR.normal(0, 1, 40), "target": GENERATOR.normal(0.5, 0.8, 30)}


@pytest.mark.parametrize("method", ESTIMATORS.values())
def test_equal_weights_change_nothing_and_others_are_used_or_refused_by_name(method):
    plain = method().fit(**PAIR).weights_
    assert (method().fit(**PAIR, source_weights=np.ones(40), target_weights=[7] * 30).weights_ == plain).all()
    if method in TAKERS:
        assert not np.allclose(method().fit(**PAIR, target_weights=np.exp(PAIR["target"])).weights_, plain)
    else:
        with pytest.raises(cautions.NoSurveyWeights, match=f"^{method.__name__} ") as refusal:
            method().fit(**PAIR, target_weights=np.exp(PAIR["target"]))
        assert all(taker.__name__ in str(refusal.value) for taker in TAKERS)


@pytest.mark.parametrize("solver", ["auto", "cvxpy"])
@pytest.mark.parametrize(
    ("method", "fixed"),
    [
        (ULSIF, {"bandwidth": 1, "penalty": 0.01, "relative": 0.2}),
        (LSIF, {"bandwidth": 1, "penalty": 0.01}),
        (KLIEP, {"bandwidth": 1, "min_coverage": 0}),
        (NWJ, {"bandwidth": 1, "penalty": 0.01}),
        (ClassifierRatio, {"features": "linear", "penalty": 1e-6}),
    ],
)
def test_a_whole_weight_is_a_repeated_row(method, fixed, solver):
    values = np.array([0.0, 1, 2, 3])
    source, target = values.repeat(10), values.repeat(10)
    counts = np.repeat([3, 2, 1, 2], 10), np.repeat([1, 2, 3, 2], 10)
    estimator = method(**fixed, solver=solver, standardize=False)
    repeated = estimator.fit(source=source.repeat(counts[0]), target=target.repeat(counts[1])).ratio(values)
    estimator.fit(source=source, target=target, source_weights=counts[0], target_weights=counts[1])
    assert estimator.ratio(values) == pytest.approx(repeated, rel=5e-3)


@pytest.mark.parametrize("method", TAKERS)
def test_the_ratio_is_that_of_the_populations(method):
    """Both samples are drawn from N(0, 1.3²). Their weights stand for N(0, 1) and N(0.5, 0.8²)."""
    errors = []
    for seed in range(3):
        source, target = np.random.default_rng(seed).normal(0, 1.3, (2, 600))
        design = (
            norm.pdf(source) / norm.pdf(source, 0, 1.3),
            norm.pdf(target, 0.5, 0.8) / norm.pdf(target, 0, 1.3),
        )
        fit = method().fit(source=source, target=target, source_weights=design[0], target_weights=design[1])
        truth = norm.pdf(source, 0.5, 0.8) / norm.pdf(source)
        errors.append(ratio_error(fit.weights_ * design[0], truth * design[0]))
    assert np.mean(errors) < 0.15  # equal weights give 0.45


def test_a_series_of_weights_is_matched_by_its_index():
    source = pd.Series(PAIR["source"])
    fits = [
        ULSIF().fit(source=source, target=PAIR["target"], source_weights=weights).weights_
        for weights in (np.exp(source), np.exp(source).sort_values())
    ]
    assert fits[0] == pytest.approx(fits[1])


@pytest.mark.parametrize("method", ESTIMATORS.values())
def test_warnings_are_strings_with_a_type_and_refusals_are_value_errors(method):
    try:
        found = method().fit(source=PAIR["source"], target=PAIR["target"] + 50).warnings_
    except ValueError as refusal:
        assert isinstance(refusal, cautions.NoOverlap)  # noqa: PT017
    else:
        assert isinstance(found[0], cautions.PoorOverlap)
        assert all(isinstance(caution, str) and type(caution) is not cautions.Caution for caution in found)
    with pytest.raises(cautions.TooManyRows):
        KMM().fit(source=np.zeros(5001), target=[0])


def test_weights_that_average_far_from_one_come_with_a_warning():
    generator = np.random.default_rng(0)
    source, target = (
        np.c_[generator.normal(size=1000), generator.choice([0.1, 0.2, 0.7], 1000)] for _ in range(2)
    )
    fit = AutoRatio().fit(source=source, target=target.astype("float32"))
    assert 0.5 < fit.weights_.mean() < 2 or isinstance(fit.warnings_[-1], cautions.OffScale)
    assert isinstance(ULSIF(bandwidth=1, penalty=1e3).fit(**PAIR).warnings_[-1], cautions.OffScale)
