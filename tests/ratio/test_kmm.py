import doctest
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from lecture_core import scenarios
from lecture_core.kernels import Gaussian, Laplace, Linear, Polynomial
from lecture_core.mmd import mmd_squared
from lecture_core.ratio import ESTIMATORS, KMM, kmm
from lecture_core.solvers.kmm import routes
from lecture_core.solvers.shared.clarabel import Solution
from lecture_core.weights import effective_sample_size, ratio_error

TOY = scenarios.shimodaira().draw(120, 90)
SOURCE, TARGET = TOY.x_source, TOY.x_target


def fit(source=SOURCE, target=TARGET, **parameters):
    return KMM(**parameters).fit(source=source, target=target)


def test_the_docstring_example_runs():
    outcome = doctest.testmod(kmm)
    assert outcome.attempted
    assert not outcome.failed


def test_the_registry_is_read_only():
    assert ESTIMATORS["kmm"] is KMM
    with pytest.raises(TypeError):
        ESTIMATORS["other"] = KMM


@pytest.mark.parametrize("solver", ["auto", "cvxpy"])
@pytest.mark.parametrize(("name", "kernel"), [("gaussian", Gaussian(0.3)), ("laplace", Laplace(0.3))])
def test_objective_is_the_squared_mmd_less_a_constant(solver, name, kernel):
    fitted = fit(kernel=name, bandwidth=0.3, ridge=0, solver=solver, standardize=False)
    distance = mmd_squared(SOURCE, TARGET, kernel, weights=fitted.weights_)
    assert fitted.objective_ + kernel(TARGET).mean() == pytest.approx(distance, abs=1e-10)
    true_weights = scenarios.shimodaira().ratio(SOURCE)
    assert distance < mmd_squared(SOURCE, TARGET, kernel, weights=true_weights / true_weights.mean())


@pytest.mark.parametrize("ridge", [0, 0.1])
@pytest.mark.parametrize("epsilon", [0, 0.05])
def test_binding_constraints_are_kept_exactly(ridge, epsilon):
    weights = fit(bandwidth=0.5, ridge=ridge, max_weight=2, epsilon=epsilon).weights_
    assert 2 - 1e-4 < weights.max() <= 2
    assert 1 - epsilon - 1e-12 <= weights.mean() < 1 - epsilon + 1e-5


@pytest.mark.parametrize(
    "parameters",
    [
        {},
        {"bandwidth": 0.3, "ridge": 1e-3},
        {"max_weight": 2},
        {"max_weight": 1},
        {"epsilon": 0.1, "ridge": 20},
        {"kernel": "laplace"},
        {"kernel": Polynomial(3), "standardize": False},
        {"solver": "cvxpy"},
    ],
    ids=str,
)
def test_ratio_at_the_source_gives_the_weights_back(parameters):
    fitted = fit(**parameters)
    assert_allclose(fitted.ratio(SOURCE), fitted.weights_, atol=1e-3 if fitted.solver_ == "cvxpy" else 1e-6)


def test_ratio_follows_the_truth_at_new_points():
    scenario = scenarios.shimodaira()
    x = scenario.draw(1000, 1, seed=1).x_source
    fits = [fit(s.x_source, s.x_target) for s in scenario.draw_many(5, 200, 200)]
    assert np.mean([np.abs(fitted.ratio(x) - scenario.ratio(x)) for fitted in fits]) < 0.3


def test_with_no_ridge_there_is_no_ratio_and_no_tuning():
    fitted = fit(ridge=0)
    assert fitted.tuning_ is None
    with pytest.raises(ValueError, match="ridge=0"):
        fitted.ratio([0.0])


def test_a_polynomial_kernel_matches_moments_and_is_used_as_given():
    fitted = fit(kernel=Polynomial(3), ridge=0, standardize=False)
    powers = np.arange(1, 4)
    assert_allclose(fitted.weights_ @ SOURCE**powers / 120, (TARGET**powers).mean(axis=0), atol=1e-4)
    assert fitted.objective_ == pytest.approx(-Polynomial(3)(TARGET).mean(), abs=1e-8)
    assert fitted.bandwidth_ is None


@pytest.mark.parametrize("answer", [None, np.ones(120)], ids=["none", "wrong"])
def test_cvxpy_takes_over_when_the_fast_routes_fail(monkeypatch, answer):
    expected = fit(bandwidth=0.5, ridge=0.1)
    monkeypatch.setattr(routes, "active_set", lambda *_: answer)
    monkeypatch.setattr(routes, "interior_point", lambda *_: answer)
    fitted = fit(bandwidth=0.5, ridge=0.1)
    assert (expected.solver_, fitted.solver_) == ("active set", "cvxpy")
    assert fitted.objective_ == pytest.approx(expected.objective_, abs=1e-8)


def test_a_poor_answer_from_the_last_resort_is_reported(monkeypatch):
    monkeypatch.setattr(kmm, "solve_fast", lambda *_: None)
    monkeypatch.setattr(kmm, "solve_with_cvxpy", lambda *_: Solution(np.ones(120), "optimal"))
    assert any("did not converge" in warning for warning in fit(ridge=0).warnings_)


