import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.optimize import linprog

from lecture_core.kernels import Gaussian, Laplace, Polynomial
from lecture_core.ratio.kmm import solve_with_cvxpy
from lecture_core.solvers.kmm import routes
from lecture_core.solvers.kmm.interior_point import interior_point
from lecture_core.solvers.kmm.programme import Programme
from lecture_core.solvers.kmm.routes import solve_fast
from lecture_core.solvers.shared.gram import DenseGram, gram_and_embedding

KERNELS = [Gaussian(0.05), Gaussian(0.5), Gaussian(2.0), Gaussian(30.0), Laplace(1.0), Polynomial(2)]


@st.composite
def problems(draw):
    """A programme and its exact kernel matrix, with ties, poor overlap and binding constraints."""
    generator = np.random.default_rng(draw(st.integers(0, 2**32)))
    pick = generator.choice
    dimension, kernel = pick([1, 1, 2, 6]), KERNELS[pick(len(KERNELS))]
    source = generator.standard_t(5, (pick([1, 2, 20, 90, 90]), dimension))
    target = generator.normal(pick([0, 1, 4]), pick([0.2, 1]), (pick([1, 10, 150]), dimension))
    if generator.random() < 0.25:
        source, target = source.round(), target.round()
    ridge, bound, epsilon = pick([0, 0, 1e-6, 1e-2, 10]), pick([1, 1.05, 2, 1000]), pick([0, 0, 0.01, 0.5])
    return Programme(*gram_and_embedding(kernel, source, target), ridge, bound, epsilon), kernel(source)


def objective(programme, matrix, w):
    return (w @ matrix @ w + programme.ridge * w @ w) / len(w) ** 2 - 2 * programme.kappa @ w / len(w)


def assert_feasible(programme, weights):
    assert 0 <= weights.min() <= weights.max() <= programme.max_weight
    assert abs(weights.mean() - 1) <= programme.epsilon + 1e-12


def shifted_programme(n=120, dimension=1, ridge=0.1, max_weight=3.0):
    generator = np.random.default_rng(0)
    source, target = generator.normal(size=(n, dimension)), generator.normal(1, 0.5, (n, dimension))
    return Programme(*gram_and_embedding(Gaussian(1.5), source, target), ridge, max_weight, 0.0)


@settings(max_examples=80)
@given(problems())
def test_fast_route_reaches_the_objective_of_cvxpy(problem):
    programme, matrix = problem
    reference, _ = solve_with_cvxpy(
        matrix, programme.kappa, programme.ridge, programme.max_weight, programme.epsilon
    )
    weights, _ = solve_fast(programme)
    assert_feasible(programme, weights)
    expected = objective(programme, matrix, reference)
    assert objective(programme, matrix, weights) == pytest.approx(expected, rel=1e-6, abs=1e-6)


@given(problems())
def test_gap_is_the_most_that_the_tangent_can_fall(problem):
    programme, _ = problem
    n = programme.size
    weights = programme.project(np.random.default_rng(0).exponential(size=n))
    gradient = programme.gradient(weights)
    limits = n * (programme.epsilon + np.array([1, -1]))
    lowest = linprog(gradient, [np.ones(n), -np.ones(n)], limits, bounds=(0, programme.max_weight)).fun
    assert_feasible(programme, weights)
    assert programme.gap(weights) == pytest.approx(gradient @ weights - lowest, rel=1e-6, abs=1e-4)


@pytest.mark.parametrize(
    ("values", "epsilon", "nearest"),
    [([0, 1, 5], 0, [0, 1, 2]), ([-1, 0, 0.5], 0, [1 / 6, 7 / 6, 5 / 3]), ([2, 2, 2], 0.5, [1.5] * 3)],
)
def test_projection_gives_the_nearest_feasible_weights(values, epsilon, nearest):
    programme = Programme(DenseGram(np.eye(3)), np.zeros(3), 0.0, 2.0, epsilon)
    assert_allclose(programme.project(np.array(values, dtype=float)), nearest)


def test_pivoting_from_a_partial_guess_agrees_with_the_interior_point_method():
    programme = shifted_programme(n=400, dimension=8, ridge=0.0, max_weight=1000.0)
    weights, route = solve_fast(programme)
    assert route == "active set"
    both = [objective(programme, programme.gram.matrix, w) for w in (weights, interior_point(programme))]
    assert both[0] == pytest.approx(both[1], abs=2e-9)


@pytest.mark.parametrize("answer", [None, np.ones(120), np.full(120, np.nan)], ids=["none", "wrong", "nan"])
def test_a_bad_answer_from_pivoting_passes_to_the_interior_point_method(monkeypatch, answer):
    programme = shifted_programme()
    expected, route = solve_fast(programme)
    assert route == "active set"
    monkeypatch.setattr(routes, "active_set", lambda *_: answer)
    weights, route = solve_fast(programme)
    assert route == "interior point"
    assert_allclose(weights, expected, atol=0.02)


def test_a_large_problem_started_from_a_sketch_meets_its_optimality_conditions():
    programme = shifted_programme(n=1100, dimension=6)
    weights, route = solve_fast(programme)
    assert route == "active set"
    assert_allclose(programme.project(weights - programme.gradient(weights)), weights, atol=1e-8)
