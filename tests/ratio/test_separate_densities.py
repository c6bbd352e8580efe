"""The density estimates against their definitions, and their tuning against brute force."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from lecture_core import scenarios
from lecture_core.cautions import NoUsableWeights
from lecture_core.ratio import SeparateDensities
from lecture_core.weights import ratio_error

TOY = scenarios.shimodaira().draw(40, 30)
PLANE = scenarios.classification().draw(40, 30)
KERNELS = [{"kernel": kernel} for kernel in ("gaussian", "epanechnikov", "box")]
SMOOTHERS = [*KERNELS, {"model": "histogram"}]
NORMALISED = [*SMOOTHERS, {"model": "gaussian"}, {"model": "mixture", "components": 2}]
MODELS = [*NORMALISED, {"model": "neighbours"}]


def fit(sample, **arguments):
    return SeparateDensities(**arguments).fit(source=sample.x_source, target=sample.x_target)


def raw(source, target, **arguments):
    return SeparateDensities(standardize=False, **arguments).fit(source=source, target=target)


@pytest.mark.parametrize("arguments", NORMALISED, ids=str)
@pytest.mark.parametrize(("sample", "steps", "tolerance"), [(TOY, 20_001, 2e-3), (PLANE, 241, 0.02)])
def test_each_density_integrates_to_one(arguments, sample, steps, tolerance):
    d = sample.x_source.shape[1]
    axis, step = np.linspace(-6, 6, steps, retstep=True)
    grid = np.stack(np.meshgrid(*[axis] * d), axis=-1).reshape(-1, d)
    estimate = fit(sample, bandwidth=(0.7, 0.5), **arguments)
    for domain in ("source", "target"):
        assert estimate.density(grid, domain).sum() * step**d == pytest.approx(1, abs=tolerance)


@pytest.mark.parametrize(("sample", "d"), [(TOY, 1), (PLANE, 2)])
def test_nearest_neighbours_gain_the_same_mass_from_every_decade_of_the_tail(sample, d):
    estimate = fit(sample, model="neighbours", neighbours=5, standardize=False)
    for radius in (1e4, 1e6):
        ball = {1: 2 * radius, 2: np.pi * radius**2}[d]
        assert estimate.density(radius * np.eye(d), "source") == pytest.approx(5 / (40 * ball), rel=1e-3)


def test_the_kernels_have_the_corrected_constants():
    peaks = [raw([0], [0], bandwidth=1, **kernel).density([0], "source")[0] for kernel in KERNELS]
    assert peaks == pytest.approx([(2 * np.pi) ** -0.5, 3 / 4, 1 / 2])
    # So the slides' Gaussian and box kernels, which peak at 1/2π and 1, have these masses.
    assert [1 / (2 * np.pi) / peaks[0], 1 / peaks[2]] == pytest.approx([0.40, 2], abs=0.002)
    disc = raw([[0, 0]], [[0, 0]], bandwidth=0.3, kernel="box")
    assert disc.density([[0, 0]], "source") == pytest.approx(1 / (np.pi * 0.3**2))


def test_small_cases_worked_by_hand():
    source, target = [-3, -0.2, 0.1, 3.1], [-0.3, 0.3]  # the pooled mean, a bin's centre, is 0
    histogram = raw(source, target, model="histogram", bandwidth=2)
    assert histogram.density([0.9, 1.1], "source") == pytest.approx([2 / (4 * 2), 0])
    assert histogram.ratio([0.9, 1.1]) == pytest.approx([2, 0])
    neighbours = raw(source, target, model="neighbours", neighbours=2)
    assert neighbours.density([1], "source") == pytest.approx(2 / (4 * 2 * 1.2))
    unequal = raw([0], [0], bandwidth=(1, 4), kernel=("box", "epanechnikov"))
    assert unequal.weights_ == pytest.approx((3 / 4 / 4) / (1 / 2))


def test_the_gaussian_estimates_match_scipy():
    x, points = TOY.x_source[:, 0], np.linspace(-1, 2, 7)
    scott = fit(TOY, rule="scott").density(points, "source")
    assert scott == pytest.approx(stats.gaussian_kde(x, 40**-0.2 * x.std() / x.std(ddof=1))(points))
    law = stats.multivariate_normal(PLANE.x_target.mean(axis=0), np.cov(PLANE.x_target.T, bias=True))
    mle = fit(PLANE, model="gaussian").density(PLANE.x_target, "target")
    assert mle == pytest.approx(law.pdf(PLANE.x_target), rel=5e-3)


def test_the_criteria_charge_for_each_parameter():
    aic, bic = (fit(TOY, model="mixture", criterion=name).tuning_.losses for name in ("aic", "bic"))
    parameters = 3 * np.arange(1, 7) - 1
    assert bic - aic == pytest.approx(
        np.add.outer(parameters * (np.log(40) - 2), parameters * (np.log(30) - 2))
    )


def left_out_density(x, i, bandwidth):
    return stats.norm.pdf(x[i], np.delete(x, i), bandwidth).mean()


def test_separate_tuning_finds_each_samples_best_leave_one_out_likelihood():
    tuned, spread = fit(TOY, standardize=False), np.vstack([TOY.x_source, TOY.x_target]).std()
    candidates = np.geomspace(0.05, 1, 200)
    for x, found in zip((TOY.x_source[:, 0], TOY.x_target[:, 0]), tuned.bandwidth_, strict=True):
        bumps = stats.norm.pdf(x[:, None], x, candidates[:, None, None]) * (1 - np.eye(len(x)))
        scores = np.log(bumps.sum(axis=2) / (len(x) - 1) + 1 / (10 * spread * len(x))).sum(axis=1)
        assert found == pytest.approx(candidates[scores.argmax()], rel=0.06)


def test_shared_tuning_scores_the_left_out_log_loss():
    tuned = fit(TOY, rule="shared", standardize=False)
    h, samples, loss = tuned.bandwidth_.source, (TOY.x_source[:, 0], TOY.x_target[:, 0]), 0
    for own, other in (samples, samples[::-1]):
        n = len(own)
        right = np.array([left_out_density(own, i, h) for i in range(n)])
        wrong = stats.norm.pdf(own[:, None], other, h).mean(axis=1)
        loss -= np.log((n * right / (right + wrong) + 0.5) / (n + 1)).mean() / 2
    assert tuned.bandwidth_.target == h
    assert tuned.tuning_.losses.min() == pytest.approx(loss)


@pytest.mark.parametrize("arguments", MODELS, ids=str)
@pytest.mark.parametrize("rule", ["separate", "shared", "scott"])
def test_every_model_and_rule_recovers_most_of_shimodairas_ratio(arguments, rule):
    toy = scenarios.shimodaira()
    errors = [
        ratio_error(fit(sample, rule=rule, **arguments).weights_, toy.ratio(sample.x_source))
        for sample in toy.draw_many(3, 150, 200)
    ]
    assert np.mean(errors) < 0.45  # no weights: 1.0


@pytest.mark.parametrize("arguments", [*SMOOTHERS, {"model": "neighbours"}, {"model": "mixture"}], ids=str)
def test_on_discrete_data_the_ratio_is_that_of_the_shares(arguments):
    estimate = SeparateDensities(**arguments).fit(source=[0, 0, 0, 1] * 30, target=[0, 1, 1, 1] * 50)
    assert estimate.ratio([0, 1]) == pytest.approx([1 / 3, 3], rel=1e-3)


@pytest.mark.parametrize("arguments", SMOOTHERS, ids=str)
def test_one_stray_point_does_not_set_the_bandwidth(arguments):
    x = scenarios.no_shift().draw(200).x_source[:, 0]
    assert raw(np.r_[x, 10], x, **arguments).bandwidth_.source < 1


def test_the_ratio_survives_where_both_densities_underflow():
    estimate = raw([0], [0.1], bandwidth=1)
    assert estimate.density([50], "source") == estimate.density([50], "target") == 0
    assert estimate.ratio([50]) == pytest.approx(np.exp(0.1 * 50 - 0.1**2 / 2))


def test_collapsed_weights_are_flagged():
    assert any("weights average" in w for w in fit(scenarios.one_shifted(20).draw(100, 100)).warnings_)
    assert not fit(scenarios.shimodaira().draw()).warnings_


def test_only_the_models_that_compare_all_pairs_have_a_size_limit():
    x = np.linspace(0, 1, SeparateDensities.max_points + 1)
    assert raw(x, x, model="histogram", bandwidth=0.1).weights_ == pytest.approx(np.ones(len(x)))


@pytest.mark.parametrize(
    "arguments", [{"bandwidth": (1, 0)}, {"bandwidth": (1, 2, 3)}, {"neighbours": 1}, {"kernel": ("box", 1)}]
)
def test_bad_pairs_and_counts_are_named(arguments):
    with pytest.raises(ValueError, match=next(iter(arguments))):
        fit(TOY, **arguments)


@settings(max_examples=25)
@given(st.sampled_from(SMOOTHERS), st.integers(1, 4), st.floats(0.05, 5), st.integers(0, 100))
def test_a_sample_against_two_copies_of_itself_has_ratio_one(arguments, d, bandwidth, seed):
    x = np.random.default_rng(seed).normal(size=(15, d))
    assert raw(x, np.vstack([x, x]), bandwidth=bandwidth, **arguments).weights_ == pytest.approx(np.ones(15))


@settings(max_examples=60)
@given(
    st.data(),
    st.sampled_from([*MODELS, {"model": "mixture"}]),
    st.sampled_from(["separate", "shared", "scott"]),
)
def test_tiny_tied_samples_give_finite_weights_or_a_refusal(data, arguments, rule):
    rows = st.lists(st.tuples(*[st.sampled_from([0, 1, -2.5, 1e3])] * 2), min_size=1, max_size=6)
    estimator, refusal = SeparateDensities(rule=rule, **arguments), NoUsableWeights()
    try:
        estimator.fit(source=data.draw(rows), target=data.draw(rows))
    except ValueError as error:
        refusal = error
    else:
        assert np.isfinite(estimator.ratio([[0, 0], [1e9, -1e9]])).all()
    assert isinstance(refusal, NoUsableWeights)
