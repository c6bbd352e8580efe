"""KLIEP against cvxpy, its optimality conditions and known divergences."""

import cvxpy as cp
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lecture_core import scenarios
from lecture_core.kernels import Gaussian
from lecture_core.ratio import KLIEP
from lecture_core.weights import ratio_error

TOY = scenarios.shimodaira()


def fit(sample, **arguments):
    return KLIEP(**arguments).fit(source=sample.x_source, target=sample.x_target)


def basis(estimator, x):
    return np.c_[Gaussian(estimator.bandwidth_)(x, estimator.centres_), np.ones(len(x))]


@pytest.mark.parametrize(
    ("scenario", "bandwidth"), [(TOY, 0.1), (TOY, 1), (TOY, 20), (scenarios.one_shifted(), 1)]
)
def test_the_fast_route_reaches_cvxpys_maximum(scenario, bandwidth):
    sample = scenario.draw(70, 50)
    fast, general = (fit(sample, bandwidth=bandwidth, solver=solver) for solver in ("auto", "cvxpy"))
    assert fast.kl_divergence_ == pytest.approx(general.kl_divergence_, abs=1e-6)
    assert fast.weights_ == pytest.approx(general.weights_, abs=0.01)


def test_the_variational_objective_on_the_same_basis_is_kliep():
    sample = TOY.draw(60, 40)
    kliep = fit(sample, bandwidth=0.3, min_coverage=0, standardize=False)
    at_source, at_target = basis(kliep, sample.x_source), basis(kliep, sample.x_target)
    alpha = cp.Variable(41, nonneg=True)
    bound = cp.sum(cp.log(at_target @ alpha)) / 40 - cp.sum(at_source @ alpha) / 60 + 1
    assert cp.Problem(cp.Maximize(bound)).solve("CLARABEL") == pytest.approx(kliep.kl_divergence_, abs=1e-6)
    assert at_source @ alpha.value == pytest.approx(kliep.weights_, abs=2e-3)


@settings(max_examples=20)
@given(st.integers(0, 10**6), st.floats(0.03, 10), st.integers(1, 3))
def test_bumps_in_use_pay_the_same_return_and_the_rest_no_more(seed, bandwidth, dimension):
    sample = scenarios.one_shifted(dimension).draw(80, 50, seed)
    kliep = fit(sample, bandwidth=bandwidth, min_coverage=0, standardize=False)
    prices = basis(kliep, sample.x_source).mean(axis=0)
    reached = prices > 1e-100
    returns = (
        (1 / kliep.ratio(sample.x_target)) @ basis(kliep, sample.x_target)[:, reached] / 50 / prices[reached]
    )
    shares = (np.append(kliep.coefficients_, kliep.constant_) * prices)[reached]
    assert kliep.weights_.mean() == pytest.approx(1)
    assert returns.max() < 1 + 1e-6
    assert returns[shares > 1e-3] == pytest.approx(1, abs=1e-4)


@pytest.mark.parametrize("scenario", [TOY, scenarios.two_bumps(), scenarios.no_shift()])
def test_the_kl_estimate_is_near_the_truth(scenario):
    estimates = [fit(sample).kl_divergence_ for sample in scenario.draw_many(4, 800, 200)]
    assert np.mean(estimates) == pytest.approx(scenario.kl_divergence, rel=0.12, abs=0.02)


def test_holding_out_the_source_and_asking_for_coverage_improve_the_choice():
    def error(**arguments):
        samples = TOY.draw_many(6, 100, 100)
        return np.mean([ratio_error(fit(s, **arguments).weights_, TOY.ratio(s.x_source)) for s in samples])

    assert error() < 0.8 * error(hold_out="target", min_coverage=0)


def test_centres_are_distinct_target_points_in_the_units_of_the_data():
    target = np.c_[np.full(10, 7.0), np.arange(10)]
    centres = KLIEP(n_centres=10, bandwidth=1).fit(source=target[::2], target=target).centres_
    assert centres[np.argsort(centres[:, 1])] == pytest.approx(target)


def test_a_stray_target_point_takes_no_tower_unless_coverage_is_waived():
    inputs = {"source": np.linspace(-2, 2, 100), "target": np.append(np.linspace(-1, 1, 50), 5)}
    assert KLIEP(bandwidth=0.4).fit(**inputs).ratio([5]) < 1
    assert KLIEP(bandwidth=0.4, min_coverage=0).fit(**inputs).ratio([5]) > 1e6


def test_bumps_that_miss_the_source_are_reported():
    sample = TOY.draw()
    assert "left out" in fit(sample, bandwidth=0.025).warnings_[0]
    with pytest.raises(ValueError, match="larger bandwidth"):
        fit(sample, bandwidth=1e-4)


def test_a_given_grid_is_sorted_and_its_rough_edge_is_reported():
    tuned = fit(TOY.draw(), bandwidth_grid=[8, 2, 4])
    assert tuned.tuning_.grids["bandwidth"].tolist() == [2, 4, 8]
    assert tuned.bandwidth_ == 2
    assert "smallest bandwidth" in tuned.warnings_[0]


def test_sorted_rows_are_tuned_as_well_as_shuffled_ones():
    sample = TOY.draw(300, 300)
    source, target = np.sort(sample.x_source, axis=0), np.sort(sample.x_target, axis=0)
    assert ratio_error(KLIEP().fit(source=source, target=target).weights_, TOY.ratio(source)) < 0.25
