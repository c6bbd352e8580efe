"""NWJ against cvxpy, the optimality condition in the whole RKHS, and true leave-one-out fits."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lecture_core import scenarios
from lecture_core.kernels import Gaussian
from lecture_core.ratio import NWJ
from lecture_core.solvers.nwj import left_out_bound, log_mean_exp, maximise_bound
from lecture_core.weights import ratio_error

TOY = scenarios.shimodaira()


def fit(sample, **arguments):
    return NWJ(**arguments).fit(source=sample.x_source, target=sample.x_target)


@pytest.mark.parametrize(("scenario", "penalty"), [(TOY, 1e-3), (TOY, 1), (scenarios.one_shifted(), 0.01)])
def test_the_fast_route_reaches_cvxpys_maximum(scenario, penalty):
    sample = scenario.draw(40, 30)
    fast, general = (fit(sample, bandwidth=1, penalty=penalty, solver=solver) for solver in ("auto", "cvxpy"))
    assert fast.weights_ == pytest.approx(general.weights_, abs=2e-3)
    assert fast.kl_divergence_ == pytest.approx(general.kl_divergence_, abs=1e-3)


@settings(max_examples=20)
@given(st.integers(0, 10**6), st.floats(0.2, 3), st.floats(1e-3, 10), st.integers(1, 3))
def test_with_a_centre_on_every_point_it_is_the_maximiser_over_the_rkhs(seed, bandwidth, penalty, dimension):
    """There, λg is the target's kernel mean less the weighted source's."""
    sample, kernel = scenarios.one_shifted(dimension).draw(30, 20, seed), Gaussian(bandwidth)
    nwj, x = fit(sample, bandwidth=bandwidth, penalty=penalty, standardize=False), sample.x_target
    g = (kernel(x).mean(axis=1) - kernel(x, sample.x_source) @ nwj.weights_ / 30) / penalty
    assert np.ptp(np.log(nwj.ratio(x)) - g) < 1e-4
    assert nwj.weights_.mean() == pytest.approx(1)


def test_the_left_out_bound_is_close_to_refitting():
    generator = np.random.default_rng(0)
    source, target = generator.normal(size=(80, 4)), generator.normal(0.3, 0.7, size=(60, 4))

    def log_h(x, source, target):
        theta, _ = maximise_bound(source, target.mean(axis=0), 0.05)
        return x @ theta - log_mean_exp(source @ theta)

    reward = np.mean([log_h(x, source, np.delete(target, j, axis=0)) for j, x in enumerate(target)])
    charge = np.mean([np.exp(log_h(x, np.delete(source, i, axis=0), target)) for i, x in enumerate(source)])
    exact, training = reward - charge + 1, log_h(target, source, target).mean()
    theta, _ = maximise_bound(source, target.mean(axis=0), 0.05)
    assert abs(left_out_bound(source, target, theta, 0.05) - exact) < 0.15 * (training - exact)


@pytest.mark.parametrize("scenario", [TOY, scenarios.one_shifted(1, 1.0), scenarios.no_shift()])
def test_the_kl_estimate_is_near_the_truth(scenario):
    estimates = [fit(sample).kl_divergence_ for sample in scenario.draw_many(4, 800, 200)]
    assert np.mean(estimates) == pytest.approx(scenario.kl_divergence, rel=0.15, abs=0.04)


def test_it_finds_one_shifted_input_among_ten():
    scenario = scenarios.one_shifted(10, 1.0)
    for sample in scenario.draw_many(2, 300, 300):
        assert ratio_error(fit(sample).weights_, scenario.ratio(sample.x_source)) < 0.45  # no weights: 0.77


def test_a_given_value_is_kept_and_the_other_is_tuned():
    tuned = fit(TOY.draw(), bandwidth=0.7)
    assert tuned.bandwidth_ == 0.7
    assert list(tuned.tuning_.grids) == ["penalty"]