@pytest.mark.filterwarnings("error")
def test_cvxpy_is_silent_and_safe_in_threads(capfd):
    def objective(bandwidth):
        return fit(SOURCE[:40], bandwidth=bandwidth, ridge=0, solver="cvxpy").objective_

    bandwidths = np.geomspace(0.05, 5, 8)
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(objective, bandwidths)) == pytest.approx(list(map(objective, bandwidths)))
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize(
    ("given", "tuned"),
    [({}, ["bandwidth", "ridge"]), ({"ridge": 0.5}, ["bandwidth"]), ({"bandwidth": 0.7}, ["ridge"])],
)
def test_what_is_not_given_is_tuned_and_can_be_passed_back(given, tuned):
    fitted = fit(**given)
    chosen = {"bandwidth": fitted.bandwidth_, "ridge": fitted.ridge_}
    assert list(fitted.tuning_.grids) == tuned
    assert chosen == given | fitted.tuning_.best
    again = fit(**chosen)
    assert again.tuning_ is None
    assert_array_equal(again.weights_, fitted.weights_)


def test_structure_finer_than_the_grid_is_reported():
    source = np.linspace(0, 1, 300)
    target = np.repeat(np.linspace(0.05, 0.95, 8), 30) + np.random.default_rng(0).normal(0, 0.003, 240)
    assert any("smallest bandwidth" in warning for warning in fit(source, target).warnings_)
    assert fit().warnings_ == []


@pytest.mark.parametrize(
    ("scenario", "sizes", "share"),
    [
        (scenarios.shimodaira(), (200, 200), 0.3),
        (scenarios.shimodaira(), (300, 30), 0.45),
        (scenarios.shimodaira(), (700, 150), 0.3),
        (scenarios.two_bumps(), (300, 300), 0.3),
        (scenarios.one_shifted(5, 1.0), (200, 200), 0.6),
    ],
)
def test_default_weights_remove_most_of_the_error_of_equal_weights(scenario, sizes, share):
    errors = []
    for sample in scenario.draw_many(6, *sizes):
        truth, weights = scenario.ratio(sample.x_source), fit(sample.x_source, sample.x_target).weights_
        errors.append((ratio_error(weights, truth), np.abs(truth - 1).mean()))
    fitted, equal = np.mean(errors, axis=0)
    assert fitted < share * equal


def test_with_no_shift_the_weights_stay_near_one():
    weights = [fit(s.x_source, s.x_target).weights_ for s in scenarios.no_shift().draw_many(6, 200, 800)]
    assert_allclose(np.mean(weights, axis=1), 1, atol=KMM().epsilon + 1e-9)
    assert np.abs(np.subtract(weights, 1)).mean() < 0.08 + KMM().epsilon


def test_a_ridge_spreads_the_weights():
    sizes = [effective_sample_size(fit(bandwidth=0.5, ridge=ridge).weights_) for ridge in (0, 0.1, 10, 1e6)]
    assert np.all(np.diff(sizes) > 0)
    assert sizes[-1] == pytest.approx(120, rel=1e-4)


@pytest.mark.parametrize(("unit", "origin"), [(1000, 0), (1e-6, 0), (1, 1e6)])
def test_default_weights_ignore_units_and_origin(unit, origin):
    assert_allclose(fit(SOURCE * unit + origin, TARGET * unit + origin).weights_, fit().weights_, atol=1e-6)


def test_a_constant_column_changes_nothing():
    padded = [np.column_stack([x, np.full(len(x), 7.0)]) for x in (SOURCE, TARGET)]
    assert_allclose(fit(*padded).weights_, fit().weights_, atol=1e-8)


def test_the_ratio_is_target_over_source():
    assert_allclose(fit([0, 0, 0, 1], [0, 1, 1, 1], ridge=1e-4).ratio([0, 1]), [1 / 3, 3], atol=0.01)


@pytest.mark.parametrize("parameters", [{}, {"ridge": 0}, {"solver": "cvxpy"}, {"kernel": Linear()}], ids=str)
@pytest.mark.parametrize(
    ("source", "target"),
    [([0], [1]), ([0], TARGET), (SOURCE, [0]), ([0, 1], [0, 2]), ([3] * 9, [3] * 4), ([0, 1], [0.5] * 2000)],
)
def test_tiny_and_degenerate_samples_give_feasible_weights(source, target, parameters):
    weights = fit(source, target, **parameters).weights_
    assert weights.shape == (len(source),)
    assert weights.mean() == pytest.approx(1, abs=KMM().epsilon + 1e-9)


def test_samples_that_do_not_overlap_are_reported():
    assert "Poor overlap" in fit(SOURCE, TARGET + 10).warnings_[0]


@pytest.mark.parametrize(
    ("parameters", "cause"),
    [
        ({"max_weight": 0.8, "epsilon": 0.1}, "max_weight=0.8.*epsilon=0.1"),
        ({"max_weight": 0}, "max_weight"),
        ({"epsilon": -0.1}, "epsilon"),
        ({"ridge": -1}, "ridge"),
        ({"bandwidth": 0}, "bandwidth"),
        ({"bandwidth": 1, "kernel": Polynomial(2)}, "bandwidth"),
        ({"kernel": "cosine"}, "kernel"),
        ({"kernel": Polynomial(900)}, "kernel overflows"),
        ({"solver": "newton"}, "solver"),
        ({"random_state": -1}, "random_state"),
    ],
)
def test_impossible_parameters_are_named(parameters, cause):
    with pytest.raises(ValueError, match=cause):
        fit(**parameters)


@pytest.mark.parametrize(("bound", "epsilon"), [(0.9, 0.1), (0.7, 0.3), (0.3, 0.7), (1, 0)])
def test_constraints_that_leave_one_choice_give_it(bound, epsilon):
    assert_allclose(fit(max_weight=bound, epsilon=epsilon).weights_, bound)


def test_too_many_points_are_refused():
    with pytest.raises(ValueError, match="5,000"):
        fit(np.arange(5001.0))
